"""Models and prices as they are typed on a command line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tokcore.catalog.prices import ModelChoice, price_with
from tokcore.errors import TokcoreError

if TYPE_CHECKING:
    from tokcore.tokenizer import TokenCounter


def parse_choices(
    tokenizers: Sequence[TokenCounter], models: Sequence[str] = (), prices: Sequence[str] = ()
) -> dict[str, ModelChoice]:
    """Read `[TOKENIZER=][PROVIDER/]MODEL` and `[TOKENIZER=]INPUT[/OUTPUT]`.

    Without TOKENIZER, a model applies to the tokenizer that it uses, and a price to all.
    """
    fields: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for typed in models:
        name, _, model = typed.rpartition("=")
        for owner in [name] if name else _users_of(model, tokenizers):
            fields[owner]["model"] = model
    for typed in prices:
        name, _, price = typed.rpartition("=")
        for owner in [name] if name else [tokenizer.name for tokenizer in tokenizers]:
            fields[owner] |= _own_price(price).model_dump(exclude_none=True)
    return {name: ModelChoice(**chosen) for name, chosen in fields.items()}


def _users_of(model: str, tokenizers: Sequence[TokenCounter]) -> list[str]:
    names = [tokenizer.name for tokenizer in tokenizers if price_with(tokenizer, model)]
    if not names and len(tokenizers) > 1:
        raise TokcoreError(
            f"No listed model {model!r} is known to use one of these tokenizers. "
            f"Say which it belongs to, as in {tokenizers[0].name}={model}."
        )
    return names or [tokenizer.name for tokenizer in tokenizers]


def _own_price(typed: str) -> ModelChoice:
    for_input, _, for_output = typed.replace("$", "").partition("/")
    try:
        return ModelChoice(
            input_price=float(for_input), output_price=float(for_output) if for_output else None
        )
    except ValueError:
        raise TokcoreError(
            f"{typed!r} is not a price: give dollars per million tokens, "
            "as INPUT or INPUT/OUTPUT, such as 2.5/10."
        ) from None
