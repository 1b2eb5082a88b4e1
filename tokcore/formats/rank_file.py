"""tiktoken's rank files: on each line, a token's bytes in base64 and its rank."""

import binascii
import copy
from collections.abc import Callable, Sequence
from functools import partial

from tokcore.algorithms.token_splits import token_splits
from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import Companions, added_token
from tokcore.formats.detection import File
from tokcore.formats.file_selection import Selection
from tokcore.formats.load_choices import pattern_choice, refusal_of
from tokcore.formats.published_ranks import PublishedRanks, published_start
from tokcore.formats.tokenizer_json import bpe_model, framing, new_spec
from tokcore.tokenizer import Choice, LoadOptions, Pipeline, Vocabulary
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.patterns import (
    byte_level_pre_tokenizer,
    byte_level_step,
    is_published,
    resolve_pattern,
)
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.spelling import spell_bytes
from tokcore.util.lazy import lazy

ALL_SPECIALS_KEY = "tokcore_declares_all_special_tokens"
"""In a config: a published file's own special tokens are not added to those declared."""


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    file, data = selection.main, selection.main.data
    published = published_start(data)
    if published and published.size_bytes == len(data):
        return _published(published, data, companions, options)
    ranks = _parse(file)
    data = b"".join(b"%b %d\n" % (binascii.b2a_base64(t)[:-1], rank) for t, rank in ranks.items())
    published = published_start(data)
    if published and published.size_bytes == len(data):
        return _published(published, data, companions, options)
    # The tokens do not settle the pattern: Kimi's fit o200k_base's, which gives other ids.
    unknown = "this is not a known rank file, and the format does not store one"
    if published:
        unknown += f"; it extends {published.name}, whose pattern is {published.pattern}"
    choice = pattern_choice(options, None, unknown)
    used = set(ranks.values())
    added = [token for token in companions.added_tokens({}, ()) if token["id"] not in used]
    return RankContents(ranks.copy, choice, added)


def _published(
    published: PublishedRanks,
    data: bytes,
    companions: Companions,
    options: LoadOptions,
) -> Contents:
    specials = [added_token(token, token_id) for token, token_id in published.specials.items()]
    if companions.config.get(ALL_SPECIALS_KEY):
        specials = []
    # A model's own config adds special tokens, or renames reserved ones.
    rank_count, parse = data.count(b"\n"), partial(_parse_clean, data)
    first = min(rank_count, *published.specials.values())
    renamed = {token["id"]: token for token in companions.declared if token["id"] >= first}
    names = {token["content"] for token in renamed.values()}
    by_id = {token["id"]: token for token in specials if token["content"] not in names} | renamed
    choice = pattern_choice(options, (published.pattern, f"the file is {published.name}"))
    bos_token = published.config["bos_token"] if published.adds_bos else None
    bos = [token for token in by_id.values() if token["content"] == bos_token]
    contents = RankContents(parse, choice, list(by_id.values()), bos, settled=not options.pattern)
    contents.config, contents.chat_templates = published.config, published.chat_templates
    contents.published_as = published.name
    contents.published_file = None if options.pattern else (published.name, data)
    contents.notes = [published.note] if published.note else []
    return contents


def _parse_clean(data: bytes) -> dict[bytes, int]:
    fields = data.split()
    count = len(fields) // 2
    ranks = range(count) if int(fields[-1]) == count - 1 else map(int, fields[1::2])
    return dict(zip(map(binascii.a2b_base64, fields[::2]), ranks, strict=True))


def _parse(file: File) -> dict[bytes, int]:
    ranks: dict[bytes, int] = {}
    used: set[int] = set()
    for number, line in enumerate(file.lines(limits.MAX_TOKENS, "tokens"), 1):
        if not line.strip():
            continue
        try:
            spelling, written = line.split()
            token, rank = binascii.a2b_base64(spelling, strict_mode=spelling != "="), int(written)
            if rank < 0 or rank in used or token in ranks:
                raise ValueError(line)
        except ValueError:
            raise TokcoreError(
                f"{file.name} is cut off or damaged: line {number:,} is not a token and its rank, "
                "or repeats one."
            ) from None
        ranks[token] = rank
        used.add(rank)
    limits.check_tokens(file.name, ranks, used)
    return ranks


class RankContents(Contents):
    format = "rank file"
    merges_follow_ids = True
    published_file: tuple[str, bytes] | None = None

    def __init__(
        self,
        parse: Callable[[], dict[bytes, int]],
        pattern: Choice,
        added: Sequence[Json],
        bos: Sequence[Json] = (),
        *,
        settled: bool = False,
    ) -> None:
        """With `settled`, the pattern is the maker's own and the user is not asked about it."""
        self._parse = parse
        self._pattern = resolve_pattern(str(pattern.value)) if pattern.value else ""
        self.choices = [] if settled else [pattern]
        self.refusal = refusal_of(self.choices)
        self._bare_spec = new_spec(
            bpe_model({}, [], ignore_merges=True),
            sorted(added, key=lambda token: token["id"]),
            pre_tokenizer=byte_level_pre_tokenizer(self._pattern) if self._pattern else None,
            post_processor=framing(bos),
            decoder=byte_level_step(use_regex=True),
        )
        self.pipeline = Pipeline.of_spec(self._bare_spec)

    @lazy
    def _ranks(self) -> dict[bytes, int]:
        return self._parse()

    def read_vocabulary(self) -> Vocabulary:
        spellings = list(map(spell_bytes, self._ranks))
        return Vocabulary(spellings, list(self._ranks.values()), self.pipeline)

    def quick_bytes(self, ids: Sequence[int]) -> list[bytes] | None:
        """A published file lists its tokens by id, so the first split needs no table."""
        if min(ids, default=0) >= 0 and max(ids, default=0) < len(self._tokens_by_id):
            return list(map(self._tokens_by_id.__getitem__, ids))
        return None

    @lazy
    def _tokens_by_id(self) -> list[bytes]:
        in_order = list(self._ranks.values()) == list(range(len(self._ranks)))
        return list(self._ranks) if in_order else []

    def read_merges(self) -> list[tuple[str, str]]:
        return merges_among(
            list(map(spell_bytes, sorted(self._ranks, key=self._ranks.__getitem__)))
        )

    def build_engine(self) -> Engine:
        from tokcore.tokenizer.engines.engine_choice import guarded
        from tokcore.tokenizer.engines.ranks import RankEngine

        added = self.pipeline.added_tokens
        build = partial(RankEngine, self._ranks, self._pattern, added, self.published_file)
        return guarded(self.pipeline, build)

    def why_spec_is_inexact(self) -> str | None:
        if not is_published(self._pattern):
            return "tiktoken and tokenizers may read its split pattern differently."
        return None

    def to_spec(self) -> Json:
        # Added tokens go into the model too: `tokenizers` would renumber them across a gap.
        spec = copy.deepcopy(self._bare_spec)
        spec["model"]["vocab"] = dict(self.vocabulary.id_of)
        spec["model"]["merges"] = list(map(list, self.merges))
        return spec


def merges_among(tokens: Sequence[str]) -> list[tuple[str, str]]:
    """Every way to join two tokens into a third, in the order of the third."""
    return [(tokens[left], tokens[right]) for left, right in token_splits(tokens)[:, :2].tolist()]
