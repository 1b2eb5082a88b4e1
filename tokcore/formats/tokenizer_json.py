"""tokenizer.json, the format of `tokenizers`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, count
from operator import itemgetter

import numpy as np
import orjson
from numpy.typing import NDArray

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import Companions
from tokcore.formats.detection import File
from tokcore.formats.file_selection import Selection
from tokcore.tokenizer import LoadOptions, Pipeline, Vocabulary
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.pipeline import Json, merge_pairs, steps
from tokcore.util.garbage_collector import collector_paused
from tokcore.util.lazy import lazy

_MODEL_TYPES = ("BPE", "Unigram", "WordLevel", "WordPiece")


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    # A copy of the file, since this one keeps what it has parsed.
    return SpecContents(selection.main.name, selection.main.json, replace(selection.main))


def new_spec(model: Json, added_tokens: Sequence[Json] = (), **stages: Json | None) -> Json:
    absent = ("truncation", "padding", "normalizer", "pre_tokenizer", "post_processor", "decoder")
    added = {"added_tokens": list(added_tokens)}
    return {"version": "1.0", **dict.fromkeys(absent), **added, **stages, "model": model}


def bpe_model(vocab: dict[str, int], merges: Sequence[Sequence[str]], **settings: object) -> Json:
    absent = ("dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix")
    off = ("fuse_unk", "byte_fallback", "ignore_merges")
    defaults = {**dict.fromkeys(absent), **dict.fromkeys(off, False)}
    return {"type": "BPE", **defaults, **settings, "vocab": vocab, "merges": merges}


def framing(before: Sequence[Json], after: Sequence[Json] = ()) -> Json | None:
    """A post-processor that puts these added tokens around each text."""

    def around(sequence: str, type_id: int) -> list[Json]:
        def marks(tokens: Sequence[Json]) -> list[Json]:
            return [{"SpecialToken": {"id": t["content"], "type_id": type_id}} for t in tokens]

        return [*marks(before), {"Sequence": {"id": sequence, "type_id": type_id}}, *marks(after)]

    specials = {
        token["content"]: {
            "id": token["content"],
            "ids": [token["id"]],
            "tokens": [token["content"]],
        }
        for token in (*before, *after)
    }
    template = {"single": around("A", 0), "pair": around("A", 0) + around("B", 1)}
    return (
        {"type": "TemplateProcessing", **template, "special_tokens": specials} if specials else None
    )


class SpecContents(Contents):
    """Accepts faulty files that `tokenizers` rejects, so that Inspect can show the faults."""

    format = "tokenizer.json"

    def __init__(self, name: str, spec: Json, file: File | None = None) -> None:
        model = spec["model"]
        self._parsed: Json | None = spec
        self._file = file
        self.notes: list[str] = []
        model.setdefault("type", _implied_type(model))
        if model["type"] not in _MODEL_TYPES:
            raise TokcoreError(f"{name} has a model of the unknown type {model['type']!r}.")
        vocab, added = model["vocab"], spec.get("added_tokens") or []
        if not vocab:
            raise TokcoreError(f"{name} has an empty vocabulary.")
        limits.check(name, len(vocab), limits.MAX_TOKENS, "tokens")
        limits.check(name, len(model.get("merges", ())), limits.MAX_MERGES, "merges")
        limits.check(name, len(added), limits.MAX_ADDED_TOKENS, "added tokens")
        _store_pairs_as_tuples(model)
        if model["type"] == "Unigram":
            self._spellings, self._ids = list(map(itemgetter(0), vocab)), np.arange(len(vocab))
        else:
            self._spellings, self._ids = list(vocab), np.array(list(vocab.values()))
        if self._ids.dtype.kind != "i" or self._ids.ndim != 1 or self._ids.min() < 0:
            raise TokcoreError(f"{name} has an id that is negative or not a whole number.")
        limits.check_tokens(name, self._spellings, [int(self._ids.max())])
        limits.check_tokens(name, (token["content"] for token in added))
        spec["added_tokens"] = self._with_real_ids(added)
        self.pipeline = Pipeline.of_spec(spec)
        _check_stages(self.pipeline)

    @property
    def _spec(self) -> Json:
        if self._parsed is None:
            assert self._file
            self._parsed = SpecContents(self._file.name, replace(self._file).json)._spec
        return self._parsed

    def release(self) -> None:
        if self._file:
            # Both are kept once they are worked out.
            _ = self.vocabulary, self.read_scores()
            self._parsed, self._spellings, self._ids = None, [], np.arange(0)

    def _with_real_ids(self, added: list[Json]) -> list[Json]:
        """`tokenizers` ignores an added token's stored id: it uses the model's or the next."""
        tokens = {token["content"]: token for token in added if token["content"]}
        rows = compress(count(), map(tokens.__contains__, self._spellings))
        ids = {self._spellings[row]: int(self._ids[row]) for row in rows}
        outside = [content for content in tokens if content not in ids]
        ids.update((content, len(self._ids) + offset) for offset, content in enumerate(outside))
        if moved := [content for content, token in tokens.items() if token["id"] != ids[content]]:
            self.notes.append(
                f"{len(moved):,} added tokens do not get the ids that the file states: "
                f"{moved[0]} is stored as {tokens[moved[0]]['id']} and encoded as {ids[moved[0]]}."
            )
        return [token | {"id": ids[content]} for content, token in tokens.items()]

    def read_vocabulary(self) -> Vocabulary:
        return Vocabulary(self._spellings, self._ids, self.pipeline)

    def read_merges(self) -> list[tuple[str, str]]:
        return [(left, right) for left, right in self.iter_merges()]

    def iter_merges(self) -> Iterator[Sequence[str]]:
        return merge_pairs(self._spec["model"])

    def read_scores(self) -> NDArray[np.float64] | None:
        return self._scores.copy() if self.pipeline.model_type == "Unigram" else None

    @lazy
    def _scores(self) -> NDArray[np.float64]:
        scores = np.full(len(self.vocabulary), np.nan)
        scores[self.vocabulary.in_model] = list(map(itemgetter(1), self._spec["model"]["vocab"]))
        return scores

    def build_engine(self) -> Engine:
        from tokcore.tokenizer.engines.engine_choice import engine_for_spec, guarded

        return guarded(self.pipeline, partial(engine_for_spec, self._spec, self.vocabulary))

    def to_spec(self) -> Json:
        spec: Json = orjson.loads(orjson.dumps(self._spec))
        return spec


def _store_pairs_as_tuples(model: Json) -> None:
    """The garbage collector soon forgets a tuple of strings, but visits every list each time."""
    for key in ("merges", "vocab"):
        if isinstance(pairs := model.get(key), list) and set(map(type, pairs)) == {list}:
            with collector_paused():
                model[key] = list(map(tuple, pairs))


def _implied_type(model: Json) -> str:
    """Old files do not name their model."""
    if "merges" in model:
        return "BPE"
    if isinstance(model["vocab"], list):
        return "Unigram"
    return "WordPiece" if "continuing_subword_prefix" in model else "WordLevel"


def _check_stages(pipeline: Pipeline) -> None:
    """Read each stage once, so that a malformed one fails on loading and not later."""
    for step in pipeline.input_steps + steps(pipeline.decoder) + steps(pipeline.post_processor):
        if not isinstance(step, dict):
            raise ValueError("a pipeline stage is not a JSON object")
    for token in (pipeline.unk_token or "", pipeline.space_mark, *pipeline.post_processor_tokens):
        token.encode()
    pipeline.frame([])
