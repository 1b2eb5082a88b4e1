"""One text's splits, as a report."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from tokcore.catalog.loading import Source, load_all
from tokcore.report import Frozen, Report
from tokcore.tokenizer import Markers, Tokenizer
from tokcore.tokenizer.spelling import show_bytes
from tokcore.tokenizer.split import distinct_ids
from tokcore.util.tables import Column, Columns, Tables


class TokenizerSplit(Frozen):
    tokenizer: str
    tokens: int
    ids: list[int]
    starts: list[int]
    """In characters. Tokens that share a character each cover it."""
    ends: list[int]
    pieces: list[str]
    r"""Each token's bytes as text, with `\xf0` for a byte that is part of a character."""
    unknown_tokens: int
    dropped: list[tuple[int, int]]
    """Where the characters that no token holds start and end."""
    lost_share: float
    lossy: bool
    normalisation: tuple[str, ...]
    typed_markers: list[str]
    """Special tokens that the text holds, and that were counted as text."""


class SplitReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.splits"
    main_table: ClassVar[str] = "tokens"
    # Indented, each of millions of ids would take a line.
    json_indent: ClassVar[int | None] = None

    characters: int
    splits: list[TokenizerSplit]

    def _tables(self) -> Tables:
        return super()._tables() | {"tokens": self._tokens}

    def _tokens(self) -> Columns:
        def joined(field: str) -> list[object]:
            return [value for split in self.splits for value in getattr(split, field)]

        return {
            "tokenizer": Column(str, [each.tokenizer for each in self.splits for _ in each.ids]),
            "position": Column(int, [n for each in self.splits for n in range(each.tokens)]),
            "id": Column(int, joined("ids")),
            "piece": Column(str, joined("pieces")),
            "start": Column(int, joined("starts")),
            "end": Column(int, joined("ends")),
        }


def split_text(
    text: str,
    tokenizers: Iterable[Source],
    markers: Markers = "text",
) -> SplitReport:
    splits = [_split(text, tokenizer, markers) for tokenizer in load_all(tokenizers)]
    return SplitReport(characters=len(text), splits=splits)


def _split(text: str, tokenizer: Tokenizer, markers: Markers) -> TokenizerSplit:
    split = tokenizer.split(text, markers)
    distinct, places = distinct_ids(split.ids)
    pieces = np.array(list(map(show_bytes, tokenizer.bytes_of(distinct))), dtype=object)
    return TokenizerSplit(
        tokenizer=tokenizer.name,
        tokens=len(split),
        ids=split.ids.tolist(),
        starts=split.starts.tolist(),
        ends=split.ends.tolist(),
        pieces=pieces[places].tolist(),
        unknown_tokens=split.loss.unknown_tokens,
        dropped=split.dropped.tolist(),
        lost_share=split.loss.share,
        lossy=split.loss.lossy,
        normalisation=split.normalisation,
        typed_markers=tokenizer.markers_in(text) if markers == "text" else [],
    )
