"""An extension follows the vocabulary's rules, and names the stage that limits it."""

import io
import json

import pytest
import regex
import sentencepiece
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from tests.made_up import sentences
from tokcore import Editor, TokcoreError, load
from tokcore.edit.steps import read_recipe
from tokcore.tokenizer import SourceFiles

HINDI = "हिन्दी भाषा में"
NUMBERS = ["It cost 200,000 (zyx), 200,000 or x200 zyxкот in Donaudampfschifffahrtskapitän."] * 9


def saved(editor):
    return Tokenizer.from_buffer(editor.export()["tokenizer.json"])


def trained(**options):
    model = io.BytesIO()
    lines = [*sentences("en")[:300], *(f"in {year}, {year % 50}.5" for year in range(1900, 2030))]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=1200,
        model_type="bpe",
        byte_fallback=True,
        max_sentencepiece_length=7,
        minloglevel=2,
        **options,
    )
    return load(SourceFiles("pieces", {"tokenizer.model": model.getvalue()}))


@pytest.mark.parametrize("split_digits", [True, False])
def test_new_tokens_follow_the_trainers_rules(split_digits):
    added = Editor(trained(split_digits=split_digits)).extend_from_corpus(NUMBERS, 100).added
    assert "▁zyx" in added and "кот" in added
    assert any(regex.search(r"\d.|.\d", token) for token in added) != split_digits
    assert not any(regex.search(r"\p{L}[\d),]|\(\p{L}|xк", token) for token in added)
    assert max(map(len, added)) == 7


def test_an_old_links_preview_learns_as_it_did():
    editor = Editor(trained(split_digits=True))
    editor.revision = 1
    assert any("200" in token for token in editor.extend_from_corpus(NUMBERS, 100).added)


def test_gemma_keeps_one_digit_a_token(model_copy):
    change = Editor(model_copy("gemma3")).extend_from_corpus(NUMBERS, 50)
    assert change.added and not regex.search(r"\d", "".join(change.added))
    assert "one digit per token" in change.render()


def test_dropped_characters_stand_beside_the_saving(sized):
    lines, editor = sentences("hi")[:200], Editor(sized("wordpiece"))
    curve = editor.extend_curve(lines, [50])
    assert "normalizer drops" in curve.render() and curve.points[-1].lost_share > 0.1
    (warning,) = editor.extend_from_corpus(lines, 300).warnings
    assert "normalizer drops" in warning and "(--keep-marks) to Devanagari" in warning
    report = editor.report(lines)
    assert f"{report.effect.lost_after:,} of its" in report.render()
    recipe = read_recipe(editor.recipe().to_json().encode(), "recipe.json")
    assert editor.unedited().replay(recipe)[0].warnings == (warning,)


def test_a_pattern_that_cuts_at_marks_is_named_and_can_be_changed(sized):
    lines, editor = sentences("hi")[:200], Editor(sized("bpe"))
    stalled = editor.copy()
    assert "pre-tokenizer cuts words" in stalled.extend_from_corpus(lines, 800).warnings[0]
    assert editor.keep_marks("Devanagari").stages_changed == ("pre-tokenizer",)
    assert not editor.extend_from_corpus(lines, 800).warnings
    assert (
        editor.report(lines).effect.tokens_after < 0.7 * stalled.report(lines).effect.tokens_after
    )
    assert editor.tokenizer.encode(lines[0]) == saved(editor).encode(lines[0]).ids


def test_more_text_is_not_asked_for_where_every_word_is_one_token(sized):
    with pytest.raises(TokcoreError, match="pre-tokenizer and the vocabulary's rules") as error:
        Editor(sized("bpe")).extend_from_corpus(["the cat sat on the mat"] * 3, 5)
    assert "more text" not in str(error.value)


def test_kept_marks_reach_the_model_and_are_known(sized):
    editor = Editor(sized("wordpiece"))
    assert editor.keep_marks("Deva").stages_changed == ("normalizer",)
    editor.keep_marks("Thai")
    editor.extend_from_corpus([HINDI, "ที่นี่"] * 2, 40)
    after = saved(editor)
    assert after.decode(after.encode(f"{HINDI} ที่นี่ Café").ids) == f"{HINDI} ที่นี่ cafe"
    assert editor.report(HINDI).effect.lost_after == 0
    assert not editor.keep_marks("Devanagari").changes_anything
    assert (
        json.loads(editor.export()["tokenizer_config.json"])["tokenizer_class"] != "BertTokenizer"
    )


@pytest.fixture(scope="module", params=["bert", "strip", "gpt2", "prefix", "split"])
def before_and_after(request, small):
    source = small("wordpiece" if request.param in ("bert", "strip") else "byte-level")
    words = pre_tokenizers.Split(Regex(r"[^\r\n\p{L}\p{N}]?\p{L}+|[^\s\p{L}]+|\s+"), "isolated")
    bare = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    match request.param:
        case "bert":
            source.normalizer = normalizers.BertNormalizer()
        case "strip":
            source.normalizer = normalizers.Sequence(
                [normalizers.NFD(), normalizers.StripAccents()]
            )
        case "prefix":
            source.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
        case "split":
            source.pre_tokenizer = pre_tokenizers.Sequence([words, bare])
    editor = Editor(source)
    editor.keep_marks("Devanagari")
    return source, saved(editor), editor.tokenizer


@settings(max_examples=40)
@given(st.text("thE aé\u0301İß'sl1.\n中한ที่ั\u05b0😀", max_size=14))
def test_text_without_the_marks_keeps_its_ids(before_and_after, text):
    before, after, ours = before_and_after
    assert after.encode(text).ids == before.encode(text).ids
    assert ours.encode(text + HINDI, add_special_tokens=True) == after.encode(text + HINDI).ids


def test_a_word_with_marks_stays_whole(before_and_after):
    _, after, _ = before_and_after
    text = after.normalizer.normalize_str(HINDI) if after.normalizer else HINDI
    assert text == HINDI and len(after.pre_tokenizer.pre_tokenize_str(text)) == 3


@pytest.mark.parametrize(
    ("script", "message"), [("Hindi", "not a Unicode script"), ("Ogham", "no combining marks")]
)
def test_a_script_without_marks_is_refused(small, script, message):
    with pytest.raises(TokcoreError, match=message):
        Editor(small("byte-level")).keep_marks(script)


def test_the_command_keeps_marks_before_it_extends(cli, folder_of, tmp_path):
    (corpus := tmp_path / "hindi.txt").write_text(f"{HINDI}\n" * 3, "utf-8")
    steps = ["--extend", 40, "--corpus", corpus, "--keep-marks", "Devanagari"]
    assert cli("edit", "-t", folder_of("bpe"), *steps, "-o", tmp_path / "out").exit_code == 0
    assert len(load(tmp_path / "out").encode(HINDI)) == 3
