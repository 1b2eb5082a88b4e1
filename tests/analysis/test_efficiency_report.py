import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import sentences
from tokcore import analyze, build_vocab
from tokcore.analysis import text_blocks
from tokcore.analysis.report import AnalysisReport
from tokcore.catalog.prices import ModelChoice
from tokcore.render.document import Chart
from tokcore.render.media.markdown import to_markdown

SECTIONS = ["Text profile", "Token counts", "Inefficiencies", "Cost", "Recommendation"]
PIECES = [*"\n\t٣'é\u0301语\0", "  ", "\r\n", "2026", "the", "👨\u200d👩", "ग्रा", "---"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=30).map("".join)


@pytest.fixture(scope="module")
def mixed(tokenizer, english_bert):
    """One tokenizer of each kind of model."""
    unigram = build_vocab(sentences("en")[:100], "unigram", 300)
    return [tokenizer("llama3"), english_bert, unigram]


def test_counts_are_the_published_ones_in_the_order_given(tokenizer):
    # From OpenAI's cookbook: "tiktoken is great!" is six tokens of cl100k_base.
    text = "tiktoken is great!"
    counts = analyze(text, ["llama3", tokenizer("cl100k_base")]).counts
    assert [row.tokenizer for row in counts] == ["llama3", "cl100k_base"]
    row = counts[1]
    assert (row.tokens, row.bytes_per_token, row.tokens_per_word) == (6, 3, 2)
    assert row.tokens_per_100_chars == pytest.approx(100 / 3)


def test_the_reason_names_where_the_gap_is(tokenizer, flores):
    pair = [tokenizer("gpt2"), tokenizer("o200k_base")]
    assert "for Devanagari characters" in analyze(flores("hin_Deva")[0], pair).counts[0].reason
    assert "for white space" in analyze("a\n" + "        b\n" * 9, pair).counts[0].reason


@given(TEXTS)
def test_any_text_gives_a_consistent_report(mixed, text):
    report = analyze(text, mixed)
    tokens = {each.name: len(each.encode(text)) for each in mixed}
    assert {row.tokenizer: row.tokens for row in report.counts} == tokens
    assert sum(report.profile.composition.values()) == pytest.approx(
        int(bool(report.profile.domains))
    )
    wasted = [finding.wasted for finding in report.inefficiencies]
    assert wasted == sorted(wasted, reverse=True)
    for finding in report.inefficiencies:
        assert 0 < finding.wasted <= tokens[finding.tokenizer]
        for example in finding.examples:
            assert {text[start:end][:80] for start, end in example.spans} == {example.text[:80]}
    assert report.recommendation.tokenizer not in [r.tokenizer for r in report.counts if r.lossy]
    assert AnalysisReport.model_validate_json(report.model_dump_json()) == report
    assert "5. Recommendation" in report.render()


@pytest.mark.parametrize(
    ("text", "summary", "winner"),
    [
        ("", "is empty", None),
        (" \n\t ", "white space and nothing else", "llama3"),
        ("😀", "emoji", "llama3"),
    ],
)
def test_edge_texts_give_a_sensible_report(mixed, text, summary, winner):
    report = analyze(text, mixed, budget=5)
    assert summary in report.profile.summary
    assert report.recommendation.tokenizer == winner
    assert all(block.draw().data for block in report.document().blocks if isinstance(block, Chart))


def test_readers_see_titles_and_json_keeps_names_and_the_text_is_left_alone(tokenizer):
    report = analyze("We serve llama3_chat. " * 3, [tokenizer("cl100k_base"), "llama3"], budget=9)
    assert [row["tokenizer"] for row in report.model_dump()["counts"]] == ["cl100k_base", "llama3"]
    shown = to_markdown(report.document()).replace("\\", "").replace("·", "")
    assert "use the Llama 3 tokenizer" in shown and "llama3_chat" in shown
    assert shown.count("cl100k_base") == shown.count("GPT-4 (cl100k_base)") == 1
    assert not re.search(r"(?<![.\w])llama3\b", shown)
    charts = [block.draw() for block in report.document().blocks if isinstance(block, Chart)]
    assert not any("cl100k_base" in chart.to_json() for chart in charts)


def test_blocks_of_any_size_give_one_report(tokenizer, monkeypatch):
    text = (
        'for x in y:\n    z  =  "a  b"\nCafe\u0301 at www.example.org holds  3e8 of them.\n'
        '{\n  "a": [1, 2],\n  "b": "c d"\n}\n\n\n\nThe weather is fine and the sky is clear.\n'
    ) * 3
    whole = analyze(text, [tokenizer("llama3")])
    for size in 1, 7, 40:
        monkeypatch.setattr(text_blocks, "BLOCK_CHARACTERS", size)
        assert analyze(text, [tokenizer("llama3")]) == whole


def test_the_command_gives_the_same_report(cli, tokenizer, tmp_path):
    text, saved = "Prices rose 4.5% in 2026.\r\n", tmp_path / "report.md"
    options = ["-t", "llama3", "--budget", 9, "--price", "2/3", "-o", saved, "--json"]
    result = cli("analyze", *options, stdin=text.encode("utf-16"))
    expected = analyze(
        text, ["llama3"], budget=9, models={"llama3": ModelChoice(input_price=2, output_price=3)}
    )
    assert (result.exit_code, json.loads(result.stdout)) == (0, expected.model_dump(mode="json"))
    assert all(section in saved.read_text() for section in SECTIONS)


@pytest.mark.parametrize(
    ("options", "status"), [(["--context", 1], 1), (["--context", 0], 2), (["--price", "x"], 2)]
)
def test_exit_status(cli, options, status):
    result = cli("analyze", "-t", "llama3", "--text", "the cat sat", *options)
    assert result.exit_code == status
    assert "Traceback" not in result.stderr
