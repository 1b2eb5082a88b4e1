"""tokcore analyze"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tokcore.cli import common


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


def command(
    file: common.FileArgument = None,
    tokenizer: common.TokenizersOption = None,
    text: common.TextOption = None,
    use_case: Annotated[
        Literal["inference", "generation", "training"],
        typer.Option(help="The text is inference input, generation output or training data."),
    ] = "inference",
    context: Annotated[
        str | None, _option("TOKENS", "Maximum tokens in one request, such as 8192 or 8K.")
    ] = None,
    budget: Annotated[
        float | None,
        _option("DOLLARS", "Budget for all requests. Tokenizers are then ranked by cost."),
    ] = None,
    latency: Annotated[float | None, _option("SECONDS", "Maximum time for one request.")] = None,
    requests: Annotated[
        int, common.count_option("N", "Number of requests that send this text.")
    ] = 1000,
    reply_tokens: Annotated[int, common.count_option("TOKENS", "Tokens in each reply.")] = 0,
    tokens_per_second: Annotated[
        float | None, _option("N", "Your model's speed, in tokens per second.")
    ] = None,
    model: Annotated[
        list[str] | None,
        _option("[TOKENIZER=]MODEL", "The model to price, such as openai/gpt-4o-mini. Repeatable."),
    ] = None,
    price: Annotated[
        list[str] | None,
        _option("[TOKENIZER=]IN/OUT", "Your own price, in dollars per million tokens. Repeatable."),
    ] = None,
    english: Annotated[
        Path | None, _option("FILE", "The text's English version, to measure its premium.")
    ] = None,
    train: Annotated[
        bool, typer.Option("--train", help="Try custom tokenizers on held-out text.")
    ] = False,
    embedding_width: Annotated[
        int, _option("N", "The model's hidden size, to estimate what a custom tokenizer costs.")
    ] = 4096,
    markers: Annotated[
        Literal["text", "special"],
        typer.Option(
            help="Count <|endoftext|> and the like in the input as text or as special tokens."
        ),
    ] = "text",
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
    output: common.OutputOption = None,
) -> None:
    """Report where a text wastes tokens, what that costs and which tokenizer to use.

    Exits with 1 when constraints are given and no tokenizer meets them.
    """
    from tokcore.analysis import analyze
    from tokcore.catalog.price_options import parse_choices
    from tokcore.catalog.windows import parse_window

    content = common.read_text(file, encoding, text)
    tokenizers = common.load_counters(tokenizer)
    with common.progress("Analyzing") as progress:
        report = analyze(
            content,
            tokenizers,
            use_case,
            context=parse_window(context, "context"),
            budget=budget,
            latency=latency,
            requests=requests,
            reply_tokens=reply_tokens,
            tokens_per_second=tokens_per_second,
            models=parse_choices(tokenizers, model or (), price or ()),
            english=common.read_text(english, encoding) if english else None,
            train=train,
            embedding_width=embedding_width,
            markers=markers,
            progress=progress,
        )
    common.emit(report, as_json, output)
    constrained = any(limit is not None for limit in (context, budget, latency))
    if constrained and content and report.recommendation.tokenizer is None:
        raise typer.Exit(1)
