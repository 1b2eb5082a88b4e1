"""What `compare_models` gives."""

from typing import ClassVar, Literal

from tokcore.analysis.needs import Needs
from tokcore.catalog.model_rows import ModelRow
from tokcore.report import Report


class ModelsReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.models"
    main_table: ClassVar[str] = "rows"

    subject: Literal["text", "request"]
    needs: Needs
    rows: list[ModelRow]
    """The cheapest first. `cost` is for all the requests."""
    notes: list[str]
    sources: list[str]
    """Where the prices come from, with their date."""
