"""Which models a tokenizer serves, with their context windows and prices in US dollars."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from tokcore.catalog.names import names_a_model, title
from tokcore.catalog.price_list import price_list
from tokcore.errors import TokcoreError
from tokcore.report import Frozen

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tokcore.tokenizer import Tokenizer

OWN_PRICE = "your own price"

# Tokenizer: the ids of the text models that use it, and the one assumed until the user picks.
_FAMILIES = {
    "o200k_base": (
        r"^(openai/)?(chatgpt-4o|gpt-4o|gpt-4\.[15]|gpt-5|gpt-oss|o[134]\b)",
        "openai/gpt-4o",
    ),
    "cl100k_base": (
        r"^(openai/)?(gpt-4($|-)|gpt-3\.5|text-embedding-(3|ada)|(davinci|babbage)-002)",
        "openai/gpt-4-turbo",
    ),
    "p50k_base": (r"^text-davinci-00[23]$", None),
    "r50k_base": (r"^(ada|babbage|curie|davinci)$", None),
    "llama3": (r"(^|meta[-./]|meta-llama/)llama-?v?3", "aws/meta.llama3-3-70b-instruct-v1:0"),
    "llama4": (
        r"(^|meta[-./]|meta-llama/|databricks-)llama-?4",
        "aws/meta.llama4-maverick-17b-instruct-v1:0",
    ),
}
_NOT_FOR_TEXT = re.compile("audio|realtime|transcribe|tts|image|guard|search|:free|:batch|ft-$")
# transformers writes 1e30 where a model has no stated limit.
_LONGEST_WINDOW = 10**8

Dollars = Annotated[float, Field(ge=0, le=1e12, allow_inf_nan=False)]
Rates = tuple[tuple[int, float], ...]


class ModelChoice(Frozen):
    """What a user chose for one tokenizer. Whatever is left out takes its default."""

    model: str | None = None
    """`provider/model`, or a model's id alone."""
    input_price: Dollars | None = None
    """The user's own price for a million input tokens."""
    output_price: Dollars | None = None
    """The user's own price for a million output tokens."""
    window: Annotated[int, Field(gt=0, le=_LONGEST_WINDOW)] | None = None

    @property
    def has_price(self) -> bool:
        return self.input_price is not None or self.output_price is not None

    @property
    def has_both_prices(self) -> bool:
        """Then no default model is assumed. One price alone leaves the model's other one."""
        return self.input_price is not None and self.output_price is not None


class Price(Frozen):
    """One provider's terms for one model. What is not known is None, never zero."""

    provider: str | None = None
    provider_name: str | None = None
    model: str | None = None
    window: int | None = None
    """The context window, in tokens."""
    current: bool = True
    """False if it is deprecated, or if the list took its price from another provider."""
    input_rates: Rates = ()
    """Dollars a million tokens, each for requests with more input tokens than its threshold."""
    output_rates: Rates = ()
    per_request: float = 0.0
    source: str | None = None
    """Where the price comes from, with its date."""
    own_input_price: bool = False
    """Whether the user gave the input price."""

    @property
    def key(self) -> str | None:
        """What `ModelChoice.model` takes."""
        return f"{self.provider}/{self.model}" if self.model else None

    @property
    def label(self) -> str:
        if self.model:
            return f"{self.model} ({self.provider_name})"
        return self.source or "no priced model"

    @property
    def input_price(self) -> float | None:
        """Dollars a million input tokens, in a short request."""
        return self.input_rates[0][1] if self.input_rates else None

    @property
    def output_price(self) -> float | None:
        return self.output_rates[0][1] if self.output_rates else None

    def cost(self, input_tokens: ArrayLike = 0, output_tokens: ArrayLike = 0) -> float | None:
        """Dollars for one request or, given arrays, for all of them; None if a rate is unknown."""
        import numpy as np

        inputs, outputs = np.broadcast_arrays(input_tokens, output_tokens)
        if not self.input_rates and not self.output_rates:
            return None
        total = self.per_request * inputs.size
        for tokens, rates in (inputs, self.input_rates), (outputs, self.output_rates):
            if tokens.any():
                if not rates:
                    return None
                thresholds, dollars = np.array(rates).T
                tier = np.searchsorted(thresholds[1:], inputs)
                total += float(np.sum(tokens * dollars[tier])) / 1e6
        return total


def offers(tokenizer: Tokenizer) -> tuple[Price, ...]:
    """Every listed model known to use this tokenizer, its default first."""
    return _offers(_public_name(tokenizer), price_list()["day"])


def all_offers() -> tuple[Price, ...]:
    """Every listed model with an input price, for a tokenizer whose models we cannot know."""
    return _offers(None, price_list()["day"])


