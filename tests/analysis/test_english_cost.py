import re
from statistics import median

import pytest

from tokcore import analyze

NAMES = ["cl100k_base", "o200k_base", "llama3"]
LANGUAGES = (
    *("hin_Deva", "deu_Latn", "zho_Hans", "jpn_Jpan", "tha_Thai", "rus_Cyrl"),
    *("amh_Ethi", "arb_Arab", "tam_Taml", "kor_Hang", "mya_Mymr", "fra_Latn"),
)


@pytest.mark.parametrize("code", ["hin_Deva", "zho_Hans", "deu_Latn"])
def test_prose_costs_its_premium_times_the_english_cost(flores, code):
    # An English name in the text would cost the same in English.
    lines = [line for line in flores(code) if "Latn" in code or not re.search("[A-Za-z]", line)]
    report = analyze("\n\n".join(lines[20:40]), NAMES)
    for count, row in zip(report.counts, report.cost.rows, strict=True):
        ratio = row.total_cost / row.english_cost
        assert ratio == pytest.approx(count.premiums[0].premium, rel=0.01)


def test_the_rest_of_a_mixed_text_stays_and_the_report_says_so(flores, tokenizer):
    hindi = "\n".join(flores("hin_Deva")[20:30]) + "\n"
    rest = "\n".join(flores("eng_Latn")[:10]) + "\nकुल 1204,5561,7730,9912,4410,3352\n" * 5
    report = analyze(hindi + rest, ["cl100k_base"])
    count, row = report.counts[0], report.cost.rows[0]
    expected = len(tokenizer("cl100k_base").encode(hindi + "कुल" * 5))
    assert count.premiums[0].tokens == pytest.approx(expected, rel=0.01)
    whole = f"so the whole text needs {row.total_cost / row.english_cost:.1f}×"
    assert whole in " ".join(report.render().split())


def test_the_estimate_is_near_the_real_english_count(flores, tokenizer):
    errors = []
    for start in range(0, 100, 10):
        english = "\n".join(flores("eng_Latn")[start : start + 10])
        for code in LANGUAGES:
            report = analyze("\n".join(flores(code)[start : start + 10]), map(tokenizer, NAMES))
            errors += [
                abs(count.english_tokens / len(tokenizer(count.tokenizer).encode(english)) - 1)
                for count in report.counts
            ]
    assert median(errors) < 0.07


def test_the_passage_says_nothing_of_its_language_in_another_script(flores):
    from wordfreq.transliterate import transliterate

    cyrillic = "\n".join(flores("srp_Cyrl")[:20])
    own, other = (
        analyze(text, ["cl100k_base"]).counts[0].premiums[0]
        for text in (cyrillic, transliterate("sr-Latn", cyrillic))
    )
    assert own.language == other.language == "Serbian"
    assert own.premium > 2 and other.premium is None
