"""Cheaper ways to write the JSON that a request's tools return."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tokcore.analysis.report import Rewrite
from tokcore.analysis.rewrites import FORMATS, best_first, measured_saving, rewritten
from tokcore.errors import TokcoreError
from tokcore.tokenizer import Markers, TokenCounter

if TYPE_CHECKING:
    from tokcore.chat.request import Request

_OPTIONS = (["minify JSON", "write JSON's \\u escapes as characters"], *([f] for f in FORMATS))
_OPENING = re.compile(r"\s*(?:```\w*\s*)?[\[{]")
_REQUEST_KEY = re.compile(r"""(?:role|parts|conversations|model)["']\s*:""")
_ROLES = frozenset(("system", "developer", "user", "assistant", "tool"))


def request_in(text: str) -> Request | None:
    """The chat request that a text is, if it is one. Other JSON is just a text."""
    if not (_OPENING.match(text) and _REQUEST_KEY.search(text)):
        return None
    # Imported late, since few texts get this far.
    from tokcore.chat.readers.pasted import read_chat

    with suppress(TokcoreError):
        request = read_chat(text)
        if any(each.role in _ROLES and (each.texts or each.images) for each in request.messages):
            return request
    return None


def tool_result_rewrites(
    request: Request, tokenizers: Sequence[TokenCounter], markers: Markers = "text"
) -> list[Rewrite]:
    """For each tool, the rewrites of its results that save a token. Results are counted alone."""
    from tokcore.chat.segments import placed_messages

    results: dict[str, list[str]] = {}
    for message, kind, name in placed_messages(request):
        if kind == "tool results":
            results.setdefault(name or "unnamed tool", []).extend(message.texts)
    found = []
    for tool, texts in results.items():
        before = [each.count_with_loss(texts, markers) for each in tokenizers]
        for option in _OPTIONS:
            steps = [step for step in option if any(rewritten(t, [step]) != t for t in texts)]
            if not steps:
                continue
            changed = [rewritten(text, steps) for text in texts]
            savings = [
                measured_saving(each, changed, markers, tokens, loss.lossy)
                for each, (tokens, loss) in zip(tokenizers, before, strict=True)
            ]
            found.append(Rewrite(steps=steps, savings=savings, tool=tool))
    return best_first(found)
