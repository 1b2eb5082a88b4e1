"""The result of checking a tokenizer against a model."""

from typing import ClassVar, Literal

from pydantic import computed_field

from tokcore.report import Frozen, Report
from tokcore.tokenizer.chinese_splitting import Style
from tokcore.train.fit import Fit

Status = Literal["failed", "warning", "passed"]


class Finding(Frozen):
    topic: Literal["ids", "style", "sample"]
    status: Status
    reason: str


class Trial(Frozen):
    """The sample, split one way."""

    splitting: str
    in_use: bool
    fit: Fit


class CheckReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.check"
    main_table: ClassVar[str] = "findings"

    tokenizer: str
    vocab_size: int
    largest_id: int
    config: str | None
    config_vocab_size: int | None
    vocabulary_style: Style | None
    """How the vocabulary takes Chinese; None if it has none, or is of a subword model."""
    splitting_style: Style | None
    trials: tuple[Trial, ...]
    findings: tuple[Finding, ...]
    """Failures first."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return all(finding.status != "failed" for finding in self.findings)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> list[str]:
        return [finding.reason for finding in self.findings]
