"""tokcore languages"""

from typing import Annotated

import typer

from tokcore.cli import common


def command(
    corpus: Annotated[
        list[str] | None,
        typer.Argument(
            help="Parallel text: a folder, zip or files with one file per language; a table with "
            "one column per language (- for standard input); or `flores`. Default: the built-in "
            "passage.",
            show_default=False,
        ),
    ] = None,
    tokenizer: common.TokenizersOption = None,
    reference: Annotated[
        str | None,
        typer.Option(metavar="LANGUAGE", help="The language to compare with. Default: English."),
    ] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(
            "--language", "-l", metavar="LANGUAGE", help="Measure only this language. Repeatable."
        ),
    ] = None,
    window: Annotated[
        str,
        typer.Option(
            metavar="TOKENS",
            help="Context window, such as 8192 or 8K; `model` uses each model's own.",
        ),
    ] = "128000",
    sentence: Annotated[
        int | None,
        typer.Option(metavar="N", help="Also show the tokens of this sentence, counting from 1."),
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
