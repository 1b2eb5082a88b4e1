"""`tokcore truncate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tokcore.cli import common
from tokcore.cli.outputs import Output


def command(
    tokenizer: common.TokenizerOption,
    size: common.SizeOption,
    file: common.FileArgument = None,
    keep: Annotated[
        Literal["start", "end", "both"], typer.Option(help="Which end of the text to keep.")
    ] = "start",
    text: common.TextOption = None,
    encoding: common.EncodingOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Save the text instead of printing it."),
        Output((".txt", ".md")),
    ] = None,
) -> None:
    """Keep as much of a text as fits a size."""
    from tokcore.chunking import truncate

    content = common.read_text(file, encoding, text)
    (loaded,) = common.load_tokenizers([tokenizer])
    kept = truncate(content, loaded, common.read_size(size, loaded), keep)
    # No line break is added, since it could take the text over the size.
    common.emit_bytes(kept.encode(), output)
