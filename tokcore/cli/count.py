"""tokcore count"""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tokcore.cli import common
from tokcore.cli.outputs import Output
from tokcore.documents import BadRecord, FieldError, Format
from tokcore.errors import EncodingError, TokcoreError
from tokcore.util.output import STOP_SIGNALS
from tokcore.util.suffixes import JSON_SUFFIXES

if TYPE_CHECKING:
    from tokcore.corpus import CorpusReport

FieldOption = Annotated[
    str | None, typer.Option("--field", help="The field or column that holds the text or messages.")
]
FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="Detected by default. `files` reads each file as one document."),
]
SkipBadOption = Annotated[
    bool,
    typer.Option("--skip-bad", help="Skip bad records and report how many, instead of stopping."),
]


def _option(help: str, metavar: str | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=help, metavar=metavar, show_default=False)
    return option


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(help="Files, folders or globs; standard input if left out or -."),
    ] = None,
    tokenizer: common.TokenizersOption = None,
    field: FieldOption = None,
    by: Annotated[str | None, _option("Group by this field, `file` or `folder`.", "FIELD")] = None,
    window: Annotated[
        str | None,
        _option("Context window, such as 8192 or 8K. Default: each model's own.", "TOKENS"),
    ] = None,
    model: Annotated[
        list[str] | None, _option("Price as this model. Repeatable.", "[TOKENIZER=]MODEL")
    ] = None,
    price: Annotated[
        list[str] | None,
        _option(
            "Your own price, in dollars per million tokens. Repeatable.", "[TOKENIZER=]IN[/OUT]"
        ),
    ] = None,
    all_models: Annotated[
        bool, typer.Option("--all-models", help="Also price it on every current model.")
    ] = False,
    export: Annotated[
        Path | None,
        _option("Write each document's tokens and cost to a .csv or .parquet file."),
        Output([".csv", ".parquet"]),
    ] = None,
    frequencies: Annotated[
        Path | None,
        _option("Save token frequencies, for `edit` and `compare`."),
        Output(JSON_SUFFIXES),
    ] = None,
    scheduler: Annotated[str | None, _option("Count on this dask cluster.", "ADDRESS")] = None,
    cores: Annotated[int | None, _option("Shards to count at once. Default: one per core.")] = None,
    format: FormatOption = None,
    encoding: common.EncodingOption = None,
    skip_bad: SkipBadOption = False,
    markers: Annotated[
        Literal["text", "special"],
        typer.Option(help="Count a typed marker such as <|im_start|> as text or a special token."),
    ] = "text",
    exclude: Annotated[
        list[str] | None, _option("Leave out what this .gitignore pattern matches.", "PATTERN")
    ] = None,
    fail_on: Annotated[
        Literal["overflow"] | None, _option("Exit with 1 and name the documents that overflow.")
    ] = None,
    total: Annotated[
        bool,
        typer.Option("--total", help="Print only the number of tokens, one line per tokenizer."),
    ] = False,
    output: common.OutputOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Count a corpus or a request log: tokens, lengths, overflow and cost."""
    from tokcore.catalog.price_options import parse_choices
    from tokcore.corpus import count_corpus
    from tokcore.documents import open_corpus

    if not paths and sys.stdin.isatty():
        raise TokcoreError("Give files, folders or globs, or a corpus on standard input.")
    if total and as_json:
        raise TokcoreError("Give --total or --json, not both.")
    corpus = open_corpus(
        paths or "-",
        field,
        encoding=encoding,
        format=format,
        skip_bad=skip_bad,
        always_paths=True,
        exclude=exclude or (),
    )
    tokenizers = common.load_counters(tokenizer)
    models = parse_choices(tokenizers, model or (), price or ())
    with (
        naming_options(several_files=len(corpus.files) > 1),
        _handling(STOP_SIGNALS, signal.default_int_handler),
        common.progress("Counting") as bar,
    ):
        report = count_corpus(
            corpus,
            tokenizers,
            scheduler=scheduler,
            by=by,
            window=window,
            models=models,
            export=export,
            markers=markers,
            all_models=all_models,
            cores=cores,
            progress=bar,
        )
    # The count is done, so a late signal must not leave some of its files and not others.
    with _handling([signal.SIGINT, *STOP_SIGNALS], signal.SIG_IGN):
        if frequencies and report.frequencies:
            report.frequencies.save(frequencies)
        if output:
            report.save(output)
    if total:
        _print_totals(report)
    else:
        common.emit(report, as_json)
    if fail_on:
        _fail_on_overflow(report)


def _print_totals(report: "CorpusReport") -> None:
    from tokcore.render.reports.corpus_sentences import warnings

    for warning in [*warnings(report), *report.first_skipped]:
        common.warn(warning)
    typer.echo("\n".join(str(count.tokens) for count in report.counts))


def _fail_on_overflow(report: "CorpusReport") -> None:
    from tokcore.render.reports.corpus_sentences import overflowing

    lines = list(overflowing(report))
    for line in lines:
        common.warn(line)
    if lines:
        raise typer.Exit(1)
    # A check that could not be made must not pass.
    if unknown := [count.tokenizer for count in report.counts if count.window is None]:
        raise TokcoreError(f"The window of {unknown[0]} is not known; give --window.")


@contextmanager
def naming_options(several_files: bool = False) -> Iterator[None]:
    """Add to a reader's error the option that solves it."""
    try:
        yield
    except FieldError as error:
        raise TokcoreError(f"{error} Use --field, or --format lines for plain text.") from None
    except EncodingError as error:
        if not several_files:
            raise
        raise TokcoreError(
            f"{error} --encoding applies to every file; to leave this one out, use --exclude."
        ) from None
    except BadRecord as error:
        raise TokcoreError(f"{error} Fix it, or use --skip-bad.") from None


@contextmanager
def _handling(signals: Sequence[int], handler: Any) -> Iterator[None]:
    """An ignored signal stays ignored, as under nohup."""
    heeded = [each for each in signals if signal.getsignal(each) != signal.SIG_IGN]
    before = {each: signal.signal(each, handler) for each in heeded}
    try:
        yield
    finally:
        for each, earlier in before.items():
            signal.signal(each, earlier)
