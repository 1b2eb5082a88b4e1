"""Each fast library against its reference, character by character.

The vocabularies are made to show any difference in normalising or splitting. By default this tries
the code points at which a Unicode property or a doubtful range changes, and a sample of the rest.
TOKCORE_SWEEP=all, as CI runs it, tries every code point.
"""

import base64
import os
import re
import unicodedata
from functools import cache
from itertools import filterfalse, product

import numpy as np
import pytest
import regex
import tiktoken

from tests.tokenizer import small_models
from tests.tokenizer.small_models import fast, takes_fast_route
from tokcore.formats.tokenizer_json import bpe_model, new_spec
from tokcore.tokenizer import Batch
from tokcore.tokenizer.engines.ranks import RankEngine
from tokcore.tokenizer.fast import unicode_versions
from tokcore.tokenizer.patterns import PATTERNS
from tokcore.tokenizer.spelling import BYTE_ALPHABET, spell_bytes, unspell_bytes
from tokcore.util.masks import runs
from tokcore.util.text import code_points
from tokcore.util.unicode import CODE_POINTS, characters

CLASSES = ("Lu", "Ll", "L", "Mn", "M", "N", "P", "S", "Z", "Cf", "Co", "Cc")
NEIGHBOURS = spell_bytes(b"aA1! \n")
# Pairs of two neighbours merge last, so that they hide no boundary of the character between.
PAIRS = sorted(
    {*product(NEIGHBOURS, BYTE_ALPHABET), *product(BYTE_ALPHABET, NEIGHBOURS)},
    key=lambda pair: (set(pair) <= set(NEIGHBOURS), pair),
)
TOKENS = [*BYTE_ALPHABET, *map("".join, PAIRS)]


@cache
def swept():
    points = np.arange(CODE_POINTS)
    chosen = np.full(CODE_POINTS, os.environ.get("TOKCORE_SWEEP") == "all")
    chosen[:0x180] = chosen[::1009] = True
    for run in regex.finditer("|".join(rf"\p{{{name}}}+" for name in CLASSES), characters(points)):
        chosen[run.start()] = True
    for name in ("CLASSES", "NFC", "BERT"):
        for number in re.findall(r"\w+", getattr(unicode_versions, name)):
            chosen[int(number, 16) - 1 : int(number, 16) + 2] = True
    chosen[0xD800:0xE000] = False
    return characters(points[chosen])


def in_empty_plane(character):
    """Planes 4 to 13 are unassigned, and 15 and 16 private: three quarters of all code points."""
    return ord(character) >> 16 not in (0, 1, 2, 3, 14)


@cache
def swept_in_groups():
    """Each character alone, but those of the empty planes by the hundred."""
    empty = "".join(filter(in_empty_plane, swept()))
    groups = [empty[start : start + 100] for start in range(0, len(empty), 100)]
    return [*filterfalse(in_empty_plane, swept()), *groups]


def differences(probe, ours, reference):
    """The characters whose probes get different ids, as ranges for `unicode_versions`."""
    differs, groups = np.zeros(CODE_POINTS, np.bool_), swept_in_groups()
    for start in range(0, len(groups), 20_000):
        some = groups[start : start + 20_000]
        # Between signs, a character shows if either library takes it for anything but a sign.
        probes = [probe(each) if len(each) == 1 else f"!{'!'.join(each)}!" for each in some]
        found, expected = ours(probes), Batch.of_lists(reference(probes))
        if not np.array_equal(found.ids, expected.ids):
            for group, left, right in zip(some, found, expected, strict=True):
                differs[code_points(group)] = left.tobytes() != right.tobytes()
    return " ".join(f"{a:X}-{b - 1:X}" if b > a + 1 else f"{a:X}" for a, b in runs(differs))


def spec_differences(spec, probe):
    ours = fast(spec)
    assert takes_fast_route(ours)
    return differences(probe, ours.encode_batch, small_models.library_ids(spec))


def rank_differences(engine, ranks, pattern):
    library = tiktoken.Encoding(
        "", pat_str=PATTERNS[pattern], mergeable_ranks=ranks, special_tokens={}
    )
    engine.start_fast_route()
    assert engine.fast_route.encoder
    return differences(
        among_classes,
        lambda probes: engine.encode_batch(probes, False),
        lambda probes: list(map(library.encode_ordinary, probes)),
    )


def among_classes(c):
    return f"a{c}\n{c}Aa 1{c} !!{c} {c}  {c}'{c}a"


def byte_pairs_spec(stages):
    return new_spec(bpe_model({token: n for n, token in enumerate(TOKENS)}, PAIRS), **stages)


@pytest.mark.parametrize("name", small_models.BYTE_LEVEL)
def test_patterns_against_tokenizers(name):
    stages = small_models.BYTE_LEVEL[name] | {"normalizer": None}
    assert spec_differences(byte_pairs_spec(stages), among_classes) == ""


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "o200k_base", "llama3", "tekken"])
def test_patterns_against_tiktoken(name):
    ranks = {unspell_bytes(token): rank for rank, token in enumerate(TOKENS)}
    assert rank_differences(RankEngine(ranks, PATTERNS[name], ()), ranks, name) == ""


def test_kimis_pattern_against_tiktoken():
    """gigatoken has that scanner only for a rank file."""
    ranks = {unspell_bytes(token): rank for rank, token in enumerate(TOKENS)}
    lines = b"".join(b"%b %d\n" % (base64.b64encode(token), n) for token, n in ranks.items())
    engine = RankEngine(ranks, PATTERNS["kimi"], (), ("kimi-k2", lines))
    assert rank_differences(engine, ranks, "kimi") == ""


def test_nfc():
    def probe(c):
        return f"{c} a\u0345{c} {c}\u0334 {unicodedata.normalize('NFD', c)}"

    assert spec_differences(byte_pairs_spec(small_models.BYTE_LEVEL["qwen3"]), probe) == ""


def test_byte_fallback():
    assert spec_differences(small_models.small_spec("gemma"), lambda c: f"{c}a{c} {c}") == ""


@cache
def every_character():
    """The swept characters, and all that case and accents make of them."""
    assigned = regex.sub(r"[\p{Cn}\p{Co}]+", "", swept())
    forms = assigned + unicodedata.normalize("NFKD", assigned)
    return sorted(set(forms + forms.lower() + "ab▁"))


@pytest.mark.parametrize("name", small_models.WORDPIECE)
def test_berts_pipeline(name):
    tokens = ["[UNK]", *every_character(), *(f"##{each}" for each in every_character())]
    spec = new_spec(small_models.wordpiece_model(tokens), **small_models.WORDPIECE[name])
    # U+1D165 is a mark that stripping accents keeps, so it shows a change in the order of marks.
    assert spec_differences(spec, lambda c: f"a{c}b {c} a\U0001d165{c} {c}\U0001d165") == ""


@pytest.mark.parametrize("name", small_models.UNIGRAM)
def test_sentencepieces_normalizer(name):
    spec = small_models.small_spec(name)
    spec["model"]["vocab"][3:] = [[each, -1.0] for each in every_character()]
    # A short grapheme that starts with a mapped character is replaced whole.
    assert spec_differences(spec, lambda c: f"a{c}b {c}\t{c}\x01{c} ª{c} {c}ª {c}\u0301 <{c}") == ""
