"""One row of a table of models, for a text, a request or a log."""

from collections.abc import Iterable, Mapping
from typing import Literal

from tokcore.catalog.hub_download import DeniedError
from tokcore.catalog.model_names import parse_model_name
from tokcore.catalog.models import Model
from tokcore.errors import TokcoreError, UnreachableError
from tokcore.report import Frozen
from tokcore.util.wording import listed

Accuracy = Literal["exact", "estimate", "incomplete", "unknown", "pending"]
"""An incomplete count leaves out part of the input. A pending one is still being made."""


class ModelRow(Frozen):
    """Money is in US dollars. None is unknown."""

    model: str
    provider: str | None
    tokenizer: str | None
    tokens: int | None
    accuracy: Accuracy
    input_price: float | None
    """For a million tokens, in a short request."""
    output_price: float | None
    cost: float | None
    window: int | None
    window_share: float | None
    """Of the longest request, with its reply and the tokens that the model adds."""

    @property
    def title(self) -> str:
        """Without a host's prefix and version, as in `meta.llama4-…-v1:0`."""
        return parse_model_name(self.model).id or self.model

    @property
    def ranks(self) -> bool:
        """Whether it can be called the cheapest: it is priced, counted in full, and fits."""
        counted = self.accuracy in ("exact", "estimate")
        return counted and self.cost is not None and (self.window_share or 0) <= 1


def model_row(
    model: Model,
    accuracy: Accuracy = "unknown",
    tokens: int | None = None,
    cost: float | None = None,
    in_window: int | None = None,
) -> ModelRow:
    """`in_window` is the number of tokens that the model's window must hold."""
    price = model.price
    return ModelRow(
        model=price.model or model.name,
        provider=price.provider_name,
        tokenizer=model.family.name if model.family else None,
        tokens=tokens,
        accuracy=accuracy,
        input_price=price.input_price,
        output_price=price.output_price,
        cost=cost,
        window=price.window,
        window_share=in_window / price.window if in_window is not None and price.window else None,
    )


def cheapest_first(rows: Iterable[ModelRow]) -> list[ModelRow]:
    """Then those that do not rank; last, those without a cost, by their price."""
    return sorted(rows, key=lambda r: (r.cost is None, not r.ranks, r.cost, r.input_price or 0))


def unknown_notes(models: Iterable[Model], errors: Mapping[str, TokcoreError]) -> list[str]:
    """One line for each reason why models have no count. `errors` is keyed by family name."""
    unpublished, offline, denied, refused = [], [], [], dict[str, list[str]]()
    for model in models:
        if model.family is None:
            unpublished.append(model.price.model or model.name)
        elif isinstance(error := errors.get(model.family.name), UnreachableError):
            offline.append(model.family.title)
        elif isinstance(error, DeniedError):
            denied.append(model.family.title)
        elif error:
            refused.setdefault(str(error), []).append(model.family.title)
    notes = [f"No count for {_named(titles)}. {reason}" for reason, titles in refused.items()]
    if offline:
        notes.append(f"Could not download {_named(offline)}. Run tokcore fetch while online.")
    if denied:
        notes.append(
            f"Could not download {_named(denied)}: not found on the Hub, or behind a login there."
        )
    if unpublished:
        notes.append(f"No tokenizer is known for {listed(unpublished, 4)}, so there is no count.")
    return notes


def _named(titles: Iterable[str]) -> str:
    return listed(dict.fromkeys(titles))
