"""The efficiency report's sections on cost and on what to use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokcore.algorithms.language_model import BYTES_A_NUMBER
from tokcore.analysis.needs import USE_CASES
from tokcore.analysis.phrases import rule_names
from tokcore.analysis.report import (
    AnalysisReport,
    Candidate,
    ConstraintCheck,
    CostRow,
    CustomTokenizer,
)
from tokcore.catalog import title
from tokcore.catalog.prices import format_money
from tokcore.render.document import Block, Bullets, Cell, Chart, Paragraph, Table
from tokcore.render.reports import analysis_figures as figures
from tokcore.util.wording import counted, listed, rough_percent


def cost_blocks(report: AnalysisReport) -> Iterator[Block]:
    needs, rows = report.needs, report.cost.rows
    lossy = [" (lossy)" * count.lossy for count in report.counts]
    replies = f", each with a reply of {counted(needs.reply, 'token')}" if needs.reply else ""
    yield Paragraph(f"Costs are for {counted(needs.requests, 'request')} of this text{replies}.")
    if sum(bool(row.total_cost) and not mark for row, mark in zip(rows, lossy, strict=True)) > 1:
        yield Chart(f"Cost for {USE_CASES[needs.use_case]}", lambda: figures.cost_bars(report))
    money = _money_columns(report)
    yield Table(
        ["Tokenizer and model", *money],
        [
            [
                f"{row.title}: " * (row.title != row.price.model) + row.price.label + mark,
                *(format_money(each[n]) for each in money.values()),
            ]
            for n, (row, mark) in enumerate(zip(rows, lossy, strict=True))
        ],
    )
    columns = ["Tokenizer", "Share of 128K", "Share of model's window"]
    columns += ["Relative generation cost", "Relative speed"]
    yield Table(
        columns + ["Time"] * bool(needs.tokens_per_second),
        [[row.title + mark, *_room_and_time(row)] for row, mark in zip(rows, lossy, strict=True)],
    )
    notes = ["1.00× is the tokenizer with the fewest tokens."]
    if needs.tokens_per_second:
        notes.append(f"Time is for one request at {needs.tokens_per_second:,g} tokens per second.")
    else:
        notes.append("To see the time per request, enter your model's tokens per second.")
    if needs.reply:
        notes.append("The reply is assumed to have the same length with every tokenizer.")
    if needs.use_case == "training":
        notes.append("There are no listed prices for training, so enter your own input price.")
    if report.cost.sources:
        notes.append(f"Prices are in US dollars, from {listed(report.cost.sources)}.")
    yield Paragraph(" ".join(notes), "note")


def recommendation_blocks(report: AnalysisReport) -> Iterator[Block]:
    advice = report.recommendation
    if not report.profile.characters:
        yield Paragraph(advice.summary)
        return
    yield Paragraph(advice.summary, "good" if advice.tokenizer else "warning")
    if advice.caveats:
        yield Bullets(advice.caveats)
    names = list(dict.fromkeys(c.constraint for each in advice.candidates for c in each.checks))
    if names:
        yield Table(
            ["Tokenizer", "Fits", *(name.capitalize() for name in names)],
            [_verdicts(candidate, names) for candidate in advice.candidates],
        )
    if advice.tips:
        yield Paragraph(" ".join(advice.tips))


def custom_blocks(custom: CustomTokenizer) -> Iterator[Block]:
    yield Paragraph(custom.summary)
    best = custom.best
    if best is None:
        return
    if len({trial.size for trial in custom.trials if trial.rules == best.rules}) > 1:
        yield Chart("Held-out tokens by vocabulary size", lambda: figures.size_curve(custom))
    against = f"Against {title(custom.baseline or 'the others')}"
    yield Table(
        ["Vocabulary size", "Held-out tokens", against, "Embedding parameters", "MB"],
        [
            [
                trial.size,
                trial.tokens,
                f"{trial.tokens / custom.baseline_tokens - 1:+.1%}"
                if custom.baseline_tokens
                else None,
                trial.embedding_parameters,
                trial.embedding_parameters * BYTES_A_NUMBER / 1e6,
            ]
            for trial in custom.trials
            if trial.rules == best.rules
        ],
    )
    yield Paragraph(
        f"Byte-level BPE ({rule_names(*best.rules)}), trained on "
        f"{custom.training_characters:,} characters and measured on the other "
        f"{custom.held_out_characters:,}. The sizes end when the text has no more pairs to merge. "
        "MB is the size of the embedding table at 16 bits.",
        "note",
    )


def _money_columns(report: AnalysisReport) -> dict[str, list[float | None]]:
    """A total is shown only next to the parts that add up to it."""
    needs, rows = report.needs, report.cost.rows
    inputs, totals = [row.input_cost for row in rows], [row.total_cost for row in rows]
    if needs.reply:
        replies = [
            None if total is None or text is None else total - text
            for text, total in zip(inputs, totals, strict=True)
        ]
        money, ranked = {"Input": inputs, "Replies": replies, "Total": totals}, "Total"
    else:
        money = {"As input": inputs, "As output": [row.output_cost for row in rows]}
        ranked = "Output" if needs.use_case == "generation" else "Input"
        if needs.use_case == "training":
            money["Training"], ranked = totals, "Training"
    if any(row.english_cost for row in rows):
        estimated = any(each.estimated for count in report.counts for each in count.premiums)
        name = f"{ranked} if in English" + " (estimate)" * estimated
        money[name] = [row.english_cost for row in rows]
    return money


def _room_and_time(row: CostRow) -> list[Cell]:
    own = row.share_of_window
    return [
        rough_percent(row.share_of_128k),
        None if own is None else f"{rough_percent(own)} of {row.price.window:,}",
        "n/a" if row.relative_cost is None else f"{row.relative_cost:.2f}×",
        "n/a" if row.relative_speed is None else f"{row.relative_speed:.2f}×",
        *([] if row.seconds is None else [_seconds(row.seconds)]),
    ]


def _verdicts(candidate: Candidate, constraints: Sequence[str]) -> list[Cell]:
    checks = {str(check.constraint): _verdict(check) for check in candidate.checks}
    fits = "ruled out" if candidate.ruled_out else "yes" if candidate.fits else "no"
    return [candidate.title, fits, *(checks.get(name) for name in constraints)]


def _verdict(check: ConstraintCheck) -> str:
    if check.value is None:
        return "unknown"
    units = {"budget": format_money, "latency": _seconds}
    show = units.get(check.constraint, "{:,.0f}".format)
    return f"{check.status}: {show(check.value)} of {show(check.limit)}"


def _seconds(seconds: float) -> str:
    return f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds:.3g} s"
