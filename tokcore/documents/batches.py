"""Joins the inputs of a Batch job to their results, which come in any file and any order."""

import pickle
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO

from tokcore.chat.request import Request
from tokcore.documents.interpreter import Meaning
from tokcore.errors import refusing

HELD_BYTES = 2**25

Line = tuple[int, Meaning]


class BatchJoin:
    """Lines wait for their other half in memory and, past `HELD_BYTES`, in a nameless file."""

    def __init__(self, in_memory: bool) -> None:
        self._store: IO[bytes] = SpooledTemporaryFile(0 if in_memory else HELD_BYTES)  # noqa: SIM115
        # Separate jobs often reuse ids such as "request-1". Those are paired in order.
        self._offsets: dict[tuple[str, bool], deque[int]] = {}

    def close(self) -> None:
        self._store.close()

    def add(self, request: Request, line: Line) -> Line | None:
        """The line, joined to its other half; None while it has to wait for that."""
        is_input = bool(request.messages or request.given_tokens)
        is_answered = request.response_api or request.usage or request.failed
        if not request.id or (is_input and is_answered):
            return line
        if waiting := self._offsets.get((request.id, not is_input)):
            other = self._read(waiting.popleft())
            if not waiting:
                del self._offsets[request.id, not is_input]
            return _joined(line, other) if is_input else _joined(other, line)
        with refusing("A temporary file for joining Batch lines cannot be written"):
            offset = self._store.seek(0, 2)
            pickle.dump(line, self._store)
        self._offsets.setdefault((request.id, is_input), deque()).append(offset)
        return None

    def unmatched(self) -> Iterator[Line]:
        """In the order in which they were read."""
        yield from map(self._read, sorted(at for each in self._offsets.values() for at in each))

    def _read(self, offset: int) -> Line:
        self._store.seek(offset)
        line: Line = pickle.load(self._store)
        return line


def _joined(input_line: Line, result_line: Line) -> Line:
    """It keeps the input's place."""
    number, (sent, reading, own_id, asked_model, group) = input_line
    result, _, _, model, result_group = result_line[1]
    assert isinstance(sent, Request)
    assert isinstance(result, Request)
    request = replace(
        sent,
        # An assistant's message that ends an input is a prefill, not the reply.
        messages=sent.messages + sent.reply,
        reply=result.reply,
        other_replies=result.other_replies,
        uncounted=sent.uncounted + result.uncounted,
        model=result.model or sent.model,
        time=result.time or sent.time,
        usage=result.usage,
        response_api=result.response_api,
        failed=result.failed,
    )
    return number, (request, reading, own_id, model or asked_model, group or result_group)
