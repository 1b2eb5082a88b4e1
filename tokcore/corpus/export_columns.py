"""The columns of the export. Those that depend on the price or window are filled in last."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tokcore.catalog.prices import Price
from tokcore.chat.framing import framing_of
from tokcore.corpus.chats import reply_tokens
from tokcore.corpus.job import ShardCount
from tokcore.corpus.logs.charges import Charge
from tokcore.documents.shard import NO_LABEL, Shard
from tokcore.tokenizer import TokenCounter

Columns = dict[str, list[Any]]

ASSUMED = "assumed model"
"""The `cost_basis` of a record that names no model, and is priced on the first tokenizer's."""


class Terms(NamedTuple):
    price: Price
    """The first tokenizer's."""
    window: int | None
    """One that replaces each model's own."""


def column_types(
    tokenizers: Sequence[TokenCounter], grouped: bool, is_draft: bool
) -> dict[str, str]:
    """Each column's name and Arrow type."""
    types = {"file": "string", "record": "int64", "id": "string"}
    types |= {"group": "string"} if grouped else {}
    types |= {"characters": "int64"} | {f"tokens_{each.name}": "int64" for each in tokenizers}
    types |= {"model": "string", "cost": "float64", "cost_basis": "string"}
    if is_draft:
        return types | dict.fromkeys(("reply", "in_window", "window"), "int64")
    return types | {"overflow": "bool"}


def counted_columns(
    shard: Shard, count: ShardCount, charges: Sequence[Charge], tokenizers: Sequence[TokenCounter]
) -> Columns:
    rows, first = count.rows.tolist(), tokenizers[0]
    columns: Columns = {
        "file": [shard.readings[row].name for row in rows],
        "record": [shard.numbers[row] for row in rows],
        "id": [shard.ids[row] for row in rows],
        "group": [shard.groups[row] for row in rows] if shard.groups else [],
        "characters": count.characters.tolist(),
        "cost_basis": [ASSUMED] * len(rows),
        "reply": [0] * len(rows),
        "in_window": (count.tokens[0] + first.framing_length).tolist(),
    }
    columns |= {name: [None] * len(rows) for name in ("model", "cost", "window")}
    for tokenizer, tokens in zip(tokenizers, count.tokens, strict=True):
        columns[f"tokens_{tokenizer.name}"] = tokens.tolist()
    for place, framed in count.framed[0].items():
        columns["reply"][place] = reply_tokens(framed)
        columns["in_window"][place] -= first.framing_length if framing_of(first) else 0
    for place, charge in enumerate(charges):
        model = charge.model
        if model.name != NO_LABEL and (model.price.model or place in count.framed[0]):
            columns["model"][place], columns["window"][place] = model.name, model.window
            columns["cost"][place] = _rounded(charge.cost.total) if charge.cost else None
            columns["cost_basis"][place] = charge.basis if charge.cost else None
            columns["in_window"][place] = charge.in_window
    return columns


def priced_columns(counted: Columns, first_tokenizer: str, terms: Terms) -> Columns:
    price = terms.price
    is_assumed = np.array(counted["cost_basis"], object) == ASSUMED
    replies = np.array(counted["reply"], np.int64)
    costs = price.costs(np.array(counted[f"tokens_{first_tokenizer}"]) - replies, replies)
    assumed = {
        "model": price.model,
        "cost": None if costs is None else _rounded(costs),
        "cost_basis": None if costs is None else ASSUMED,
        "window": price.window,
    }
    columns = {
        name: np.where(is_assumed, np.array(value, object), np.array(counted[name], object))
        for name, value in assumed.items()
    }
    windows = np.array(terms.window or columns["window"], float)
    excess = np.array(counted["in_window"], float) - windows
    columns["overflow"] = np.where(np.isnan(excess), np.array(None), excess > 0)
    return {name: column.tolist() for name, column in columns.items()}


def _rounded(dollars: Any) -> Any:
    """Without the noise of binary fractions."""
    return np.round(dollars, 12).tolist()
