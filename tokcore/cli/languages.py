"""tokcore languages"""

from typing import Annotated

import typer

from tokcore.cli import common


def command(
    corpus: Annotated[
        list[str] | None,
        typer.Argument(
            help="Parallel text: a folder, zip or files with one file a language; a table with one "
            "column a language (- for standard input); or `flores`. Else the built-in passage.",
            show_default=False,
        ),
    ] = None,
    tokenizer: common.TokenizersOption = None,
    reference: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="Compare with this one, not English.")
    ] = None,
    language: Annotated[
        list[str] | None,
        typer.Option("--language", "-l", metavar="LANGUAGE", help="Only this one. Repeatable."),
    ] = None,
    window: Annotated[
        str, typer.Option(metavar="TOKENS", help="Such as 8192 or 8K; `model` for each one's own.")
    ] = "128000",
    sentence: Annotated[
        int | None, typer.Option(metavar="N", help="Show the nth sentence, split.")
    ] = None,
    encoding: common.EncodingOption = None,
    output: common.OutputOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show how many more tokens each language takes for the same content."""
    from tokcore.languages import measure_languages, read_parallel

    with common.progress("Measuring") as bar:
        text = read_parallel(corpus or None, encoding, bar)
        report = measure_languages(
            common.load_counters(tokenizer),
            text,
            reference=reference,
            languages=language or (),
            window=window,
            sentence=sentence,
            progress=bar,
        )
    common.emit(report, as_json, output)
