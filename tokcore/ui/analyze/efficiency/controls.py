"""The use case, the volume and the constraints."""

from typing import Any

import streamlit as st

from tokcore.analysis.needs import LARGEST, SLOWEST, USE_CASES
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import bind

_WIDTH = 165


def ask_volume(options: ReportOptions, with_reply: bool) -> None:
    """The inputs that decide a cost, for a horizontal container."""
    ask_number("Requests", options, "requests", least=1, step=1000)
    if with_reply:
        ask_number("Reply, tokens", options, "reply_tokens", least=0, step=100)
    by_cost = "For all the requests together. With a budget, tokenizers are ranked by cost."
    ask_number("Budget, $", options, "budget", 0.0, 1.0, empty="No limit", about=by_cost)


def ask_needs(options: ReportOptions) -> None:
    st.segmented_control(
        "Use case",
        list(USE_CASES),
        format_func=lambda use_case: USE_CASES[use_case].capitalize(),
        required=True,
        help=help_for("use case"),
        **bind(options, "use_case"),
    )
    with st.container(horizontal=True):
        ask_volume(options, with_reply=options.use_case == "inference")
        room = "The most tokens that one request may use, including its reply."
        ask_number("Context, tokens", options, "context", 1, 1024, "No limit", room)
        ask_number("Latency, seconds", options, "latency", 0.0, 1.0, empty="No limit")
        speed = "Your model's speed. It is used for the time per request and the latency limit."
        ask_number(
            "Tokens per second", options, "tokens_per_second", SLOWEST, 10.0, "Unknown", speed
        )


def ask_number(
    label: str,
    options: ReportOptions,
    field: str,
    least: float,
    step: float,
    empty: str | None = None,
    about: str | None = None,
) -> None:
    """A whole number if `step` is an int. With `empty`, the field may be left empty."""
    kind = type(step)
    optional: dict[str, Any] = {"value": None, "placeholder": empty} if empty else {}
    st.number_input(
        label,
        min_value=least,
        max_value=kind(LARGEST),
        step=step,
        format="%d" if kind is int else "%g",
        help=about,
        width=_WIDTH,
        **optional,
        **bind(options, field),
    )
