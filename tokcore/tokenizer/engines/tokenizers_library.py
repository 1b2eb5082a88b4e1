"""Building a `tokenizers.Tokenizer` that encodes the text alone, and calling it."""

import secrets
import unicodedata
from collections.abc import Collection, Sequence
from itertools import compress
from operator import not_
from typing import Any

import orjson
import tokenizers

from tokcore.tokenizer.engine import PROBE_EDGE, Batch, Spans, text_groups
from tokcore.tokenizer.occurrence import OccurrenceFilter
from tokcore.tokenizer.pipeline import Json, Pipeline, merge_pairs
from tokcore.tokenizer.spelling import BYTE_FALLBACK, spell_bytes
from tokcore.util.cancellation import check_cancelled

# The library keeps over 100 bytes for each token, so it gets a bounded amount at a time.
_CHARACTERS_AT_ONCE = 500_000
_UNTYPEABLE = secrets.token_hex(8)
_NO_MODEL = {"type": "WordLevel", "vocab": {}, "unk_token": ""}


def build_library(spec: Json, model: Json | None, added: Sequence[Json] = ()) -> Any:
    """No padding, truncation, dropout, framing or trimmed offsets. Special tokens stay text."""
    model = model or _NO_MODEL
    if model.get("dropout") is not None:
        model = model | {"dropout": None}
    unused = dict.fromkeys(("padding", "truncation", "post_processor"))
    data = orjson.dumps(spec | unused | {"model": model, "added_tokens": added})
    library = tokenizers.Tokenizer.from_buffer(data)
    library.encode_special_tokens = True
    return library


def finding_markers(library: Any) -> Any:
    """A library that reads special tokens as such. It shares the model, which is slow to build."""
    twin = tokenizers.Tokenizer(library.model)
    twin.normalizer, twin.pre_tokenizer = library.normalizer, library.pre_tokenizer
    twin.add_tokens([token for _, token in sorted(library.get_added_tokens_decoder().items())])
    return twin


def hidden_name(token: str) -> str:
    return _UNTYPEABLE + token


def with_hidden(model: Json, hidden: Collection[str]) -> Json:
    """The model with these tokens renamed, so that no text matches them."""
    if not hidden:
        return model
    names, vocab = {token: hidden_name(token) for token in hidden}, model["vocab"]
    if isinstance(vocab, list):
        return model | {"vocab": [[names[p[0]], p[1]] if p[0] in names else p for p in vocab]}
    return model | {
        "vocab": {names.get(token, token): vocab[token] for token in vocab},
        "unk_token": names.get(model["unk_token"], model["unk_token"]),
    }


def bpe_subset(spec: Json, pipeline: Pipeline, texts: Sequence[str], special: bool) -> Any | None:
    """A library with only the tokens that these texts can use, which is built far sooner.

    The texts must be in NFC, and the pipeline one that spells them or only marks their spaces.
    """
    model, vocab, joined = spec["model"], spec["model"]["vocab"], "\n".join(texts)
    if pipeline.byte_level:
        words = [spell_bytes(joined.encode())]
    else:
        marked = joined.replace(" ", "▁")
        # A space mark may precede any substring. The filter looks at four characters at most.
        words = [marked, *(f"▁{marked[start : start + 3]}" for start in range(len(marked)))]
    seen = joined.replace(" ", "▁")
    added = [
        token
        for token in pipeline.added_tokens
        if unicodedata.normalize("NFC", token["content"]).replace(" ", "▁") in seen
    ]
    # The library would renumber the added tokens that the model lacks, so they join the model.
    outside = [token for token in added if token["content"] not in vocab]
    if any(_model_may_reach(token, model, special) for token in outside):
        return None
    kept = set(compress(vocab, OccurrenceFilter(pipeline, words).may_occur(list(vocab)).tolist()))
    always = [*BYTE_FALLBACK, pipeline.unk_token, *(token["content"] for token in added)]
    kept.update(filter(vocab.__contains__, always))
    # A merge that makes no token stays, so that the library reports the damage.
    pairs, unused = list(merge_pairs(model)), vocab.keys() - kept
    merges = list(compress(pairs, map(not_, map(unused.__contains__, map("".join, pairs)))))
    parts = (part for merge in merges for part in merge)
    kept.update(filter(vocab.__contains__, parts))
    ids = {token: vocab[token] for token in kept} | {t["content"]: t["id"] for t in outside}
    library = build_library(spec, model | {"vocab": ids, "merges": merges}, added)
    library.encode_special_tokens = not special
    return library


def _model_may_reach(token: Json, model: Json, special: bool) -> bool:
    """Whether BPE could give an added token that no merge makes, once it is in the vocabulary."""
    is_looked_up = model.get("ignore_merges") and (not special or token.get("single_word"))
    return bool(is_looked_up or len(token["content"]) == 1 or token["content"] in BYTE_FALLBACK)


def normalised_alone(normalizer: Any, character: str) -> str:
    """What a normalizer, or None, makes of one character in the middle of a text."""
    if normalizer is None:
        return character
    probe: str = normalizer.normalize_str(PROBE_EDGE + character + PROBE_EDGE)
    return probe.partition(PROBE_EDGE)[2].rpartition(PROBE_EDGE)[0]


# The batch calls release the GIL; `encode` would stall every other visitor.
def encode_with(library: Any, texts: Sequence[str]) -> Batch:
    batches = []
    for group in text_groups(texts, _CHARACTERS_AT_ONCE):
        check_cancelled()
        encodings = library.encode_batch_fast(list(group), add_special_tokens=False)
        batches.append(Batch.of_lists([each.ids for each in encodings]))
    return Batch.joined(batches)


def spans_with(library: Any, texts: Sequence[str]) -> list[Spans]:
    return [
        Spans.of_pairs(found.ids, found.offsets)
        for group in text_groups(texts, _CHARACTERS_AT_ONCE)
        for found in library.encode_batch(list(group), add_special_tokens=False)
    ]
