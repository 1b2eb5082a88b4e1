"""Options, input and output that the commands share."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tokcore.cli.outputs import Output
from tokcore.errors import TokcoreError, UnreachableError, refusing
from tokcore.util.output import write_file
from tokcore.util.suffixes import REPORT_SUFFIXES
from tokcore.util.text import MAX_TEXT_BYTES, check_text, decode_text, text_too_large

if TYPE_CHECKING:
    from tokcore.report import Progress, Report
    from tokcore.tokenizer import TokenCounter, Tokenizer

SOURCE_HELP = "A built-in or model name, Hub id, file, folder or zip; several files as a,b."

TokenizersOption = Annotated[
    list[str] | None,
    typer.Option("--tokenizer", "-t", metavar="SOURCE", help=f"{SOURCE_HELP} Repeatable."),
]
TokenizerOption = Annotated[
    str, typer.Option("--tokenizer", "-t", metavar="SOURCE", help=SOURCE_HELP)
]
SizeOption = Annotated[
    str,
    typer.Option(
        "--size",
        metavar="TOKENS",
        help="Maximum tokens, such as 512 or 8K, including the special tokens that the model adds.",
    ),
]
FileArgument = Annotated[
    Path | None, typer.Argument(help="A text file; standard input if left out or -.")
]
TextOption = Annotated[str | None, typer.Option("--text", help="The text, in place of a file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", help="The input's encoding, if it is not UTF-8 and has no BOM."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Also save the report: .json, .md, .html or .csv."),
    Output(REPORT_SUFFIXES),
]

_BYTES_FOR_EACH_UTF8_BYTE = 2
"""UTF-16 takes up to twice the room, and the limit is on the text."""


def count_option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, parser=_whole_number)


def _whole_number(typed: str | int) -> int:
    """With or without commas between thousands."""
    if not re.fullmatch(r"-?(\d{1,3}([,_]\d{3}){1,5}|\d{1,18})", str(typed).strip()):
        raise typer.BadParameter(f"{typed!r} is not a whole number.")
    return int(str(typed).replace(",", ""))


def warn(message: str) -> None:
    from tokcore.render.cells import visible

    print(f"tokcore: {visible(message)}", file=sys.stderr)


def read_text(path: Path | None, encoding: str | None = None, text: str | None = None) -> str:
    """One text, unaltered: `text` if given, else the file, else standard input."""
    if text is not None:
        if path is not None:
            raise TokcoreError("Give a file or --text, not both.")
        # Under an ASCII locale, Python hands on the bytes of an argument undecoded.
        with refusing("--text is not UTF-8"):
            return check_text(text.encode(errors="surrogateescape").decode())
    limit = _BYTES_FOR_EACH_UTF8_BYTE * (MAX_TEXT_BYTES + 1)
    if path is None or str(path) == "-":
        if path is None and sys.stdin.isatty():
            raise TokcoreError("Give a file, --text, or text on standard input.")
        name, data = "Standard input", sys.stdin.buffer.read(limit + 1)
    else:
        if not (path.suffix[1:].isalnum() or len(path.parts) > 1 or os.path.lexists(path)):
            raise TokcoreError(
                f"There is no file named {str(path)[:60]!r}. If that is the text, use --text."
            )
        with refusing(f"{path} cannot be read"), path.open("rb") as stream:
            name, data = path.name, stream.read(limit + 1)
    if len(data) > limit:
        raise text_too_large(name)
    return check_text(decode_text(data, name, encoding), name)


def read_size(size: str, tokenizer: Tokenizer) -> int:
    """`--size` as a number. Warns if the model would cut off a text of that size."""
    from tokcore.catalog import title
    from tokcore.catalog.prices import price_for
    from tokcore.catalog.windows import parse_window

    tokens = parse_window(size, "size") or 0
    if (window := price_for(tokenizer, None).window) and tokens > window:
        warn(
            f"{title(tokenizer.name)} reads at most {window:,} tokens, so a text of {tokens:,} "
            f"will not fit. Use --size {window}, unless your model has a longer window."
        )
    return tokens


def load_tokenizers(sources: Sequence[str] | None) -> list[Tokenizer]:
    from tokcore.catalog.loading import require_vocabulary, with_vocabulary

    for source in sources or ():
        require_vocabulary(source)
    return list(map(with_vocabulary, load_counters(sources)))


def load_counters(sources: Sequence[str] | None) -> list[TokenCounter]:
    """The named tokenizers, or else the default ones that can be loaded."""
    from concurrent.futures import ThreadPoolExecutor

    from tokcore.catalog import DEFAULT_LINEUP, load_counter
    from tokcore.catalog.loading import notes_to_show, with_distinct_names

    with ThreadPoolExecutor(8) as pool:
        loads = [pool.submit(load_counter, source) for source in sources or DEFAULT_LINEUP]
    tokenizers = []
    for each in loads:
        if not sources and isinstance(each.exception(), UnreachableError):
            warn(str(each.exception()))
            continue
        tokenizers.append(tokenizer := each.result())
        for note in notes_to_show(tokenizer):
            warn(f"{tokenizer.name}: {note}")
    return with_distinct_names(tokenizers)


def emit(report: Report, as_json: bool = False, output: Path | None = None) -> None:
    if output:
        report.save(output)
    typer.echo(report.to_json() if as_json else report.render().rstrip("\n").encode())


def emit_bytes(data: bytes, output: Path | None) -> None:
    """Write a result other than a report to the file, or else to standard output."""
    if output:
        write_file(output, data)
    else:
        typer.echo(data, nl=False)


@contextmanager
def progress(description: str = "") -> Iterator[Progress]:
    """A bar on standard error, where that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda fraction, message: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    figures = bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, *figures, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=1)
        yield lambda fraction, message: bar.update(task, completed=fraction, description=message)
