"""The note on counts that are not their maker's own."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from tokcore.catalog import title
from tokcore.util.wording import listed


class _Row(Protocol):
    @property
    def tokenizer(self) -> str: ...
    @property
    def caveat(self) -> str | None: ...


def caveat_notes(rows: Iterable[_Row]) -> Iterator[str]:
    titles: dict[str, list[str]] = {}
    for row in rows:
        if row.caveat:
            titles.setdefault(row.caveat, []).append(title(row.tokenizer))
    for caveat, names in titles.items():
        yield f"The counts for {listed(names)} are an {caveat}: the tokenizer is not public."
