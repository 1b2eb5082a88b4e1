"""A report on a page, and its downloads."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, assert_never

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
from tokcore.ui.shell.html_download import page_document
from tokcore.ui.shell.state import shown, visit
from tokcore.ui.widgets.messages import notice

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

LONGEST_PLAIN_TABLE = 25
"""A longer table scrolls, sorts and can be searched."""

_FORMATS: dict[str, tuple[str, str, Callable[[Report], str | bytes]]] = {
    "Markdown": ("md", "text/markdown", lambda report: to_markdown(report.document())),
    "JSON": ("json", "application/json", lambda report: report.to_json()),
}

LazyReport = Report | Callable[[], Report]


def show(blocks: Iterable[Block], key: str = "") -> None:
    """Draw blocks, and record them. `key` is needed only where a page draws one chart twice."""
    record = shown()
    for position, block in enumerate(blocks):
        record.add_blocks(block)
        with record.unrecorded():
            _draw(block, f"{key}-chart-{position}" if key else None)


def _draw(block: Block, key: str | None) -> None:
    match block:
        case Heading(text):
            heading(text)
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
            show_figure(title, draw(), key=key)
        case _:
            assert_never(block)


def heading(text: str, major: bool = False, anchor: str = "", **options: Any) -> None:
    """A recorded heading, with the options of `st.subheader`."""
    shown().add_blocks(Heading(text))
    if major:
        st.header(escape(text), anchor or False, divider="gray", **options)
    else:
        st.subheader(escape(text), anchor or False, **options)


def show_figure(title: str, figure: Figure, **options: Any) -> None:
    """A recorded chart, with the options of `st.plotly_chart`. Only the file prints its title."""
    shown().add_blocks(Chart(title, lambda: figure))
    st.plotly_chart(figure, config=charts.config(title), alt=visible(title) or None, **options)


def show_grid(columns: Mapping[str, Sequence[Cell]], **options: Any) -> None:
    """A recorded table, with the options of `st.dataframe`."""
    shown().add_blocks(lambda: [Table(list(columns), list(zip(*columns.values(), strict=True)))])
    st.dataframe(dict(columns), hide_index=True, **options)


def show_metric(label: str, value: str, delta: str | None = None, **options: Any) -> None:
    """A recorded figure, with the options of `st.metric`."""
    shown().add_blocks(Facts([(label, f"{value} ({delta})" if delta else value)]))
    st.metric(label, value, delta, width="content", **options)


def show_code(text: str, **options: Any) -> None:
    """Recorded text that can be copied unchanged, with the options of `st.code`."""
    shown().add_blocks(Verbatim(text))
    st.code(text, language=None, wrap_lines=True, **options)


def downloads(report: LazyReport, name: str, key: str = "report", subject: str = "") -> None:
    """The page as HTML, and a report, or a function that makes it without Streamlit, as text."""
    shown().file_name, shown().subject = name, subject

    def content(write: Callable[[Report], str | bytes]) -> str | bytes:
        return write(report if isinstance(report, Report) else report())

    with st.container(horizontal=True):
        page_download("HTML", key=f"{key}-HTML")
        for kind, (suffix, mime, write) in _FORMATS.items():
            download(kind, partial(content, write), f"{name}.{suffix}", mime, f"{key}-{kind}")


def page_download(label: str, key: str) -> None:
    """The file is made on the click, so it also holds what this run draws after the button."""
    record, page = shown(), visit().page
    name = record.file_name or page
    subject = name.removeprefix(page).lstrip("-") if f"{name}-".startswith(f"{page}-") else name
    subject = record.subject or subject
    title = f"{page.title()}: {subject}" if subject else page.title()
    download(label, lambda: to_html(page_document(record, title)), f"{name}.html", "text/html", key)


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
        file_name=file_name(name),
        mime=mime,
        key=key,
        on_click="ignore",
        icon=":material/download:",
    )


def file_name(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name).strip("-.")[-120:]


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
    shown().tables += 1
    key = f"table-csv-{shown().tables}"
    download("CSV", lambda: to_csv(table.columns, table.rows), "table.csv", "text/csv", key)
