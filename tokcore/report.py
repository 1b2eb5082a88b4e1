"""The base of every report."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import BaseModel, ConfigDict, TypeAdapter

from tokcore.errors import refusing
from tokcore.util.output import write_file
from tokcore.util.suffixes import REPORT_SUFFIXES, output_suffix

if TYPE_CHECKING:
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


class Frozen(BaseModel):
    """A part of a report."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)


class Report(Frozen):
    """A result that every output is made from.

    Rendering is looked up by name: it sits above the features, and most callers never need it.
    """

    layout: ClassVar[str]
    """The module whose `document(report)` lays this report out."""

    json_indent: ClassVar[int | None] = 2

    def document(self) -> Document:
        document: Document = import_module(self.layout).document(self)
        return document

    def to_json(self) -> bytes:
        """In UTF-8, since a `str` of mixed scripts would take four times the memory."""
        return TypeAdapter(type(self)).dump_json(self, indent=self.json_indent)

    def render(self) -> str:
        """The report as terminal text."""
        return self._draw("terminal", "to_text")

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write JSON, Markdown or one HTML file, as the suffix says; JSON if it names no format."""
        with refusing(f"{path} cannot be written"):
            match output_suffix(path, REPORT_SUFFIXES):
                case ".md" | ".markdown":
                    data = self._draw("markdown", "to_markdown").encode()
                case ".html" | ".htm":
                    data = self._draw("html", "to_html").encode()
                case _:
                    data = self.to_json() + b"\n"
        return write_file(path, data)

    def _draw(self, module: str, function: str) -> str:
        return str(
            getattr(import_module(f"tokcore.render.media.{module}"), function)(self.document())
        )
