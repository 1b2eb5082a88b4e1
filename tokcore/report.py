"""The base of every report."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import make_dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, TypeAdapter

from tokcore.errors import TokcoreError, refusing
from tokcore.util import tables
from tokcore.util.output import write_file
from tokcore.util.suffixes import REPORT_SUFFIXES, output_suffix

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

    from tokcore.render.document import Document

Progress = Callable[[float, str], None]
"""Called with the fraction done and what is being done. It may raise to stop the work."""


def part_of(
    progress: Progress | None, start: float, end: float, label: str = ""
) -> Progress | None:
    """The progress of one part of a longer job."""
    if progress is None:
        return None
    opening = f"{label}, " if label else ""
    return lambda done, message: progress(start + (end - start) * done, opening + message)


class _DataclassFields:
    """Lists a model's fields as a dataclass does, which is where `pd.DataFrame(rows)` looks."""

    def __get__(self, instance: object, owner: type[BaseModel]) -> Any:
        return _dataclass_fields(tuple(owner.model_fields))


@cache
def _dataclass_fields(names: tuple[str, ...]) -> Any:
    return vars(make_dataclass("Row", names, init=False, repr=False, eq=False))[
        "__dataclass_fields__"
    ]


class Frozen(BaseModel):
    """A part of a report."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    # `pd.DataFrame(rows)` names its columns only for dataclasses that are not list-like.
    __dataclass_fields__ = _DataclassFields()
    ndim: ClassVar[int] = 0


class Report(Frozen):
    """A result that every output is made from.

    Rendering is looked up by name: it sits above the features, and most callers never need it.
    """

    layout: ClassVar[str]
    """The module whose `document(report)` lays this report out."""

    main_table: ClassVar[str] = tables.SUMMARY
    """What `to_frame()` and a CSV file hold: a field's name or dotted path, such as `rows`."""

    json_indent: ClassVar[int | None] = 2

    def document(self) -> Document:
        document: Document = import_module(self.layout).document(self)
        return document

    def to_json(self) -> bytes:
        """In UTF-8, since a `str` of mixed scripts would take four times the memory."""
        return TypeAdapter(type(self)).dump_json(self, indent=self.json_indent)

    def render(self) -> str:
        """The report as terminal text."""
        return str(_medium("terminal").to_text(self.document()))

    def table_names(self) -> list[str]:
        """The names that `to_frame` takes, the main table first."""
        return list(dict.fromkeys([self.main_table, *self._tables()]))

    def to_frame(self, name: str | None = None) -> DataFrame:
        """The main table, or the one named. The last part of a dotted name is enough if unique."""
        return tables.to_frame(self._table(name))

    def to_csv(self, name: str | None = None) -> bytes:
        """The same table for a spreadsheet, which runs none of its text as a formula."""
        columns = self._table(name)
        rows = zip(*(column.values for column in columns.values()), strict=True)
        return bytes(_medium("csv").to_csv(list(columns), rows))

    def figures(self) -> dict[str, Figure]:
        """The report's Plotly figures, by title."""
        return dict(_medium("notebook").figures(self.document()))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write JSON, Markdown, HTML or the main table as CSV. JSON if the suffix names none."""
        with refusing(f"{path} cannot be written"):
            path = Path(path).expanduser()
            match output_suffix(path, REPORT_SUFFIXES):
                case ".md" | ".markdown":
                    data = _medium("markdown").to_markdown(self.document()).encode()
                case ".html" | ".htm":
                    data = _medium("html").to_html(self.document()).encode()
                case ".csv":
                    data = self.to_csv()
                case _:
                    data = self.to_json() + b"\n"
        return write_file(path, data)

    def _tables(self) -> tables.Tables:
        """Extend this to add a table that no field holds."""
        return tables.tables_of(self)

    def _table(self, name: str | None) -> tables.Columns:
        found, name = self._tables(), str(name or self.main_table)
        matches = [name] if name in found else [key for key in found if key.endswith(f".{name}")]
        if len(matches) != 1:
            choices = ", ".join(matches or self.table_names())
            raise TokcoreError(f"No table is named {name!r}; use one of {choices}.")
        return found[matches[0]]()

    def _repr_html_(self) -> str:
        return str(_medium("notebook").document_html(self.document()))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython stores this beside the HTML, and a full `repr` can take megabytes."""
        printer.text(_medium("notebook").document_text(self.document()))


def _medium(name: str) -> Any:
    return import_module(f"tokcore.render.media.{name}")
