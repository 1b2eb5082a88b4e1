"""A made-up request log. Its `usage` prices it, so the page needs no download to show a bill."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

import orjson

from tokcore.documents import Corpus, Upload

CAPTION = "An example until you upload your own: a made-up week of a bicycle shop's API requests."
_START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_CHATS_A_DAY = (7, 9, 8, 11, 12, 5, 3)
_CHARACTERS_A_TOKEN = 3.9
_GOODS = ("frame", "wheel", "saddle", "chain", "helmet", "lock", "light", "pannier", "tyre", "pump")
_KINDS = ("road", "city", "cargo", "gravel", "folding")
_QUESTIONS = (
    "Where is my order? I paid for a {} last week and have heard nothing since.",
    "Can I still return the {}? It does not fit my bicycle.",
    "Is the {} in stock, and could you send it to another address?",
)
_TOOLS = {
    "find_orders": "List a customer's recent orders, with their status and delivery dates.",
    "check_stock": "Say how many of an item are in each warehouse.",
    "start_return": "Open a return for one item of an order, and email the label.",
}


@cache
def example_log() -> Corpus:
    chance = random.Random(7)
    policies = "\n".join(
        f"- A {kind} {good} can be returned within {chance.choice((14, 30, 60))} days if it is "
        f"unused, and has a warranty of {chance.randint(2, 5)} years."
        for kind in _KINDS
        for good in _GOODS
    )
    records: list[dict[str, Any]] = []
    for day, chats in enumerate(_CHATS_A_DAY):
        for number in range(chats):
            time = _START + timedelta(days=day, seconds=170 * number + chance.randrange(60))
            records += _chat(chance, policies, time, is_sales=chance.random() < 0.4)
    lines = (orjson.dumps({"id": f"r{n}"} | record) for n, record in enumerate(records, 1))
    return Corpus((Upload("example.jsonl", b"\n".join(lines)),))


def _chat(
    chance: random.Random, policies: str, time: datetime, is_sales: bool
) -> Iterator[dict[str, Any]]:
    """The sales assistant puts the time first, which breaks its cache."""
    messages: list[dict[str, Any]] = []
    cached = 0
    for reply, following in _turns(chance):
        messages.append(following)
        time += timedelta(seconds=chance.randrange(3, 25))
        now = f"The time is {time:%Y-%m-%d %H:%M:%S}.\n" * is_sales
        system = f"{now}You help the customers of a bicycle shop. Follow these rules.\n{policies}"
        request = {
            "model": "gpt-4.1" if is_sales else "gpt-4o",
            "messages": [{"role": "system", "content": system}, *messages],
            "tools": [_tool(*each) for each in _TOOLS.items()],
        }
        usage = {
            "prompt_tokens": _tokens(request),
            "completion_tokens": _tokens(reply),
            "prompt_tokens_details": {"cached_tokens": cached},
        }
        response = {"choices": [{"message": reply}], "usage": usage}
        app = "sales" if is_sales else "support"
        yield {"time": time, "app": app, "request": request, "response": response}
        cached = 0 if is_sales else _tokens(request) // 128 * 128 - 128
        messages.append(reply)


def _turns(chance: random.Random) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each reply, with the message that it answers."""
    for turn in range(chance.choice((1, 1, 2))):
        good, tool = chance.choice(_GOODS), chance.choice(list(_TOOLS))
        function = {"name": tool, "arguments": f'{{"query": "{good}"}}'}
        call = {"id": f"c{turn}", "type": "function", "function": function}
        question = {"role": "user", "content": chance.choice(_QUESTIONS).format(good)}
        yield {"role": "assistant", "content": None, "tool_calls": [call]}, question
        rows = [
            {"item": f"{chance.choice(_KINDS)} {good}", "order": chance.randrange(10**4, 10**5)}
            for _ in range(min(int(chance.lognormvariate(3.2, 1.1)) + 1, 500))
        ]
        answer = (
            f"I found {len(rows)} entries for the {good}. The latest is order {rows[0]['order']}, "
            "which leaves our warehouse tomorrow. Is there anything else that I can do for you?"
        )
        result = {
            "role": "tool",
            "tool_call_id": call["id"],
            "content": orjson.dumps(rows).decode(),
        }
        yield {"role": "assistant", "content": answer}, result


def _tool(name: str, description: str) -> dict[str, Any]:
    query = {"type": "string", "description": "An item's name, an order number or an email"}
    parameters = {"type": "object", "properties": {"query": query}, "required": ["query"]}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _tokens(value: object) -> int:
    return round(len(orjson.dumps(value)) / _CHARACTERS_A_TOKEN)
