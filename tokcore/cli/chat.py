"""`tokcore chat`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tokcore.cli import common


def command(
    file: Annotated[
        Path | None,
        typer.Argument(help="Messages or a whole request, as JSON; standard input if left out."),
    ] = None,
    tokenizer: Annotated[
        str | None,
        typer.Option(
            "--tokenizer",
            "-t",
            metavar="SOURCE",
            help=f"{common.SOURCE_HELP} By default, the request's model.",
        ),
    ] = None,
    generation_prompt: Annotated[
        bool, typer.Option("--generation-prompt", help="End with the opening of the reply.")
    ] = False,
    markers: Annotated[
        Literal["text", "special"],
        typer.Option(help="What a special token that is typed in a message counts as."),
    ] = "text",
    text: common.TextOption = None,
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
    output: common.OutputOption = None,
) -> None:
    """Count one chat or API request, part by part."""
    from tokcore.chat.readers.pasted import read_chat
    from tokcore.chat.report import count_chat

    request = read_chat(common.read_text(file, encoding, text))
    loaded = common.load_counters([tokenizer])[0] if tokenizer else None
    common.emit(count_chat(request, loaded, None, generation_prompt, markers), as_json, output)
