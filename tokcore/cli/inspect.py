"""`tokcore inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcore.cli.common import (
    SOURCE_HELP,
    EncodingOption,
    JsonOption,
    OutputOption,
    emit,
    load_tokenizers,
    progress,
    read_text,
    warn,
)
from tokcore.errors import TokcoreError

if TYPE_CHECKING:
    from tokcore.tokenizer import Tokenizer


def command(
    source: Annotated[str | None, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)] = None,
    tokenizers: Annotated[
        list[str] | None,
        typer.Option("--tokenizer", "-t", metavar="SOURCE", help="In place of the argument."),
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="A text for round trips and Rényi efficiency.")
    ] = None,
    text_file: Annotated[
        Path | None, typer.Option(help="That text from a file; - for standard input.")
    ] = None,
    search: Annotated[
        str | None, typer.Option(help="Find tokens by text, id or range of ids (10-20).")
    ] = None,
    script: Annotated[str | None, typer.Option(help="Find tokens of a script.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many of the found tokens to list.")] = 50,
    explain: Annotated[
        str | None, typer.Option(help="Trace a word or phrase through the pipeline.")
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="A model's folder or Hub id: list under-trained tokens."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="What it was edited from: marks inherited faults."),
    ] = None,
    check: Annotated[
        bool,
        typer.Option("--check", help="Exit with 1 if a check fails; with --base, on a new fault."),
    ] = False,
    encoding: EncodingOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what is in a tokenizer and check it for faults; search it, or explain a split."""
    from tokcore.inspection.edit_base import saved_base
    from tokcore.inspection.report import inspect_tokenizer

    sources = [*filter(None, [source]), *(tokenizers or ())]
    if len(sources) != 1:
        raise TokcoreError("Give one tokenizer: tokcore inspect SOURCE.")
    if text_file:
        text = read_text(text_file, encoding, text)
    (tokenizer,) = load_tokenizers(sources)
    if (search or script or explain) and not (
        text or weights or base or check or output or as_json
    ):
        print(_answers_alone(tokenizer, search or "", script, limit, explain))
        return
    with progress("Checking") as report_progress:
        report = inspect_tokenizer(
            tokenizer,
            text,
            weights=weights,
            base=base or saved_base(sources[0]),
            search=search,
            script=script,
            limit=limit,
            explain=explain,
            progress=report_progress,
        )
    emit(report, as_json, output)
    if check and (report.has_new_failures if base else not report.ok):
        warn(report.headline)
        raise typer.Exit(1)


def _answers_alone(
    tokenizer: "Tokenizer", query: str, script: str | None, limit: int, word: str | None
) -> str:
    """Only the answers, without the rest of the report and the wait for its health checks."""
    from tokcore.inspection.explanation import explain_split
    from tokcore.inspection.report import find_tokens
    from tokcore.render.document import Document
    from tokcore.render.media.terminal import to_text
    from tokcore.render.reports import explanation, inspection

    found = (
        inspection.search(find_tokens(tokenizer, query, script, limit)) if query or script else []
    )
    steps = explanation.blocks(explain_split(tokenizer, word)) if word else []
    return to_text(Document("", [*found, *steps]))
