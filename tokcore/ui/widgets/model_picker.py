"""Choosing each tokenizer's provider and model, or one's own price."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from tokcore.catalog import title
from tokcore.catalog.prices import ModelChoice, Price, all_offers, format_money, offers, price_for
from tokcore.tokenizer import TokenCounter
from tokcore.ui.shell.state import show_in_widget
from tokcore.ui.widgets.messages import plain

Choices = dict[str, ModelChoice]

_OWN_FIGURES: dict[str, tuple[str, dict[str, Any]]] = {
    "input_price": ("Input, $ per million", {"min_value": 0.0, "max_value": 1e6, "format": "%g"}),
    "output_price": ("Output, $ per million", {"min_value": 0.0, "max_value": 1e6, "format": "%g"}),
    "window": ("Window, tokens", {"min_value": 1, "max_value": 10**8, "step": 1024}),
}


def pick_models(
    tokenizers: Sequence[TokenCounter],
    choices: Mapping[str, ModelChoice],
    key: str,
    keep: Callable[[Choices], object] | None = None,
) -> Choices:
    """The choices for these tokenizers. `keep` gets a change before the page runs again."""
    edited_key = f"{key}.models"
    current: Mapping[str, ModelChoice] = st.session_state.pop(edited_key, choices)
    chosen = {each.name: current[each.name] for each in tokenizers if each.name in current}

    def change(name: str, field: str, widget: str) -> None:
        before: Choices = st.session_state.get(edited_key, chosen)
        choice = before.get(name, ModelChoice())
        after = before | {name: choice.model_copy(update={field: st.session_state[widget]})}
        st.session_state[edited_key] = after
        if keep:
            keep(after)

    def bind(name: str, field: str, value: object) -> dict[str, Any]:
        widget = f"{key}.{field}.{name}"
        return show_in_widget(widget, value) | {"on_change": partial(change, name, field, widget)}

    box = st.expander(
        "Models and prices", icon=":material/payments:", key=f"{key}-models", on_change="rerun"
    )
    if not box.open:
        return chosen
    with box:
        st.caption("Many models share a tokenizer. Choose one, or enter your own prices.")
        for tokenizer in tokenizers:
            choice = chosen.get(tokenizer.name, ModelChoice())
            _draw_row(tokenizer, choice, partial(bind, tokenizer.name))
    return chosen


def _draw_row(
    tokenizer: TokenCounter, choice: ModelChoice, bind: Callable[[str, object], dict[str, Any]]
) -> None:
    # Any model may be chosen for an upload, since its models are unknown.
    listed = offers(tokenizer) or (() if tokenizer.source.origin else all_offers())
    labels = {str(price.key): _label(price) for price in listed}
    if choice.model and choice.model not in labels:
        labels[choice.model] = f"{choice.model} (not listed)"
    default = price_for(tokenizer).key
    model, *figures = st.columns([3, 1, 1, 1], vertical_alignment="bottom")
    model.selectbox(
        f"Model for {plain(title(tokenizer.name))}",
        list(labels),
        index=None,
        format_func=labels.__getitem__,
        placeholder="Choose a model" if labels else "No listed model: give your own price",
        disabled=not labels,
        **bind("model", choice.model or (None if choice.has_both_prices else default)),
    )
    for column, (field, (label, limits)) in zip(figures, _OWN_FIGURES.items(), strict=True):
        column.number_input(
            label,
            value=None,
            placeholder="Your own",
            **limits,
            **bind(field, getattr(choice, field)),
        )


def _label(price: Price) -> str:
    rates = f"{format_money(price.input_price)} in"
    if price.output_price is not None:
        rates += f", {format_money(price.output_price)} out"
    return f"{price.provider_name}: {price.model} ({rates})"
