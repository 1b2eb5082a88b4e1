"""The `tokcore` command. Exit status: 0 done, 1 a check failed, 2 bad input."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import typer

from tokcore.cli.outputs import GuardedCommand, abandon_standard_output
from tokcore.errors import EncodingError, TokcoreError

COMMANDS = (
    *("serve", "split", "chat", "analyze", "models", "compare", "inspect", "languages"),
    *("chunk", "truncate", "count", "edit", "build", "check", "fetch", "shares"),
)


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """The app with only the command that is called, so that no other is imported."""
    app = typer.Typer(
        help="See how tokenizers split text and what that costs; compare, edit and build them.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(lambda: None)
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"tokcore.cli.{name}")
        if hasattr(module, "app"):
            for subcommand in module.app.registered_commands:
                subcommand.cls = GuardedCommand
            app.add_typer(module.app, name=name)
        else:
            app.command(name, cls=GuardedCommand)(module.command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # A vocabulary is millions of objects without cycles, which each collection would go through.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Python sets a closed standard stream to None.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    if not sys.stdout:
        _fail("Standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Tokens can be in any script, so output is UTF-8 whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app(arguments)(list(arguments), prog_name="tokcore")
    except TokcoreError as error:
        _fail(f"{error} Use --encoding." if isinstance(error, EncodingError) else str(error))
    except OSError as error:
        # Readers and the writer explain their own errors, so a nameless one comes from printing.
        abandon_standard_output()
        cause = str(error.strerror or error).lower()
        _fail(f"{error.filename or 'Standard output'} cannot be used ({cause}).")


def _fail(message: str) -> NoReturn:
    from tokcore.cli.common import warn

    warn(message)
    sys.exit(2)
