"""`tokcore models`."""

from typing import Annotated, Literal

import typer

from tokcore.cli import common
from tokcore.errors import TokcoreError


def command(
    file: common.FileArgument = None,
    model: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", metavar="NAME", help="Only this model. Repeatable."),
    ] = None,
    text: common.TextOption = None,
    read_as: Annotated[
        Literal["auto", "text", "request"],
        typer.Option("--as", help="With auto, JSON that holds chat messages is a request."),
    ] = "auto",
    requests: Annotated[int, common.count_option("N", "How many times it is sent.")] = 1,
    reply_tokens: Annotated[int, common.count_option("TOKENS", "The length of each reply.")] = 0,
    use_case: Annotated[
        Literal["inference", "generation"], typer.Option(help="Price a text as input or output.")
    ] = "inference",
    budget: Annotated[
        float | None,
        typer.Option(metavar="DOLLARS", help="Budget for all requests. Says how many models fit."),
    ] = None,
    markers: Annotated[
        Literal["text", "special"],
        typer.Option(help="Count <|endoftext|> and the like as text or as special tokens."),
    ] = "text",
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
    output: common.OutputOption = None,
) -> None:
    """Count and price a text or a chat request on all current models."""
    from tokcore.analysis.model_comparison import compare_models
    from tokcore.analysis.tool_results import request_in
    from tokcore.chat.readers.pasted import read_chat

    content = common.read_text(file, encoding, text)
    first, _, rest = content.strip().partition("\n")
    if read_as == "auto" and rest and request_in(first):
        raise TokcoreError(
            "This is a log of several requests. Use `tokcore count --all-models`, "
            "or --as text to count it as one text."
        )
    request = None
    if read_as != "text":
        request = request_in(content) if read_as == "auto" else read_chat(content)
    with common.progress("Counting") as progress:
        report = compare_models(
            request or content,
            model,
            requests=requests,
            reply_tokens=reply_tokens,
            use_case=use_case,
            budget=budget,
            markers=markers,
            progress=progress,
        )
    common.emit(report, as_json, output)
