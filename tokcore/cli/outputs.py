"""Checks every command's outputs against its inputs, before it starts work."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, get_args, get_type_hints

from typer import BadParameter
from typer.core import TyperArgument, TyperCommand

from tokcore.errors import TokcoreError
from tokcore.util.input_guard import file_id, guarding_inputs, refuse_inputs
from tokcore.util.output import check_writable
from tokcore.util.suffixes import output_suffix

_PATH_METAVARS = ("SOURCE", "FILE", "PATH")
_BROKEN_PIPE_STATUS = 141
_PLAIN = (
    ("a valid integer", "give a whole number in digits only, such as 100000."),
    ("a valid number", "give a number with no unit or comma, such as 0.5."),
)


@dataclass(frozen=True)
class Output:
    """In a parameter's `Annotated`: the command writes there. Any other path is an input."""

    suffixes: Sequence[str] = ()
    """The formats that it writes, if the name chooses one."""
    folder: bool = False
    """It is a folder, unless it ends in one of `suffixes`."""
    check: Callable[[Path], None] | None = None
    """A further check, which may read the existing file."""

    def verify(self, path: Path) -> None:
        if str(path) == "-":
            raise TokcoreError("An output needs a path; --json prints to standard output.")
        as_folder = self.folder and path.suffix.lower() not in self.suffixes
        check_writable(path, folder=as_folder)
        if as_folder and not path.exists():
            output_suffix(path, ["a folder", *self.suffixes])
        elif self.suffixes and not as_folder:
            output_suffix(path, self.suffixes)
        if self.check:
            self.check(path)


class GuardedCommand(TyperCommand):
    """The class of every command. Files that no parameter names are checked as they are opened."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            # Typer passes on pydantic's wording.
            message = error.message.removeprefix("Value error, ")
            error.message = next((own for each, own in _PLAIN if each in message), message)
            raise

    def invoke(self, ctx: Any) -> Any:
        hints = get_type_hints(self.callback, include_extras=True)
        outputs: list[tuple[Path, Output]] = []
        inputs: list[str] = []
        for parameter in self.params:
            name = str(parameter.name)
            value = ctx.params.get(name)
            values = value if isinstance(value, list | tuple) else [value]
            given = [str(each) for each in values if each is not None]
            marks = getattr(hints.get(name), "__metadata__", ())
            if output := next((mark for mark in marks if isinstance(mark, Output)), None):
                if given:
                    # A shell leaves the `~` of `--export=~/a.csv` as it is.
                    ctx.params[name] = Path(os.path.expanduser(given[0]))  # noqa: PTH111
                    outputs.append((ctx.params[name], output))
            elif _takes_paths(parameter, hints.get(name)):
                inputs += given
        paths = [path for path, _ in outputs]
        for path in paths:
            refuse_inputs(path, _files_of(inputs))
        _refuse_clashes(paths)
        for path, output in outputs:
            output.verify(path)
        try:
            with guarding_inputs(paths):
                try:
                    return super().invoke(ctx)
                finally:
                    sys.stdout.flush()
        except BrokenPipeError:
            # The pipe was closed, as by `head`. Typer would exit with 1, "a check failed".
            abandon_standard_output()
            sys.exit(_BROKEN_PIPE_STATUS)


def abandon_standard_output() -> None:
    """Drop what is buffered, or Python would report the failure again as it exits."""
    with suppress(OSError):
        sys.stdout.close()


def _takes_paths(parameter: Any, hint: object) -> bool:
    return (
        isinstance(parameter, TyperArgument)
        or _mentions_path(hint)
        or parameter.metavar in _PATH_METAVARS
    )


def _mentions_path(hint: object) -> bool:
    return hint is Path or any(map(_mentions_path, get_args(hint)))


def _files_of(inputs: Sequence[str]) -> Iterator[str | int]:
    from tokcore.documents.files import find_files

    yield from _descriptor(sys.stdin)
    for name in inputs:
        if name != "-":
            yield name
            # It may be a built-in name or a mistake; the command checks which.
            with suppress(TokcoreError):
                yield from (file.name for file in find_files(name))


def _descriptor(stream: IO[str]) -> list[int]:
    try:
        return [stream.fileno()]
    except (OSError, ValueError):
        return []


def _refuse_clashes(paths: Sequence[Path]) -> None:
    # Without case, since macOS and Windows would give both names one file.
    places: list[object] = [file_id(path) or os.path.realpath(path).casefold() for path in paths]
    places += map(file_id, _descriptor(sys.stdout))
    for path, place in zip(paths, places, strict=False):
        if places.count(place) > 1:
            raise TokcoreError(f"Two outputs would go to {path}; give each its own path.")
