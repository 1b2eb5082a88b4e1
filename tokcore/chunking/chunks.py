"""Cutting a text into chunks that each fit a size."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import regex

from tokcore.catalog import Source
from tokcore.chunking.boundaries import Boundaries
from tokcore.chunking.budget import Budget, checked_text, whole_number
from tokcore.chunking.graphemes import grapheme_end
from tokcore.errors import TokcoreError
from tokcore.util.text import well_formed
from tokcore.util.wording import counted

_FULL_ENOUGH = 0.8
_LAST_VISIBLE = regex.compile(r"(?r)\S")


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str
    start: int
    """In characters: `text` is the whole text's `[start:end]`."""
    end: int
    tokens: int
    """Of the text alone, without the tokens that the model adds."""


def chunk(text: str, tokenizer: Source, size: int, overlap: int = 0) -> list[Chunk]:
    """Chunks of at most `size` tokens each, the model's own special tokens included.

    Each repeats up to `overlap` tokens of the one before. Only white space at a cut is left out.
    """
    budget = Budget(tokenizer, size)
    if whole_number("overlap", overlap, least=0) >= budget.tokens:
        added = budget.size - budget.tokens
        why = f" minus the {counted(added, 'special token')} that the model adds" * bool(added)
        raise TokcoreError(f"The overlap must be less than {budget.tokens:,}: the size{why}.")
    return list(_Chunker(checked_text(text), budget, int(overlap)).chunks())


def to_json_lines(chunks: Iterable[Chunk]) -> bytes:
    lines = (well_formed(json.dumps(asdict(each), ensure_ascii=False)) + "\n" for each in chunks)
    return "".join(lines).encode()


class _Chunker:
    """One split of the whole text estimates each cut; encoding the chunk alone confirms it."""

    def __init__(self, text: str, budget: Budget, overlap: int) -> None:
        self.text, self.budget, self.overlap = text, budget, overlap
        self.boundaries = Boundaries(text)
        split = budget.tokenizer.split(text)
        self.starts, self.ends = split.starts, split.ends

    def chunks(self) -> Iterator[Chunk]:
        start = fresh = self.boundaries.skip_spaces(0)
        while fresh < len(self.text):
            # Drop the overlap if it leaves no room for new text.
            found = self._longest(start, fresh) or self._longest(fresh, fresh)
            if found is None:
                raise TokcoreError(
                    f"A size of {self.budget.size} is too small for the character "
                    f"{self.text[fresh]!r} at offset {fresh:,}."
                )
            yield found
            fresh = self.boundaries.skip_spaces(found.end)
            start = self._overlap_start(found) if self.overlap else fresh

    def _longest(self, start: int, fresh: int) -> Chunk | None:
        """The best chunk from `start` that includes the character at offset `fresh`."""
        # Only a grapheme that is too large by itself is split.
        least = grapheme_end(self.text, fresh + 1)
        # One token more, since the chunk alone may need one fewer than it does in context.
        limit = max(self._advance(start, self.budget.tokens + 1), least)
        while limit >= least or (start == fresh and limit > fresh):
            boundary = self._boundary(start, fresh, self.boundaries.skip_spaces(limit))
            end = _LAST_VISIBLE.search(self.text, start, boundary).end()
            text = self.text[start:end]
            tokens = self.budget.count(text)
            if tokens <= self.budget.tokens:
                return Chunk(text, start, end, tokens)
            estimate = self._retreat(end, tokens - self.budget.tokens)
            limit = min(max(estimate, (fresh + end) // 2, least), end - 1)
        return None

    def _boundary(self, start: int, fresh: int, limit: int) -> int:
        if limit == len(self.text):
            return limit
        heading, next_heading = self.boundaries.headings_around(limit)
        if heading > fresh:
            # If the next section is too long for one chunk anyway, fill this chunk with its start.
            section_fits = self._advance(heading, self.budget.tokens + 1) >= next_heading - 2
            if section_fits or heading - start >= _FULL_ENOUGH * (limit - start):
                return heading
        return self.boundaries.last_below_headings(fresh, limit)

    def _overlap_start(self, previous: Chunk) -> int:
        start = max(self._retreat(previous.end, self.overlap), previous.start + 1)
        while start < previous.end:
            start = self.boundaries.first_from(start, previous.end)
            if start >= previous.end:
                break
            if self.budget.count(self.text[start : previous.end]) <= self.overlap:
                return start
            start += 1
        return self.boundaries.skip_spaces(previous.end)

    def _advance(self, offset: int, tokens: int) -> int:
        index = self.ends.searchsorted(offset, "right") + tokens
        return int(self.starts[index]) if index < len(self.starts) else len(self.text)

    def _retreat(self, offset: int, tokens: int) -> int:
        index = self.starts.searchsorted(offset) - tokens
        return int(self.starts[index]) if index > 0 else 0
