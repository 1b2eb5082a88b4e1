"""Embeddings and legacy completions: texts or token ids, with no framing."""

from collections.abc import Collection

from tokcore.chat.readers.draft import RequestDraft
from tokcore.chat.readers.values import items
from tokcore.tokenizer.pipeline import Json

_INPUTS = ("input", "prompt", "suffix")


def read_request(body: Json, draft: RequestDraft) -> Collection[str]:
    ids = 0
    for item in (each for key in _INPUTS for each in items(body.get(key))):
        if all(isinstance(each, int) for each in items(item)):
            ids += len(items(item))
        else:
            draft.message("user", item)
    draft.settings["given_tokens"] = ids
    return _INPUTS
