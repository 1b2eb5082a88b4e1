"""A visitor's tokenizers: public ones, and those uploaded, edited, built or opened from a link."""

from __future__ import annotations

import re
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count

from tokcore.catalog import title
from tokcore.catalog.families import FAMILIES
from tokcore.catalog.loading import with_vocabulary
from tokcore.catalog.models import model_ids
from tokcore.errors import TokcoreError
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.ui.shell.loading import offered, public_loading
from tokcore.ui.shell.state import per_visitor

MAX_TOKENIZERS = 16
MAX_BYTES = 600 * 2**20


class TokenizerRegistry:
    """Looks up a tokenizer by ref: its name in the pickers, which is unique for a visitor."""

    def __init__(self) -> None:
        self._own: dict[str, TokenCounter] = {}
        self._removed: set[str] = set()
        self._renamed: dict[str | None, str] = {}
        """So that an edit's next result replaces its earlier one under the new name."""
        self.typed: dict[str, None] = {}
        """The Hub ids that this visitor has loaded, in order."""

    def __contains__(self, ref: str) -> bool:
        return ref in self._own

    def refs(self) -> list[str]:
        return list(self._own)

    def add(self, tokenizer: TokenCounter, replace: str | None = None) -> str:
        """Register a tokenizer under a name of its own, or in place of `replace`; give its ref."""
        if (replace := self._renamed.get(replace, replace)) in self._own:
            return self._put(replace, tokenizer)
        name, taken = _as_ref(tokenizer.name), built_in_names()
        for ref in (name if number == 1 else f"{name} ({number})" for number in count(1)):
            if ref in self._own and self._own[ref].digest == tokenizer.digest:
                return ref
            if ref not in self._own and ref not in taken:
                break
        return self._put(ref, tokenizer)

    def rename(self, ref: str, name: str) -> str:
        """Returns the new ref. The tokenizer keeps its position in the list."""
        new = _as_ref(name)
        if new == ref or ref not in self._own:
            return ref
        if new in self._own or new in built_in_names():
            raise TokcoreError(f"The name {new} is already in use. Choose a different one.")
        self._own = {
            (new if own == ref else own): tokenizer.renamed(new) if own == ref else tokenizer
            for own, tokenizer in self._own.items()
        }
        self._renamed = {old: new if now == ref else now for old, now in self._renamed.items()}
        self._renamed[ref] = new
        self._renamed.pop(new, None)
        self._removed = self._removed - {new} | {ref}
        return new

    def pin(self, ref: str, tokenizer: TokenCounter) -> str:
        """Keep a link's tokenizer, without changing what any ref already means to this visitor."""
        if ref in self._own and self._own[ref].digest == tokenizer.digest:
            return ref
        origin = tokenizer.source.origin
        if (
            ref in offered()
            or ref in self.typed
            or (origin and ("/" not in ref or origin.name in FAMILIES))
        ):
            with suppress(TokcoreError):
                if self.get(ref).digest == tokenizer.digest:
                    return ref
        elif origin and origin.name == re.split("[@?]", ref)[0] and ref not in self._own:
            # The link's revision, whatever the repository holds today.
            return self._put(ref, tokenizer)
        return self.add(tokenizer.renamed(ref))

    def remove(self, ref: str) -> None:
        if self._own.pop(ref, None):
            # Another page may still refer to it, and its name must not be sent to the Hub.
            self._removed.add(ref)

    def loading(self, ref: str) -> Future[TokenCounter]:
        """Start loading, without waiting."""
        ready: Future[TokenCounter] = Future()
        try:
            if ref in self._removed:
                raise TokcoreError(f"{ref} has been removed from your tokenizers.")
            if ref not in self._own:
                return public_loading(ref)
            ready.set_result(self._own[ref])
        except TokcoreError as error:
            ready.set_exception(error)
        return ready

    def get(self, ref: str) -> TokenCounter:
        loading = self.loading(ref)
        if error := loading.exception():
            # Raising the kept error again would chain this visitor's frames to it.
            raise TokcoreError(str(error))
        tokenizer = loading.result()
        return tokenizer if tokenizer.name == ref else tokenizer.renamed(ref)

    def tokenizer(self, ref: str) -> Tokenizer:
        return with_vocabulary(self.get(ref))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Undo the block's registrations if it raises an error."""
        before = dict(self._own), set(self._removed)
        try:
            yield
        except TokcoreError:
            self._own, self._removed = before
            raise

    def _put(self, ref: str, tokenizer: TokenCounter) -> str:
        own = self._own | {ref: tokenizer.renamed(ref)}
        size = sum(len(data) for kept in own.values() for data in kept.source.files.values())
        if len(own) > MAX_TOKENIZERS or size > MAX_BYTES:
            raise TokcoreError(
                f"You can keep {MAX_TOKENIZERS} tokenizers of your own, {MAX_BYTES >> 20} MB in "
                "all. Remove one in the menu beside any list of tokenizers."
            )
        self._own = own
        self._removed.discard(ref)
        self._renamed.pop(ref, None)
        return ref


def built_in_names() -> set[str]:
    return {*offered(), *map(title, offered()), *model_ids()}


def _as_ref(name: str) -> str:
    # A name that could be a Hub id must not stand in for that repository.
    return " ".join(name.replace("/", " ").split()) or "tokenizer"


def registry() -> TokenizerRegistry:
    return per_visitor("registry", TokenizerRegistry)
