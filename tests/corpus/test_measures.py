import re
from collections import Counter
from itertools import accumulate
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore import count_corpus, load
from tokcore.corpus.text_size import TextSize
from tokcore.documents import Texts

TEXTS = {
    "en": ["The harbourmaster's unquestionable notes, kept daily.", "Tides turn\nat 6"],
    "de": ["Die Straßenbahn fährt über die Brücke."],
    "ja": ["今日はとてもいい天気ですね。"],
}
RECORDS = Texts([{"lang": lang, "text": text} for lang, texts in TEXTS.items() for text in texts])


@given(st.lists(st.text("ab é語😀\n\t\x85\xa0©\u1680\u1681\u2003\u200b\u205f、\u3000"), max_size=4))
def test_sizes_are_pythons_own(texts):
    size = TextSize.of(texts)
    whole = "".join(texts)
    assert size[:3] == (len(whole), len(whole.encode()), sum(len(t.split()) for t in texts))


@pytest.mark.parametrize("lang", ["en", "de"])
def test_each_measure_follows_its_definition(lang):
    llama, texts = load("llama3"), TEXTS[lang]
    (row,) = (row for row in count_corpus(RECORDS, llama, by="lang").groups if row.group == lang)
    ids = [each.tolist() for each in llama.encode_batch(texts)]
    uses, whole = Counter(id for each in ids for id in each), []
    for text, each in zip(texts, ids, strict=True):
        cuts = set(accumulate(len(token.decode()) for token in llama.bytes_of(each)))
        spans = (word.span() for word in re.finditer(r"[^\W\d_]+", text))
        whole += (cuts.isdisjoint(range(start + 1, end)) for start, end in spans)
    entropy = log(sum((n / uses.total()) ** 2.5 for n in uses.values())) / -1.5
    assert row.tokens_per_word == uses.total() / len(" ".join(texts).split())
    assert row.bytes_per_token == len("".join(texts).encode()) / uses.total()
    assert row.whole_word_share == pytest.approx(sum(whole) / len(whole))
    assert row.renyi_efficiency == pytest.approx(entropy / log(llama.vocab_size))


def test_a_lossy_tokenizer_has_no_rank_and_unspaced_text_no_words(english_bert):
    report = count_corpus(RECORDS, [english_bert, "llama3", "llama4"], by="lang")
    japanese = report.to_frame("groups").query("group == 'ja'").set_index("tokenizer")
    assert japanese["rank"].isna().tolist() == [True, False, False]
    assert japanese["tokens_per_word"].isna().all()
    ranked = report.to_frame().dropna(subset="rank").sort_values("rank")
    assert ranked["tokens"].is_monotonic_increasing
    assert "Rényi efficiency" in report.render()


def test_rendered_chats_get_a_note_and_a_switch(cli):
    text = "<|start_header_id|>user<|end_header_id|>"
    plain = cli("count", "-t", "llama3", stdin=text).stdout
    assert "The text holds <|start_header_id|> and <|end_header_id|>" in plain
    assert (
        cli("count", "-t", "llama3", "--markers", "special", "--total", stdin=text).stdout == "3\n"
    )


def test_half_a_surrogate_pair_in_a_chat_is_counted():
    def counted(content):
        chat = {"messages": [{"role": "user", "content": content}]}
        return count_corpus(Texts([chat]), "llama3").counts[0].tokens

    assert counted("cut \ud83d") == counted("cut \ufffd")
