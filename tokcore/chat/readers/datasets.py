"""Rows of fine-tuning data sets, rewritten as requests in the form of Chat Completions."""

import re
from typing import Any

from tokcore.chat.readers.values import as_text, fields, first, items, parsed
from tokcore.tokenizer.pipeline import Json

CHOSEN = ("chosen", "preferred_output", "chosen_response")
_REJECTED = ("rejected", "non_preferred_output", "rejected_response")
_CALLERS = ("function_call", "tool_call", "function-call")
_RESULTS = ("observation", "function_response", "tool_response", "function-response")
_LANGCHAIN_ROLES = ("system", "human", "ai", "tool")
_SPEAKER = re.compile(r"\n\n(Human|Assistant): ")
_ANSWERS = ("output", "response", "completion", "answer")
_CONTEXTS = ("input", "context")
_PROMPTS = ("prompt", "messages", "conversations", "question", "instruction", "input", "query")


def is_alpaca(row: Json) -> bool:
    return isinstance(row.get("instruction"), str) and not row.keys().isdisjoint(_ANSWERS)


def is_preference(row: Json) -> bool:
    has_both = not (row.keys().isdisjoint(CHOSEN) or row.keys().isdisjoint(_REJECTED))
    return has_both or "preferred_output" in row


def is_langchain(turn: Json) -> bool:
    said = _unpacked(turn)
    return said.get("type") in _LANGCHAIN_ROLES and "content" in said and "role" not in said


def _unpacked(turn: Json) -> Json:
    """LangChain's `messages_to_dict` and `dumpd` each put the message under a key."""
    inner = None if "content" in turn else turn.get("data") or turn.get("kwargs")
    return {"type": turn.get("type")} | inner if isinstance(inner, dict) else turn


def from_sharegpt(turn: Any) -> Any:
    """A turn with `from` and `value` as a message; anything else as it is."""
    if not isinstance(turn, dict):
        return turn
    if turn.get("role") is None and isinstance(turn.get("from"), str):
        rest = {key: item for key, item in turn.items() if key not in ("from", "value")}
        turn = rest | {"role": turn["from"], "content": turn.get("value")}
    elif "role" not in turn and is_langchain(turn):
        turn = _without(_unpacked(turn), "response_metadata")
        turn["role"] = turn["type"]
    elif "content" not in turn and (key := next(filter(turn.get, ("value", "text")), "")):
        turn = _without(turn, key) | {"content": turn[key]}
    if turn.get("role") in _RESULTS:
        return turn | {"role": "tool"}
    if turn.get("role") in _CALLERS:
        calls = items(parsed(turn.get("content")))
        if all(isinstance(call, dict) and "name" in call for call in calls):
            return turn | {"role": "assistant", "content": None, "tool_calls": calls}
        return turn | {"role": "assistant"}
    return turn


def from_alpaca(row: Json) -> Json:
    answer = next((key for key in _ANSWERS if row.get(key)), "")
    asked, used = _instruction(row)
    messages = _history(row) + asked + _turns(row.get(answer), "assistant")
    return _without(row, *used, answer, "history") | {"messages": messages}


def from_completion(row: Json) -> Json:
    return _without(row, "prompt") | {"messages": _turns(row["prompt"], "user")}


def from_preference(row: Json) -> tuple[Json, list[Any]]:
    """The request that ends in the chosen answer, and the rejected answer's messages."""
    if "messages" in fields(row.get("input")):  # OpenAI's form holds a whole request.
        row = _without(row, "input") | fields(row["input"])
    chosen = _turns(first(row, *CHOSEN), "assistant")
    rejected = _turns(first(row, *_REJECTED), "assistant")
    key = next(filter(row.get, _PROMPTS), "")
    prompt, used = _turns(row.get(key), "user"), [key]
    if key == "instruction":
        prompt, used = _instruction(row)
    # The answers may each repeat the prompt.
    shared = 0
    while shared < min(len(chosen), len(rejected)) - 1 and chosen[shared] == rejected[shared]:
        shared += 1
    if shared and all(turn in chosen for turn in prompt):
        prompt = []
    used += [*CHOSEN, *_REJECTED, "history"]
    return _without(row, *used) | {"messages": _history(row) + prompt + chosen}, rejected[shared:]


def _instruction(row: Json) -> tuple[list[Any], list[str]]:
    used = [key for key in ("instruction", *_CONTEXTS) if row.get(key)]
    return [{"role": "user", "content": "\n".join(as_text(row[key]) for key in used)}], used


def _history(row: Json) -> list[Any]:
    return [
        turn
        for pair in items(parsed(row.get("history")) or None)
        for number, said in enumerate(items(pair))
        for turn in _turns(said, "assistant" if number % 2 else "user")
    ]


def _turns(value: Any, role: str) -> list[Any]:
    turns = list(map(from_sharegpt, items(parsed(value))))
    if all(isinstance(turn, dict) and "role" in turn for turn in turns):
        return list(map(_with_content, turns))
    if isinstance(value, str) and value.startswith("\n\nHuman: "):  # Anthropic's HH-RLHF.
        said = _SPEAKER.split(value)
        return [
            {"role": who, "content": text} for who, text in zip(said[1::2], said[2::2], strict=True)
        ]
    return [{"role": role, "content": value}]


def _with_content(turn: Json) -> Json:
    return {"content": None} | fields(turn)


def _without(row: Json, *keys: str) -> Json:
    return {key: value for key, value in row.items() if key not in keys}
