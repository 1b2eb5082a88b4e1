"""The use case, the volume and the constraints."""

from typing import Any

import streamlit as st

from tokcore.analysis.needs import LARGEST, SLOWEST, USE_CASES
from tokcore.ui.analysis.state import ReportOptions
from tokcore.ui.glossary import help_for
from tokcore.ui.state import bind

_WHOLE: dict[str, Any] = {"min_value": 1, "max_value": LARGEST, "width": 165}
_REAL: dict[str, Any] = _WHOLE | {"min_value": 0.0, "max_value": float(LARGEST), "format": "%.10g"}
_OPTIONAL: dict[str, Any] = {"value": None, "placeholder": "No limit"}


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
        st.number_input("Requests", step=1000, **_WHOLE, **bind(options, "requests"))
        if options.use_case == "inference":
            replies = _WHOLE | {"min_value": 0}
            st.number_input("Reply, tokens", step=100, **replies, **bind(options, "reply_tokens"))
        st.number_input(
            "Budget, $",
            step=1.0,
            help="For all the requests. With a budget, the ranking is by money.",
            **_REAL | _OPTIONAL,
            **bind(options, "budget"),
        )
        st.number_input(
            "Context, tokens", step=1024, **_WHOLE | _OPTIONAL, **bind(options, "context")
        )
        st.number_input(
            "Latency, seconds", step=1.0, **_REAL | _OPTIONAL, **bind(options, "latency")
        )
        st.number_input(
            "Tokens per second",
            step=10.0,
            help="How fast your model gets through tokens. Time and latency need it.",
            **_REAL | _OPTIONAL | {"min_value": SLOWEST, "placeholder": "Unknown"},
            **bind(options, "tokens_per_second"),
        )