def price_for(tokenizer: Tokenizer, choice: ModelChoice | None = None) -> Price:
    """The chosen or default model's terms, with the user's own figures laid over them."""
    choice = choice or ModelChoice()
    price = _chosen(tokenizer, choice.model) if choice.model else _default(tokenizer)
    changes: dict[str, object] = {"window": choice.window or price.window or _stated(tokenizer)}
    if choice.has_price:
        if choice.has_both_prices and not choice.model:
            price = Price()
        changes["own_input_price"] = choice.input_price is not None
        changes["source"] = _own_source(choice, price)
        for field, own in ("input", choice.input_price), ("output", choice.output_price):
            if own is not None:
                changes[f"{field}_rates"] = ((0, own),)
    return price.model_copy(update=changes)


def prices_for(
    tokenizers: Sequence[Tokenizer], choices: Mapping[str, ModelChoice | str] | None = None
) -> list[Price]:
    """One price for each tokenizer. `choices` is keyed by name; a string names a model."""
    chosen = {
        name: ModelChoice(model=choice) if isinstance(choice, str) else choice
        for name, choice in (choices or {}).items()
    }
    names = [tokenizer.name for tokenizer in tokenizers]
    if strays := [name for name in chosen if name not in names]:
        raise TokcoreError(
            f"A model or price is given for {strays[0]!r}, but the tokenizers are "
            f"{', '.join(names)}."
        )
    return [price_for(tokenizer, chosen.get(tokenizer.name)) for tokenizer in tokenizers]


def find_offer(listed: Sequence[Price], model: str) -> Price | None:
    """The offer that `provider/model` names, else the first with that model id."""
    wanted = model.strip().lower()
    by_key = (price for price in listed if str(price.key).lower() == wanted)
    by_model = (price for price in listed if str(price.model).lower() == wanted)
    return next(by_key, None) or next(by_model, None)


def format_money(dollars: float | None) -> str:
    """Cents from a dollar up, and three significant digits below it."""
    import numpy as np

    if dollars is None:
        return "unknown"
    if dollars >= 1 or dollars == round(dollars, 2):
        return f"${dollars:,.2f}"
    digits = np.format_float_positional(dollars, precision=3, fractional=False, trim="-")
    return f"${float(digits):.2f}" if len(digits) < 4 else f"${digits}"


def _own_source(choice: ModelChoice, listed: Price) -> str:
    if choice.output_price is None and listed.output_rates:
        return f"{OWN_PRICE} for input, and {listed.source} for output"
    if choice.input_price is None and listed.input_rates:
        return f"{OWN_PRICE} for output, and {listed.source} for input"
    return OWN_PRICE


def _public_name(tokenizer: Tokenizer) -> str:
    # A name alone proves nothing: an upload or an edited tokenizer can be called anything.
    origin = tokenizer.source.origin
    return origin.name.lower() if origin else ""


@lru_cache(maxsize=64)
def _offers(name: str | None, day: str) -> tuple[Price, ...]:
    if name == "":
        return ()
    pattern, default = _FAMILIES.get(name or "", (f"^{re.escape(name)}$" if name else "", None))
    uses_tokenizer = re.compile(pattern).search
    listed = price_list()
    found = [
        Price(**row, source=listed["source"])
        for row in listed["rows"]
        if row["input_rates"]
        and uses_tokenizer(model := row["model"].lower())
        and not _NOT_FOR_TEXT.search(model)
    ]
    home = (default or "openai").partition("/")[0]
    return tuple(sorted(found, key=lambda p: (p.key != default, p.provider != home, not p.current)))


def _default(tokenizer: Tokenizer) -> Price:
    listed, name = offers(tokenizer), _public_name(tokenizer)
    asked = re.sub(r" \(\d+\)$", "", tokenizer.name)
    if named := find_offer(listed, asked):
        return named
    if names_a_model(asked):
        return Price()
    retired = name in _FAMILIES and _FAMILIES[name][1] is None
    return listed[0] if listed and not retired else Price()


def _chosen(tokenizer: Tokenizer, model: str) -> Price:
    from difflib import get_close_matches

    listed = offers(tokenizer) or all_offers()
    if price := find_offer(listed, model):
        return price
    keys = [str(price.key) for price in listed]
    close = get_close_matches(model, keys, cutoff=0.3) or keys[:3]
    raise TokcoreError(
        f"No listed model {model!r} is known to use {title(tokenizer.name)}. "
        f"Try {', '.join(close)}, or give your own price."
    )


def _stated(tokenizer: Tokenizer) -> int | None:
    length = tokenizer.config.get("model_max_length")
    return (
        int(length) if isinstance(length, int | float) and 0 < length <= _LONGEST_WINDOW else None
    )
