"""The layout of a check against a model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from tokcore.catalog import title
from tokcore.render.document import Block, Document, Facts, Heading, Paragraph, Table
from tokcore.render.reports.build import FIT_COLUMNS, fit_cells

if TYPE_CHECKING:
    from tokcore.train.findings import CheckReport

_TONES: dict[str, Literal["good", "warning", "bad"]] = {
    "passed": "good",
    "warning": "warning",
    "failed": "bad",
}


def document(report: CheckReport) -> Document:
    blocks: list[Block] = [Paragraph(verdict(report), "lead")]
    blocks += [Paragraph(each.reason, _TONES[each.status]) for each in report.findings]
    facts = [("Tokens", f"{report.vocab_size:,}"), ("Largest id", f"{report.largest_id:,}")]
    if report.config_vocab_size is not None:
        facts.append(("Config's vocab_size", f"{report.config_vocab_size:,}"))
    blocks.append(Facts(facts))
    if report.trials:
        rows = [
            [trial.splitting + (" (in use)" if trial.in_use else ""), *fit_cells(trial.fit)]
            for trial in report.trials
        ]
        blocks += [Heading("The sample"), Table(["Split by", *FIT_COLUMNS], rows)]
    return Document(f"Check of {title(report.tokenizer)}", blocks)


def verdict(report: CheckReport) -> str:
    name = title(report.tokenizer)
    failed = {finding.topic for finding in report.findings if finding.status == "failed"}
    if "ids" in failed:
        return f"{name} does not fit {report.config}."
    if failed:
        return f"{name} splits text differently from how its vocabulary was built."
    warned = any(finding.status == "warning" for finding in report.findings)
    subject = (
        f"fits {report.config}" if report.config else "splits the sample as its vocabulary expects"
    )
    return f"{name} {subject}{', with a warning' if warned else ''}."
