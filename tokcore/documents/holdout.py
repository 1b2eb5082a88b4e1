"""Cutting a corpus into passages, and setting some aside to measure on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

_LINES = re.compile(r"[^\n]+\n*|\n+")
# A cut falls before a space, because subword tokenizers join a space to the word after it.
_SENTENCES = re.compile(r".+?(?:[。！？；]+[”’」』]*\n*|[.!?।؟](?= )|\Z)", re.DOTALL)
_SHORTEST_LIMIT, _LONGEST_LIMIT = 40, 2000
_FEWEST_PASSAGES = 50
# Unpunctuated Chinese is one word to a trainer, whose every merge then costs that word's length.
_LONGEST_PHRASE = 100


def passages(texts: Iterable[str], limit: int) -> Iterator[str]:
    """The texts, with those over `limit` characters cut at lines, then sentences, then spaces."""
    span = min(limit, _LONGEST_PHRASE)
    words = re.compile(rf".{{1,{span}}}(?= |\Z)|.{{1,{span}}}", re.DOTALL)

    def cut(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[str]:
        for part in patterns[0].findall(text):
            if len(part) <= limit:
                yield part
            else:
                yield from cut(part, patterns[1:])

    for text in texts:
        if len(text) > limit:
            yield from cut(text, (_LINES, _SENTENCES, words))
        elif text:
            yield text


def hold_out(texts: Sequence[str], share: float = 0.1) -> tuple[list[str], list[str]]:
    """Passages to train on, and about `share` of them to measure on.

    A passage's content decides its side, so the order of the corpus does not matter and a
    repeated passage is never on both. Nothing is held out of a single passage.
    """
    even_share = sum(map(len, texts)) // _FEWEST_PASSAGES
    parts = list(passages(texts, min(max(even_share, _SHORTEST_LIMIT), _LONGEST_LIMIT)))
    ranked = sorted({part.strip() for part in parts} - {""}, key=_content_rank)
    held = set(ranked[: min(max(round(len(ranked) * share), 1), len(ranked) - 1)])
    return (
        [part for part in parts if part.strip() not in held],
        [part for part in parts if part.strip() in held],
    )


def _content_rank(text: str) -> bytes:
    """A sort key that shuffles texts the same way in every run."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
