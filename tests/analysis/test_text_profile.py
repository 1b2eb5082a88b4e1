import json
import re
import unicodedata

import pytest

from tokcore.analysis.profile import profile_text
from tokcore.analysis.text_arrays import TextArrays


def profile(text):
    return profile_text(TextArrays(text))[0]


@pytest.mark.parametrize(
    ("code", "language", "script"),
    [
        ("eng_Latn", "English", "Latin"),
        ("deu_Latn", "German", "Latin"),
        ("hin_Deva", "Hindi", "Devanagari"),
        ("mar_Deva", "Marathi", "Devanagari"),
        ("rus_Cyrl", "Russian", "Cyrillic"),
        ("arb_Arab", "Arabic", "Arabic"),
        ("heb_Hebr", "Hebrew", "Hebrew"),
        ("jpn_Jpan", "Japanese", "CJK"),
        ("mya_Mymr", "Burmese", "Myanmar"),
        ("shn_Mymr", "Shan", "Myanmar"),
    ],
)
def test_names_the_language_and_script(flores, code, language, script):
    found = profile("\n".join(flores(code)[100:160]))
    assert (found.language, found.script, found.domain) == (language, script, "general")
    assert found.languages[0].share > 0.85


def test_languages_on_one_line_get_their_own_shares(flores):
    parts = {"en": "eng_Latn", "fr": "fra_Latn", "ru": "rus_Cyrl", "zh": "zho_Hans"}
    texts = {code: " ".join(flores(name)[200:206]) for code, name in parts.items()}
    # Without the English names in them, every letter is in its text's language.
    texts |= {code: re.sub("[A-Za-z]", "", texts[code]) for code in ("ru", "zh")}
    found = profile(" ".join(texts.values()))
    visible = sum(len("".join(text.split())) for text in texts.values())
    expected = {code: sum(map(str.isalpha, text)) / visible for code, text in texts.items()}
    assert {each.code: each.share for each in found.languages} == pytest.approx(expected, abs=0.02)
    assert found.script == "mixed"


def test_decomposed_accents_do_not_hide_a_language(flores):
    found = profile(unicodedata.normalize("NFD", " ".join(flores("vie_Latn")[:10])))
    assert [each.name for each in found.languages] == ["Vietnamese"]


@pytest.mark.parametrize("text", ["Hi", "Hello world", "die", "你好", "सुप्रभात", "42", "😀"])
def test_a_short_text_is_undetermined(text):
    found = profile(text)
    assert (found.language, found.word_shares) == ("undetermined", None)


def test_composition_counts_visible_characters():
    found = profile("The quick brown fox jumps over the lazy dog 12345 times!!!😀")
    shares = {name: share * 49 for name, share in found.composition.items() if share}
    assert shares == pytest.approx({"English": 40, "numbers": 5, "special characters": 4})


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("def f(x):\n    if x:\n        return 1\n", "code"),
        ("function add(a, b) {\r\n  return a + b;\r\n}\r\n", "code"),
        ("#include <stdio.h>\nint main(void) {\n    return 0;\n}\n", "code"),
        ("SELECT a, b\nFROM t\nWHERE a > 3;", "code"),
        (json.dumps([{"id": 1, "tags": ["a", "b"]}] * 3, indent=2), "structured data"),
        (json.dumps({"id": 1, "tags": ["a", "b"]}), "structured data"),
        ("name,age,city\nAnn Lee,34,Paris\nBob,29,New York\n", "structured data"),
        ("server:\n  port: 80\n  hosts:\n    - a\n", "structured data"),
        ("<ul>\n  <li>One</li>\n</ul>", "structured data"),
        ("See https://example.com/a/b?x=1 and www.example.org/docs", "URLs"),
        ("The rate was 6.02e23 at 3.2 × 10^-4 M, with α = 0.05.", "scientific notation"),
        ("So $E = mc^2$ and \\frac{a}{b} follow from it.", "scientific notation"),
        ("Dear team:\n    we moved (again);\nif you can, bring these:\n  pens", "general"),
        ("It costs $5 or $10, said the class of 2020.", "general"),
    ],
)
def test_domains(text, domain):
    assert profile(text).domain == domain


def test_a_string_in_code_keeps_its_language():
    found = profile('greeting = "Добро пожаловать в наш новый магазин, дорогие друзья"\n')
    assert (found.domain, found.language) == ("code", "Russian")


def test_words_are_sorted_by_the_published_list():
    words = profile(
        "The doctor said that the troponin was high, and the troponin didn't fall. "
        "There was also some dyspnea in the morning."
    ).word_shares
    assert (words.domain_examples, words.rare_examples) == (["troponin"], ["dyspnea"])
    assert (words.domain_specific, words.rare) == pytest.approx((2 / 21, 1 / 21))


def test_chinese_is_cut_into_words_for_the_list(flores):
    found = profile("".join(flores("zho_Hans")[100:140]))
    assert found.words is None
    assert found.word_shares.common > 0.7


def test_a_language_without_a_list_is_unknown(flores):
    found = profile(" ".join(flores("swh_Latn")[:5]))
    assert found.word_shares is None
    assert "no frequency list for Swahili" in found.summary


def test_known_languages_are_named_beside_a_larger_unknown_one(flores):
    lines = [*flores("luo_Latn")[:120], *flores("deu_Latn")[:40], *flores("fra_Latn")[:40]]
    shares = {each.name: each.share for each in profile("\n".join(lines)).languages}
    assert shares.keys() == {"undetermined", "German", "French"}
    assert min(shares.values()) > 0.15


def test_a_stray_phrase_does_not_become_the_main_language(flores):
    found = profile("\n".join([*flores("luo_Latn")[:120], flores("ell_Grek")[0][:60].lower()]))
    assert (found.language, found.word_shares) == ("undetermined", None)
