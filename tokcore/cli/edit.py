"""`tokcore edit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from tokcore.cli import common
from tokcore.cli.outputs import Output
from tokcore.errors import TokcoreError, refusing
from tokcore.util.output import write_file
from tokcore.util.suffixes import JSON_SUFFIXES

if TYPE_CHECKING:
    from tokcore.edit import Editor


def _option(panel: str, metavar: str | None, text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


def _replaces_only_a_recipe(path: Path) -> None:
    if path.exists():
        with refusing(f"{path} cannot be read"), path.open("rb") as file:
            is_recipe = b'"tokcore_recipe"' in file.read(40)
        _check(is_recipe, f"{path} holds something other than a recipe; choose a new file.")


Many = list[str] | None
_DELETE, _CORPUS, _ADD = "1. Delete", "2. Fit to a corpus", "3. Add"


def command(
    tokenizers: common.TokenizersOption = None,
    recipe: Annotated[Path | None, typer.Option(help="Replay these steps first.")] = None,
    delete: Annotated[
        Many, _option(_DELETE, "TOKEN", r"A token, such as ␣the or \n. Repeatable.")
    ] = None,
    delete_file: Annotated[Path | None, _option(_DELETE, "FILE", "One token per line.")] = None,
    delete_containing: Annotated[
        Many, _option(_DELETE, "TEXT", "Tokens that contain TEXT.")
    ] = None,
    delete_script: Annotated[Many, _option(_DELETE, "NAME", "A script, such as Thai.")] = None,
    delete_pattern: Annotated[Many, _option(_DELETE, "REGEX", "Tokens that match REGEX.")] = None,
    delete_overlap: Annotated[
        Many, _option(_DELETE, "SOURCE", "Tokens that SOURCE also has.")
    ] = None,
    delete_merges_outside: Annotated[
        Many, _option(_DELETE, "SOURCE", "Merges whose parts or result SOURCE lacks.")
    ] = None,
    delete_rarest: Annotated[
        int | None,
        _option(_DELETE, "K", "The K rarest tokens in --corpus, or else by merge rank or score."),
    ] = None,
    exclude: Annotated[
        Many, _option(_DELETE, "TOKEN", "A token that --delete-rarest must keep.")
    ] = None,
    delete_under_trained: Annotated[
        bool,
        _option(_DELETE, None, "Tokens that the model barely learned.", "--delete-under-trained"),
    ] = False,
    candidates: Annotated[
        int | None, _option(_DELETE, "N", "Only the N likeliest under-trained tokens.")
    ] = None,
    keep_marks: Annotated[
        Many,
        _option(_CORPUS, "SCRIPT", "Keep a script's vowel signs and other marks in their words."),
    ] = None,
    corpus: Annotated[
        list[Path] | None, _option(_CORPUS, "PATH", "Texts, or saved frequencies. Repeatable.")
    ] = None,
    field: Annotated[str | None, _option(_CORPUS, "NAME", "The field that holds the text.")] = None,
    trim: Annotated[
        bool, _option(_CORPUS, None, "Keep only the tokens that the corpus uses.", "--trim")
    ] = False,
    size: Annotated[int | None, _option(_CORPUS, "N", "Trim to this many tokens.")] = None,
    coverage: Annotated[
        float | None, _option(_CORPUS, "0-1", "Trim to cover this share of the corpus.")
    ] = None,
    keep: Annotated[
        Many,
        _option(
            _CORPUS, "PRESET", "Tokens that a trim also keeps, such as digits or script:Greek."
        ),
    ] = None,
    characters: Annotated[
        Literal["all", "corpus", "none"] | None,
        _option(_CORPUS, None, "The single characters to keep; a trim keeps all."),
    ] = None,
    extend: Annotated[int | None, _option(_CORPUS, "N", "Learn this many new tokens.")] = None,
    curve: Annotated[
        Literal["trim", "extend"] | None,
        _option(
            _CORPUS, None, "Instead of editing, print token counts at several vocabulary sizes."
        ),
    ] = None,
    add: Annotated[
        Many, _option(_ADD, "TOKEN", "A token, with its leading space if it has one. Repeatable.")
    ] = None,
    add_file: Annotated[Path | None, _option(_ADD, "FILE", "One token per line.")] = None,
    as_words: Annotated[
        bool, _option(_ADD, None, "Add each token as a word that follows a space.", "--as-words")
    ] = False,
    skip_refused: Annotated[
        bool,
        _option(
            _ADD, None, "Skip tokens that cannot be added, instead of stopping.", "--skip-refused"
        ),
    ] = False,
    add_merge: Annotated[
        Many, _option(_ADD, "'A B'", "A merge of two existing tokens. Repeatable.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Show the effect on this text.")] = None,
    text_file: Annotated[
        Path | None, typer.Option(help="Show the effect on this file, or - for standard input.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder to save the result in."),
        Output(folder=True),
    ] = None,
    save_model: Annotated[
        Path | None,
        typer.Option(help="Save the model with the edited tokenizer in this new folder."),
        Output(folder=True),
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="The model's folder or Hub id; by default that of -t."),
    ] = None,
    save_recipe: Annotated[
        Path | None,
        typer.Option(help="Save the steps as a recipe."),
        Output(JSON_SUFFIXES, check=_replaces_only_a_recipe),
    ] = None,
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Delete, trim, extend or add to a tokenizer. Without -o, only show what would change."""
    from tokcore.documents import open_corpus
    from tokcore.edit import Editor
    from tokcore.weights.writer import check_model_folder

    trim = trim or size is not None or coverage is not None
    _check(len(tokenizers or ()) == 1, "Give the one tokenizer to edit with -t.")
    needs_corpus = "--curve" if curve else "A trim" if trim else "--extend" * (extend is not None)
    _check(corpus or not needs_corpus, f"{needs_corpus} needs --corpus, with texts to learn from.")
    _check(
        coverage is None or 0 < coverage <= 1,
        "--coverage is a share above 0 and up to 1: for 95%, give 0.95.",
    )
    _check(
        not (curve and (output or save_model or save_recipe)),
        "--curve saves nothing; leave out -o.",
    )
    _check(trim or curve == "trim" or not keep, "--keep goes with a trim.")
    _check(delete_rarest is not None or not exclude, "--exclude goes with --delete-rarest.")
    _check(delete_under_trained or candidates is None, "--candidates needs --delete-under-trained.")
    needs_model = save_model or delete_under_trained
    _check(needs_model or not weights, "--weights needs --save-model or --delete-under-trained.")
    if save_model:
        check_model_folder(save_model)
    editor = Editor(common.load_tokenizers(tokenizers)[0])
    model = editor.open_weights(weights) if needs_model else None
    texts: Any = open_corpus(corpus, field, encoding=encoding) if corpus else None
    sample = common.read_text(text_file, encoding, text) if text or text_file else ""

    if recipe:
        editor.replay(recipe, encoding)
    if delete or delete_file:
        editor.delete_tokens([*(delete or ()), *_listed(delete_file, encoding)], form="label")
    if delete_containing:
        editor.delete_unwanted_tokens(delete_containing, form="label")
    if delete_script:
        editor.delete_scripts(delete_script)
    for pattern in delete_pattern or ():
        editor.delete_pattern(pattern)
    for other in delete_overlap or ():
        editor.delete_overlaps(other)
    for other in delete_merges_outside or ():
        editor.delete_inappropriate_merges(other)
    if keep_marks:
        editor.keep_marks(keep_marks)
    with common.progress() as progress:
        shared: dict[str, Any] = {"progress": progress}
        sparing: dict[str, Any] = shared | ({"characters": characters} if characters else {})
        if delete_under_trained:
            editor.delete_under_trained(model, candidates, **shared)
        if delete_rarest is not None:
            editor.delete_k_least_frequent_tokens(delete_rarest, exclude or (), texts, **sparing)
        if trim:
            editor.trim_to_corpus(texts, size, coverage, keep=keep or (), **sparing)
        if extend is not None:
            editor.extend_from_corpus(texts, extend, **shared)
        if add or add_file:
            tokens = [*(add or ()), *_listed(add_file, encoding)]
            editor.add_tokens(tokens, as_words=as_words, skip_refused=skip_refused)
        if add_merge:
            editor.add_merges(add_merge)
        sizes = None
        if curve == "trim":
            sizes = editor.trim_curve(texts, keep=keep or (), **sparing)
        elif curve:
            sizes = editor.extend_curve(texts, **shared)
    if sizes:
        common.emit(sizes, as_json)
    else:
        steps = "--trim or --extend N" if corpus else "--delete, --add or --recipe"
        _check(editor.changes or recipe, f"Give a step, such as {steps}.")
        if save_model:
            with common.progress("Saving the model") as progress:
                editor.save_model(save_model, model, progress=progress)
        _finish(editor, sample, output, save_recipe, as_json)


def _listed(path: Path | None, encoding: str | None) -> list[str]:
    from tokcore.documents import read_lines
    from tokcore.edit.arguments import tokens_in

    tokens = tokens_in(read_lines(path, encoding)) if path else []
    _check(tokens or not path, f"{path} lists no tokens.")
    return tokens


def _finish(
    editor: Editor, text: str, folder: Path | None, recipe: Path | None, as_json: bool
) -> None:
    report = editor.report(text)
    if folder:
        report = report.model_copy(update={"saved_to": str(editor.save_tokenizer(folder))})
    if recipe:
        write_file(recipe, editor.recipe().to_json().encode())
    common.emit(report, as_json)
    if not (folder or report.model):
        common.warn(
            "This was a preview; -o FOLDER saves the tokenizer, --save-model the model too."
        )


def _check(holds: object, message: str) -> None:
    if not holds:
        raise TokcoreError(message)
