"""Cuts a rendered chat into blocks that have the same ids alone as in the whole text.

No token spans the start of a special token, so a history that repeats is made of known blocks.
"""

import re
from collections.abc import Iterable

from tokcore.chat.encoder import Block, TextCache
from tokcore.chat.segments import Segment
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.engines.special_tokens import finder
from tokcore.tokenizer.settings import token_roles
from tokcore.util.lazy import lazy

_MAX_TRIED = 32
_CONTEXTS = [(before, after) for before in ("a", "a ", "a\n") for after in ("b", " b", "\nb")]


class Cutter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._gaps: TextCache[str, tuple[Block, Block | None]] = TextCache()

    def blocks(self, pieces: Iterable[tuple[str, Segment | None]]) -> list[Block]:
        """From the parts that were found, each with the framing before it."""
        gaps = self._gaps
        gaps.trim()
        blocks: list[Block] = []
        current: list[Segment] = []
        for gap, segment in pieces:
            closing, opening = gaps.get(gap) or gaps.put(gap, self._cut(gap), len(gap))
            if opening is not None:
                if current or closing:
                    blocks.append((*current, *closing))
                current = [*opening]
            elif (
                segment
                and current
                and segment.kind == "tool schema"
                and (current[-1][:2] == segment[:2])
            ):
                # The punctuation inside a schema that was found in pieces.
                current.append(segment._replace(text=gap))
            else:
                current += closing
            if segment:
                current.append(segment)
        return [*blocks, tuple(current)] if current else blocks

    def _cut(self, gap: str) -> tuple[Block, Block | None]:
        """The framing up to its first special token, and from there on if it has one."""
        found = self._boundaries.search(gap) if self._boundaries else None
        start = found.start() if found else len(gap)
        closing = (Segment("framing", "", gap[:start]),) if start else ()
        return closing, (Segment("framing", "", gap[start:]),) if found else None

    @lazy
    def _boundaries(self) -> re.Pattern[str] | None:
        """The template's special tokens, except those that absorb spaces or change a prefix."""
        tokenizer = self._tokenizer
        named = [*tokenizer.chat_templates.values(), *token_roles(tokenizer.config).values()]
        source, added = "\n".join(named), tokenizer.pipeline.added_tokens
        used = [t for t in tokenizer.pipeline.special_tokens if t["content"] in source][:_MAX_TRIED]
        alone = [t for t in used if sum(t["content"] in other["content"] for other in added) == 1]
        cases = [(before, t["content"] + after) for t in alone for before, after in _CONTEXTS]
        texts = [text for before, after in cases for text in (before, after, before + after)]
        ids = [each.tolist() for each in tokenizer.encode_batch(texts, "special")]
        same = [a + b == whole for a, b, whole in zip(ids[::3], ids[1::3], ids[2::3], strict=True)]
        step = len(_CONTEXTS)
        return finder([t for n, t in enumerate(alone) if all(same[n * step : (n + 1) * step])])
