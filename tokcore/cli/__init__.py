"""The `tokcore` command. Exit status: 0 done, 1 a check failed, 2 bad input."""

import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from tokcore.errors import EncodingError, TokcoreError

COMMANDS = (
    *("serve", "split", "analyze", "compare", "inspect", "languages"),
    *("count", "edit", "build", "check", "fetch", "shares"),
)


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """With only the command that is called, so that it imports no other."""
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
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # A vocabulary is millions of objects without cycles, which each collection would go through.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Tokens are in every script, whatever the locale or the pipe would encode.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app(arguments)(list(arguments), prog_name="tokcore")
    except TokcoreError as error:
        from tokcore.cli.common import warn

        warn(f"{error} Use --encoding." if isinstance(error, EncodingError) else str(error))
        sys.exit(2)
