"""The curve of token counts against vocabulary size, where a click chooses the size."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from tokcore.edit import SizeCurve
from tokcore.errors import TokcoreError
from tokcore.render.reports import size_curve
from tokcore.report import Progress
from tokcore.ui.edit.session import EditSession
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.document import show, show_figure
from tokcore.ui.widgets.messages import notice, progress


def show_curve(
    session: EditSession,
    inputs: Hashable,
    measure: Callable[[Progress], SizeCurve],
    size: int | None,
) -> None:
    def measured() -> SizeCurve | str:
        try:
            with progress("Comparing sizes") as report:
                return measure(report)
        except TokcoreError as error:
            return str(error)

    state, curve = session.state, session.remember("curve", inputs, measured)
    state.curve = None if isinstance(curve, str) else curve
    if isinstance(curve, str):
        notice(curve, "caption")
        return
    trimming = curve.kind == "trim"
    amounts = [curve.amount(point.size) for point in curve.points if point != curve.current]

    def pick(amount: int | None) -> None:
        if amount and trimming:
            state.target, state.size = "size", amount
        elif amount:
            state.count = amount

    def clicked() -> None:
        for point in st.session_state["edit-curve"].selection.points:
            pick(int(point["x"]))

    st.markdown(f"**{size_curve.TITLE}**", help=help_for("held-out text"))
    shown().add(state, "curve")
    if sentence := size_curve.in_place_of_chart(curve):
        notice(sentence, "plain")
    else:
        figure = size_curve.figure(curve, size)
        options: dict[str, Any] = {"on_select": clicked, "selection_mode": "points"}
        show_figure(size_curve.TITLE, figure, key="edit-curve", **options)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("Pick a point:", width="content")
        for amount in amounts:
            st.button(
                f"{amount:,}",
                key=f"edit-point-{amount}",
                size="small",
                on_click=pick,
                args=(amount,),
            )
    with st.expander("Show as a table"):
        show([size_curve.table(curve)])
    notice(size_curve.method(curve), "caption")
