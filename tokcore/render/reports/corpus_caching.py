"""The layout of what prompt caching would save on a log."""

from collections.abc import Iterator

from tokcore.catalog.prices import format_money
from tokcore.corpus.logs.report import Caching, ModelCaching, PrefixBreak
from tokcore.corpus.report import CorpusReport
from tokcore.render.document import Block, Cell, Facts, Heading, Paragraph, Table
from tokcore.util.wording import counted, rough_percent


def caching(report: CorpusReport) -> Iterator[Block]:
    if not (found := report.caching):
        return
    yield Heading("Prompt caching")
    yield Paragraph(_summary(found))
    for each in found.breaks:
        quoted = each.earlier_excerpt or each.later_excerpt
        where = f" Compare {each.earlier_place} with {each.later_place}." * (not quoted)
        yield Paragraph(_advice(each) + where, "warning")
        if quoted:
            earlier = each.earlier_place, each.earlier_excerpt
            yield Facts([earlier, (each.later_place, each.later_excerpt)])
    if found.models:
        rows: list[list[Cell]] = [
            [
                *(row.model, row.input_tokens, _share(row), money_saved(row.saving)),
                *(row.least_tokens, row.step, _lifetime(row)),
            ]
            for row in found.models
        ]
        titles = [
            "Model",
            "Input tokens",
            "Reusable",
            "Saving",
            "Minimum prefix",
            "Cached in steps of",
        ]
        yield Table([*titles, "Expires after"], rows)
    notes = list(_notes(found))
    if found.cached_tokens and report.counts[0].incomplete_documents:
        notes.append("The usage also covers input whose text is not in the log.")
    yield Paragraph(" ".join(notes), "note")


def without_excerpts(report: CorpusReport) -> CorpusReport:
    """The report with no text from the prompts."""
    if not report.caching:
        return report
    blank = {"earlier_excerpt": "", "later_excerpt": ""}
    breaks = tuple(each.model_copy(update=blank) for each in report.caching.breaks)
    found = report.caching.model_copy(update={"breaks": breaks})
    return report.model_copy(update={"caching": found})


def money_saved(dollars: float | None) -> str:
    return f"-{format_money(-dollars)}" if dollars and dollars < 0 else format_money(dollars)


def _summary(found: Caching) -> str:
    if found.reusable_tokens:
        share = rough_percent(found.reusable_share)
        text = f"{share} of the input tokens repeat the start of an earlier request."
        if found.saving is None:
            text += " No cache price is listed, so the saving is unknown."
        else:
            text += f" Caching them all would save {money_saved(found.saving)} against no caching."
    else:
        earlier = "a recent" if found.timed else "an earlier"
        text = f"No request repeats enough of the start of {earlier} one to be cached."
    if found.cached_share is None:
        return text
    if not found.cached_tokens:
        return f"{text} The logged usage shows no cached tokens."
    text += f" The logged usage shows that {rough_percent(found.cached_share)} were cached"
    return text + (
        f", which saved {money_saved(found.cached_saving)}." if found.cached_saving else "."
    )


def _advice(each: PrefixBreak) -> str:
    fix = "A fixed order" if each.cause.startswith("tools") else "Moving it to the end"
    gain = f"make {counted(each.tokens, 'more token')} reusable"
    gain += f" and save {money_saved(each.saving)}" if each.saving else ""
    return (
        f"In {counted(each.requests, 'request')}, the cache is missed because of {each.cause}. "
        f"{fix} would {gain}."
    )


def _share(row: ModelCaching) -> str:
    return rough_percent(row.reusable_tokens / max(row.input_tokens, 1))


def _lifetime(row: ModelCaching) -> str:
    minutes = row.lifetime_seconds // 60
    text = counted(minutes // 60, "hour") if minutes >= 60 else counted(minutes, "minute")
    return text + " (rules assumed)" * (not row.published)


def _notes(found: Caching) -> Iterator[str]:
    yield (
        "Only requests to the same model share a cache. A saving is at the listed cache prices, "
        "less any charge for writing to the cache."
    )
    if not found.timed:
        yield "The log has no times, so the cache is assumed never to expire."
    if not found.complete:
        yield "Old prompts were dropped to limit memory, so the share is a lower bound."
