"""`tokcore chunk`."""

from pathlib import Path
from typing import Annotated

import typer

from tokcore.cli import common
from tokcore.cli.outputs import Output


def command(
    tokenizer: common.TokenizerOption,
    size: common.SizeOption,
    file: common.FileArgument = None,
    overlap: Annotated[
        int, typer.Option(help="Maximum tokens repeated from the previous chunk.")
    ] = 0,
    text: common.TextOption = None,
    encoding: common.EncodingOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Save the chunks as .jsonl instead of printing them."),
        Output((".jsonl", ".ndjson")),
    ] = None,
) -> None:
    """Cut a text into chunks that each fit a size, as JSON Lines."""
    from tokcore.chunking import chunk, to_json_lines

    content = common.read_text(file, encoding, text)
    (loaded,) = common.load_tokenizers([tokenizer])
    chunks = chunk(content, loaded, common.read_size(size, loaded), overlap)
    common.emit_bytes(to_json_lines(chunks), output)
