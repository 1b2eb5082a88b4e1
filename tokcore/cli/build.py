"""tokcore build"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from tokcore.cli import common
from tokcore.cli.count import FieldOption, FormatOption, SkipBadOption, naming_options
from tokcore.cli.outputs import Output
from tokcore.errors import EncodingError, TokcoreError
from tokcore.util.output import write_folder
from tokcore.util.suffixes import REPORT_SUFFIXES

_WORDS, _BPE = "Word mode", "BPE mode"


def _is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip"


def _warn_if_taken(output: Path) -> None:
    from tokcore.tokenizer.saving import BUILD_FILE

    if (output if _is_zip(output) else output / BUILD_FILE).exists():
        common.warn(f"{output} already has a vocabulary. A different one will not overwrite it.")


def command(
    corpus: Annotated[
        list[str] | None,
        typer.Argument(
            help="JSON, JSON Lines, CSV or text files; standard input if left out or -."
        ),
    ] = None,
    *,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A new folder, or a .zip, for the tokenizer."),
        Output([".zip"], folder=True, check=_warn_if_taken),
    ],
    mode: Annotated[
        Literal["char", "word", "bpe", "wordpiece", "unigram"] | None,
        typer.Option(help="The kind of tokenizer.", show_default="char"),
    ] = None,
    size: Annotated[int, typer.Option(help="Vocabulary size, special tokens included.")] = 20_000,
    measure: Annotated[
        bool, typer.Option("--measure", help="Also try several sizes on held-out text.")
    ] = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Also measure every other mode.")
    ] = False,
    lowercase: Annotated[
        bool,
        typer.Option(
            "--lowercase/--keep-case", help="Lower-case the text (char, word and wordpiece modes)."
        ),
    ] = True,
    segmenter: Annotated[
        Literal["rjieba", "thulac", "spaces"],
        typer.Option(
            help="`spaces` is for text that is already segmented.", rich_help_panel=_WORDS
        ),
    ] = "rjieba",
    dictionary: Annotated[
        Path | None,
        typer.Option(help="A file of words to keep whole, one per line.", rich_help_panel=_WORDS),
    ] = None,
    dictionary_encoding: Annotated[
        str | None,
        typer.Option(help="The dictionary's encoding, if not UTF-8.", rich_help_panel=_WORDS),
    ] = None,
    byte_level: Annotated[
        bool | None,
        typer.Option(
            "--byte-level/--char-level",
            help="Whether BPE starts from bytes or from characters.",
            show_default="byte-level",
            rich_help_panel=_BPE,
        ),
    ] = None,
    split_digits: Annotated[
        bool, typer.Option("--split-digits", help="One token per digit.", rich_help_panel=_BPE)
    ] = False,
    join_spaces: Annotated[
        bool,
        typer.Option(
            "--join-spaces/--split-spaces",
            help="Whether runs of white space can be one token.",
            rich_help_panel=_BPE,
        ),
    ] = True,
    pattern: Annotated[
        str | None,
        typer.Option(help="Split pattern: a name such as gpt2, or a regex.", rich_help_panel=_BPE),
    ] = None,
    encoder: Annotated[
        Path | None,
        typer.Option(help="Open this encoder.json instead of training.", rich_help_panel=_BPE),
    ] = None,
    merges: Annotated[
        Path | None, typer.Option(help="The encoder's vocab.bpe.", rich_help_panel=_BPE)
    ] = None,
    field: FieldOption = None,
    format: FormatOption = None,
    encoding: common.EncodingOption = None,
    skip_bad: SkipBadOption = False,
    report_path: Annotated[
        Path | None,
        typer.Option("--report", help="Also save the report: .json, .md, .html or .csv."),
        Output(REPORT_SUFFIXES),
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Build a vocabulary from a corpus."""
    from tokcore.documents import open_corpus
    from tokcore.train.build import build_vocab
    from tokcore.train.dictionary import read_dictionary
    from tokcore.train.recipe import Recipe
    from tokcore.train.report import build_and_measure, describe

    if encoder or merges:
        tokenizer = build_vocab(
            corpus or None,
            mode or "bpe",
            encoder=encoder,
            merges=merges,
            byte_level=byte_level,
            pattern=pattern,
        )
        report = describe(tokenizer, "bpe")
    else:
        try:
            words = read_dictionary(dictionary, dictionary_encoding) if dictionary else ()
        except EncodingError as error:
            raise TokcoreError(f"{error} Use --dictionary-encoding.") from None
        recipe = Recipe.checked(
            mode=mode or "char",
            lowercase=lowercase,
            segmenter=segmenter,
            dictionary=words,
            byte_level=byte_level is not False,
            split_digits=split_digits,
            join_spaces=join_spaces,
            pattern=pattern,
        )
        if not corpus and sys.stdin.isatty():
            raise TokcoreError("Give a corpus: files, a folder, or text on standard input.")
        opened = open_corpus(
            corpus or "-",
            field,
            encoding=encoding,
            format=format,
            skip_bad=skip_bad,
            always_paths=True,
        )
        with naming_options(), common.progress("Building") as progress:
            tokenizer, report = build_and_measure(
                opened, recipe, size, measure=measure, compare=compare, progress=progress
            )
    _write(output, tokenizer.export())
    common.emit(report.model_copy(update={"folder": str(output)}), as_json, report_path)
    if report.corpus and not (measure or compare or as_json):
        common.warn("Add --measure for coverage on held-out text, or --compare for every mode.")


def _write(output: Path, files: dict[str, bytes]) -> None:
    from tokcore.tokenizer.saving import zip_files

    if _is_zip(output):
        write_folder(output.parent, {output.name: zip_files(files)})
    else:
        write_folder(output, files)
