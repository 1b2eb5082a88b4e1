"""tokcore check"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tokcore.cli import common
from tokcore.errors import TokcoreError


def command(
    config_file: Annotated[
        Path | None,
        typer.Argument(
            metavar="CONFIG",
            help="The model's config.json, or its folder. Without -t, the folder's own tokenizer "
            "is checked.",
        ),
    ] = None,
    tokenizer: common.TokenizersOption = None,
    config: Annotated[
        Path | None, typer.Option(help="The config, as an option instead of the argument.")
    ] = None,
    sample: Annotated[
        Path | None,
        typer.Option(help="A corpus file to test the splitting on; - for standard input."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Sample text, instead of a file.")] = None,
    field: Annotated[str | None, typer.Option(help="The sample's field or column.")] = None,
    mode: Annotated[
        Literal["char", "word"] | None, typer.Option(help="Open a vocab.txt in this mode.")
    ] = None,
    segmenter: Annotated[
        Literal["rjieba", "thulac", "spaces"] | None,
        typer.Option(help="The word segmenter, for word mode."),
    ] = None,
    encoding: common.EncodingOption = None,
    output: common.OutputOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Check that a tokenizer's ids fit a model, and that it splits text as the model expects."""
    from tokcore.catalog import load
    from tokcore.documents import open_corpus
    from tokcore.documents.sampling import first_texts
    from tokcore.train.check import check_model
    from tokcore.train.style_check import in_mode

    model = config or config_file
    if not tokenizer and model and model.is_dir():
        tokenizer = [str(model.absolute())]
    if not tokenizer or len(tokenizer) > 1:
        raise TokcoreError("Give the one tokenizer to check, with -t.")
    if (config and config_file) or (sample and text is not None):
        raise TokcoreError("Give one config and one sample at most.")
    loaded = load(tokenizer[0])
    if mode or segmenter:
        loaded = in_mode(loaded, mode or "word", segmenter)
    corpus = open_corpus(str(sample), field, encoding=encoding) if sample else None
    report = check_model(loaded, model, first_texts(corpus) if corpus else text, encoding=encoding)
    common.emit(report, as_json, output)
    if not report.ok:
        raise typer.Exit(1)
