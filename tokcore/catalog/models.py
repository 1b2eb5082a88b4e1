"""The resolver: from a model's name to its tokenizer, provider, price and window."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from tokcore.catalog.families import FAMILIES, Family, family_named, family_of_model
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.price_list import Row, price_list
from tokcore.catalog.price_lookup import is_for_text, key_of
from tokcore.catalog.prices import Price, price_of_model

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider


@dataclass(frozen=True)
class Model:
    name: str
    """As it was given. `load` takes it, if there is a family."""
    family: Family | None
    """None where its tokenizer is not known."""
    price: Price
    """`price.provider` and `price.model` are ids in `genai-prices`, or None if it is not listed."""

    @property
    def window(self) -> int | None:
        return self.price.window

    def listing(self) -> tuple[Provider, ModelInfo] | None:
        """Its entry in `genai-prices`, to price billed usage at any date. The import is slow.

        `calc_price` cannot replace this: some listed ids do not match their own entry.
        """
        from genai_prices.data import providers

        by_id = {provider.id: provider for provider in providers}
        if not (host := by_id.get(self.price.provider or "")):
            return None
        sellers = [host, *(by_id[name] for name in host.fallback_model_providers or ())]
        models = (model for seller in sellers for model in seller.models)
        return host, next(model for model in models if model.id == self.price.model)


def resolve_model(name: str, url: str | None = None) -> Model:
    """What is known of a dated, fine-tuned or hosted name. It never raises and never downloads.

    `url` is the request's address, which says whose price applies.
    """
    # As a model, "mistral" is Ollama's Mistral 7B, which predates the family of that name.
    named = None if name.strip().lower() == "mistral" else family_named(name)
    return Model(name, family_of_model(name) or named, price_of_model(name, url))


@cache
def model_ids() -> dict[str, Family]:
    """Listed models' plain ids, such as `gemini-2.5-flash`, in the order of their families."""
    ids = {parse_model_name(key_of(row)).id: family for row, family in known_models()}
    order = list(FAMILIES.values())
    return {
        name: family
        for name, family in sorted(ids.items(), key=lambda each: (order.index(each[1]), each[0]))
        if family_of_model(name) is family and not family_named(name)
    }


def known_models() -> Iterator[tuple[Row, Family]]:
    """Those whose tokenizer is known, each at the provider of its family's default model."""
    for row in text_generators():
        family = family_of_model(key_of(row))
        if family and str(family.default).startswith(f"{row['provider']}/"):
            yield row, family


def text_generators() -> Iterator[Row]:
    """The listed models that write text, have both prices and are not deprecated."""
    for provider in price_list()["providers"].values():
        for row in provider["rows"]:
            if row["current"] and row["input_rates"] and row["output_rates"] and is_for_text(row):
                yield row
