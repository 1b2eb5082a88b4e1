"""Real tokenizers, against trimbed's own reports."""

import json
from functools import cache

import pytest

from tokcore import compare_tokenizers
from tokcore.compare import ComparisonReport

TEXTS = ["Prices rose 4.5% in 2026.", "Die Straßenbahn fährt über die Brücke.", "the cat sat"]
PAIRS = ["gpt2-smollm2", "mbert-bert", "xlmr-t5"]


@pytest.fixture(scope="module")
def reports(shared_data, hub):
    @cache
    def both(pair):
        theirs = json.loads((shared_data / "trimbed-reports" / f"{pair}.json").read_bytes())
        return compare_tokenizers(hub(theirs["base"]), hub(theirs["other"]), TEXTS), theirs

    return both


@pytest.mark.parametrize("pair", PAIRS)
def test_sections_equal_trimbeds(reports, pair):
    report, theirs = reports(pair)
    ours, components = report.model_dump(mode="json"), dict(theirs["components"])
    presets = theirs["profile"]["presets"]
    if pair == "gpt2-smollm2":
        components |= {"base_unk_token": None, "other_unk_token": None}
        presets = [preset for preset in presets if preset["name"] != "unk"]
    assert list(ours)[:6] == list(theirs)
    assert ours["vocabulary"] == theirs["vocabulary"]
    assert ours["components"] == components
    assert ours["encoding"] == theirs["encoding"]
    assert list(ours["profile"]) == list(theirs["profile"])
    assert ours["profile"]["presets"] == presets
    for field in ("removed_by_decile", "removed_examples"):
        assert ours["profile"][field] == theirs["profile"][field]


@pytest.mark.parametrize("pair", PAIRS)
def test_groups_cover_the_base_in_order(reports, pair):
    report, _ = reports(pair)
    for groups in (report.profile.scripts, report.profile.categories):
        assert sum(group.base_tokens for group in groups) == report.vocabulary.base_size
        assert sum(group.removed for group in groups) == report.vocabulary.removed
        assert groups == sorted(groups, key=lambda group: (-group.base_tokens, group.name))
    names = {group.name for group in report.profile.scripts}
    assert names.isdisjoint({"FULLWIDTH", "MICRO", "MODIFIER", "KATAKANA-HIRAGANA"})


@pytest.mark.parametrize("pair", PAIRS)
def test_the_proof_holds_in_the_reference_library(reports, hub, pair):
    from tokenizers import Tokenizer

    report, theirs = reports(pair)
    for side in ("base", "other"):
        library = Tokenizer.from_file(str(hub(theirs[side]) / "tokenizer.json"))
        ids = library.encode(report.proof.text, add_special_tokens=False).ids
        assert getattr(report.proof, side).ids == ids
    assert report.proof.base.tokens != report.proof.other.tokens
    assert report.verdict.kind == "rebuilt"


def test_properties(reports):
    report, _ = reports("xlmr-t5")
    assert report.vocabulary.removed_fraction == 230_857 / 250_002
    assert (report.encoding.identical_rate, report.encoding.length_ratio) == (0, 23 / 20)
    assert report.profile.presets[0].kept_fraction == 3 / 5
    assert report.components.structural_break
    assert not reports("mbert-bert")[0].components.structural_break


def test_lost_bytes_are_a_structural_break_after_saving_too(reports, tmp_path):
    report, _ = reports("gpt2-smollm2")
    path = report.save(tmp_path / "new" / "diff.json")
    again = ComparisonReport.model_validate_json(path.read_bytes())
    assert len(report.losses.byte_values) == 256 - 235
    assert again == report
    assert again.components.structural_break


def test_families_are_matched_by_text_and_word_start(hub):
    folders = hub("openai-community/gpt2"), hub("google-bert/bert-base-uncased")
    gpt2, bert = (
        json.loads((f / "tokenizer.json").read_bytes())["model"]["vocab"] for f in folders
    )
    from tokenizers.decoders import ByteLevel

    texts = {ByteLevel().decode([token]) for token in gpt2}
    words = {token[2:] if token.startswith("##") else " " + token for token in bert}
    report = compare_tokenizers(*folders)
    assert report.vocabulary.shared == len(texts & words) > 18_000
    assert report.encoding is None
    assert "A" not in report.losses.character_examples


def test_a_rank_file_equals_what_it_is_saved_as(tokenizer, tmp_path):
    base = tokenizer("p50k_base")
    assert compare_tokenizers(base, base.save(tmp_path / "saved")).verdict.kind == "identical"
    extended = compare_tokenizers(tokenizer("r50k_base"), base)
    assert (extended.verdict.kind, extended.vocabulary.introduced) == ("extended", 24)
    assert "  " in extended.proof.text


@pytest.mark.parametrize(
    ("repository", "files"),
    [
        ("google-bert/bert-base-cased", ["vocab.txt", "tokenizer_config.json"]),
        ("openai-community/gpt2", ["vocab.json", "merges.txt"]),
    ],
)
def test_a_models_two_formats_are_identical(hub, repository, files):
    folder = hub(repository)
    report = compare_tokenizers(folder, [folder / name for name in files])
    assert report.verdict.kind == "identical"
