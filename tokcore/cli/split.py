"""`tokcore split`."""

from typing import Annotated, Literal

import typer

from tokcore.cli import common


def command(
    file: common.FileArgument = None,
    tokenizers: common.TokenizersOption = None,
    text: common.TextOption = None,
    markers: Annotated[
        Literal["text", "special"],
        typer.Option(
            help="Count <|endoftext|> and the like in the input as text or as special tokens."
        ),
    ] = "text",
    ids: Annotated[
        bool, typer.Option("--ids", help="Print only ids, one line per tokenizer.")
    ] = False,
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
    output: common.OutputOption = None,
) -> None:
    """Show how tokenizers split a text."""
    content = common.read_text(file, encoding, text)
    loaded = common.load_tokenizers(tokenizers)
    if ids and not (as_json or output):
        for tokenizer in loaded:
            print(" ".join(map(str, tokenizer.encode(content, markers))))
        return
    from tokcore.analysis.split_report import split_text

    common.emit(split_text(content, loaded, markers), as_json, output)
