"""A report on a page, and its downloads."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import assert_never

import streamlit as st

from tokcore.render import charts
from tokcore.render.cells import UNKNOWN, cell_text, visible, visible_lines
from tokcore.render.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Facts,
    Heading,
    Paragraph,
    Table,
    Verbatim,
)
from tokcore.render.media.csv import to_csv
from tokcore.render.media.html import block_html, to_html
from tokcore.render.media.markdown import escape, to_markdown
from tokcore.report import Report
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.messages import notice

LONGEST_PLAIN_TABLE = 25
"""A longer table scrolls, sorts and can be searched."""

_FORMATS: dict[str, tuple[str, str, Callable[[Report], str | bytes]]] = {
    "HTML": ("html", "text/html", lambda report: to_html(report.document())),
    "Markdown": ("md", "text/markdown", lambda report: to_markdown(report.document())),
    "JSON": ("json", "application/json", lambda report: report.to_json()),
}

LazyReport = Report | Callable[[], Report]


@dataclass
class _Drawn:
    """What the present run has put on the page."""

    tables: int = 0
    reports: dict[str, tuple[LazyReport, str]] = field(default_factory=dict)


def show(blocks: Iterable[Block], key: str = "") -> None:
    """Draw blocks. `key` is needed only where a page draws the very same chart twice."""
    for position, block in enumerate(blocks):
        match block:
            case Heading(text):
                st.subheader(escape(text), anchor=False)
            case Paragraph(text, tone):
                notice(visible(text), "caption" if tone == "note" else tone)
            case Bullets(items):
                st.markdown("\n".join(f"- {escape(item)}" for item in items))
            case Table(_, rows) if len(rows) > LONGEST_PLAIN_TABLE:
                _long_table(block)
            case Table() | Facts():
                st.html(block_html(block))
            case Verbatim(text):
                st.code("\n".join(visible_lines(text)), language=None, wrap_lines=True)
            case Chart(title, draw):
                if title:
                    st.markdown(f"**{escape(title)}**")
                st.plotly_chart(
                    draw(),
                    config=charts.CONFIG,
                    alt=visible(title) or None,
                    key=f"{key}-chart-{position}" if key else None,
                )
            case _:
                assert_never(block)


def downloads(report: LazyReport, name: str, key: str = "report") -> None:
    """A row of buttons for a report, or for a function that makes it without Streamlit."""
    _drawn().reports[key] = report, name
    with st.container(horizontal=True):
        for kind in _FORMATS:
            report_download(kind, report, name, kind, key=f"{key}-{kind}")


def start_run() -> None:
    drawn = _drawn()
    drawn.tables, drawn.reports = 0, {}


def page_report() -> tuple[LazyReport, str] | None:
    """The first report that the page has offered for download, and its name."""
    return next(iter(_drawn().reports.values()), None)


def report_download(label: str, report: LazyReport, name: str, kind: str, key: str) -> None:
    suffix, mime, write = _FORMATS[kind]

    def content() -> str | bytes:
        return write(report if isinstance(report, Report) else report())

    download(label, content, f"{name}.{suffix}", mime, key=key)


def csv_download(
    label: str, columns: Sequence[str], rows: Callable[[], Iterable[Sequence[Cell]]], name: str
) -> None:
    download(label, lambda: to_csv(columns, rows()), f"{name}.csv", "text/csv")


def download(
    label: str, content: Callable[[], str | bytes], name: str, mime: str, key: str | None = None
) -> None:
    """A button whose file is made on the click, outside the page's run."""
    st.download_button(
        escape(label),
        content,
        file_name=re.sub(r"[^\w.]+", "-", name).strip("-.")[-120:],
        mime=mime,
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def _drawn() -> _Drawn:
    return per_visitor("drawn", _Drawn)


def _long_table(table: Table) -> None:
    import pyarrow as pa

    columns, config = {}, {}
    for index, cells in enumerate(zip(*table.rows, strict=True)):
        # Keyed by position: two columns may have one name.
        name, title = str(index), visible(table.columns[index])
        if any(isinstance(cell, str | bool) for cell in cells):
            columns[name] = pa.array([cell_text(cell) for cell in cells])
            config[name] = st.column_config.TextColumn(title)
        else:
            columns[name] = pa.array(cells)
            config[name] = st.column_config.NumberColumn(title, format="localized")
    st.dataframe(pa.table(columns), column_config=config, hide_index=True, placeholder=UNKNOWN)
    # The grid's own CSV is hidden, since it would let a spreadsheet run a token as a formula.
    _drawn().tables += 1
    key = f"table-csv-{_drawn().tables}"
    download("CSV", lambda: to_csv(table.columns, table.rows), "table.csv", "text/csv", key)
