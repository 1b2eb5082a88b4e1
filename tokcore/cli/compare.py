"""`tokcore compare`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcore.cli.common import (
    SOURCE_HELP,
    EncodingOption,
    JsonOption,
    OutputOption,
    emit,
    warn,
)
from tokcore.cli.outputs import Output
from tokcore.errors import TokcoreError
from tokcore.util.suffixes import ID_MAP_SUFFIXES

if TYPE_CHECKING:
    from tokcore.compare.comparison import Comparison
    from tokcore.compare.report import ComparisonReport


class FailOn(StrEnum):
    BROKEN = "broken"
    CHANGED = "changed"


class AllowedStage(StrEnum):
    NORMALIZER = "normalizer"
    PRE_TOKENIZER = "pre_tokenizer"
    MODEL = "model"
    POST_PROCESSOR = "post_processor"
    DECODER = "decoder"
    TRUNCATION = "truncation"
    PADDING = "padding"
    CHAT_TEMPLATE = "chat_template"


def command(
    base: Annotated[str | None, typer.Argument(metavar="BASE", help=SOURCE_HELP)] = None,
    other: Annotated[
        str | None, typer.Argument(metavar="OTHER", help="The tokenizer that may replace it.")
    ] = None,
    tokenizers: Annotated[
        list[str] | None,
        typer.Option(
            "--tokenizer", "-t", metavar="SOURCE", help="Give it twice, instead of BASE and OTHER."
        ),
    ] = None,
    presets: Annotated[
        list[str] | None,
        typer.Option(
            "--preset", help="Another group of tokens to report on, such as script:Han. Repeatable."
        ),
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", help="A text to split with both. Repeatable.")
    ] = None,
    text_file: Annotated[
        Path | None, typer.Option(help="More texts, one per line; - for standard input.")
    ] = None,
    frequencies: Annotated[
        Path | None,
        typer.Option(help="Weight kept tokens by a corpus, or by `tokcore count` frequencies."),
    ] = None,
    examples: Annotated[
        int, typer.Option(min=0, help="How many removed and new tokens to list.")
    ] = 10,
    id_map: Annotated[
        Path | None,
        typer.Option(help="Save a map from old ids to new ids: .json or .csv."),
        Output(ID_MAP_SUFFIXES),
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(help="Exit with 1 if OTHER is broken, or if it is not identical."),
    ] = None,
    allow: Annotated[
        list[AllowedStage] | None,
        typer.Option(help="A stage that may differ under --fail-on changed. Repeatable."),
    ] = None,
    encoding: EncodingOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what changed between two tokenizers, and whether one can replace the other."""
    sources = [*filter(None, (base, other)), *(tokenizers or ())]
    if len(sources) != 2:
        raise TokcoreError("Give two tokenizers: tokcore compare BASE OTHER.")
    if allow and fail_on != FailOn.CHANGED:
        raise TokcoreError("--allow needs --fail-on changed.")
    samples = [*(texts or ()), *(_lines(text_file, encoding) if text_file else ())]
    corpus = None
    if frequencies:
        from tokcore.documents import open_corpus

        corpus = open_corpus(frequencies, encoding=encoding)
    comparison = _compared(sources)
    report = comparison.report(samples, presets or (), examples, corpus)
    if id_map:
        from tokcore.render.reports.id_map import save_id_map

        save_id_map(comparison.matching, id_map)
    emit(report, as_json, output)
    if (fail_on == FailOn.BROKEN and report.verdict.kind == "broken") or (
        fail_on == FailOn.CHANGED and report.differs_beyond(allow or ())
    ):
        warn(_failure(report, allow or []))
        raise typer.Exit(1)


def _failure(report: "ComparisonReport", allowed: list[AllowedStage]) -> str:
    """The headline may name a stage that is allowed, and so is not why the gate fails."""
    if allowed and report.verdict.kind == "same_vocabulary":
        others = [diff for diff in report.pipeline if diff.differs and diff.stage not in allowed]
        if others:
            reasons = "; ".join(f"{diff.stage} ({diff.summary})" for diff in others)
            return f"--allow does not cover what else differs: {reasons}."
    return report.verdict.headline


def _compared(sources: list[str]) -> "Comparison":
    from tokcore.catalog.loading import load, notes_to_show, with_distinct_names
    from tokcore.compare.comparison import Comparison
    from tokcore.vocabulary.subsets import release_parsed_file

    # One after the other, so that only one file is held parsed at a time.
    pair = with_distinct_names([release_parsed_file(load(source)) for source in sources])
    for tokenizer in pair:
        for note in notes_to_show(tokenizer):
            warn(f"{tokenizer.name}: {note}")
    return Comparison(*pair)


def _lines(path: Path, encoding: str | None) -> list[str]:
    from tokcore.documents import read_texts

    return read_texts(path, encoding=encoding, format="lines")
