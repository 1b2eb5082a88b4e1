"""Where the dashboard's files are, in a checkout and in an installed wheel."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]

APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_FOLDER / "assets"
SHELL = Path(__file__).resolve().with_name("main.py")


@cache
def read_asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def read_sample(name: str) -> str:
    return read_asset(f"samples/{name}.txt").rstrip("\n")
