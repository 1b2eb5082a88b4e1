"""Token counts side by side: in one sentence, and against context windows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tokcore.util.wording import counted, listed


@dataclass(frozen=True)
class NamedCount:
    name: str
    title: str
    tokens: int
    lossy: bool = False
    added_tokens: int = 0
    """Those that the model adds around the text, such as BOS."""
    parts: tuple[tuple[str, int], ...] = ()
    """A request's tokens by label. They add up to `tokens`."""
    output_tokens: int = 0
    """Those of `tokens` that are a request's reply."""

    @property
    def in_window(self) -> int:
        return self.tokens + self.added_tokens


@dataclass(frozen=True)
class Window:
    tokens: int | None


def headline(counts: Sequence[NamedCount]) -> str:
    """Which tokenizer needs the fewest tokens. A lossy one is left out."""
    # Dropping white space does not count as loss, unless the text has nothing else.
    has_text = any(count.tokens for count in counts)
    losing = [count for count in counts if count.lossy or (has_text and not count.tokens)]
    ranked = sorted((each for each in counts if each not in losing), key=lambda each: each.tokens)
    lossy = [count.title for count in losing]
    sentences = [_ranking(ranked)] if ranked else []
    if lossy:
        verb = "loses" if len(lossy) == 1 else "lose"
        sentences.append(f"{listed(lossy)} {verb} part of the text.")
    return " ".join(sentences)


def _ranking(ranked: Sequence[NamedCount]) -> str:
    fewest, most = ranked[0], ranked[-1]
    best = [count.title for count in ranked if count.tokens == fewest.tokens]
    opening = f"{listed(best)} {'needs' if len(best) == 1 else 'each need'}"
    if fewest.tokens == most.tokens:
        return f"{opening} {counted(fewest.tokens, 'token')}."
    extra = most.tokens - fewest.tokens
    more = f"{extra / fewest.tokens:.0%}" if fewest.tokens <= 100 * extra else f"{extra:,}"
    return f"{opening} the fewest tokens, {fewest.tokens:,}; {most.title} needs {more} more."


def overflow(counts: Sequence[NamedCount], windows: Sequence[Window]) -> str | None:
    over = [
        f"{count.title} by {counted(count.in_window - window.tokens, 'token')}"
        + f" (the model adds {count.added_tokens})" * bool(count.added_tokens)
        for count, window in zip(counts, windows, strict=True)
        if window.tokens and count.in_window > window.tokens
    ]
    return f"Overflows the window: {listed(over)}." if over else None
