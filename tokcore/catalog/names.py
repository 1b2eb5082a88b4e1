"""The names and titles that tokenizers are offered under."""

import os
from pathlib import Path

from tokcore.catalog.families import FAMILIES, Family, family_named
from tokcore.formats.configs import is_companion
from tokcore.formats.file_selection import may_belong

DEFAULT_LINEUP = ("cl100k_base", "o200k_base", "bert", "llama3")


def title(name: str) -> str:
    return FAMILIES[name].title if name in FAMILIES else name


def full_title(name: str) -> str:
    """With the name that commands take, where the title does not show it: `GPT-4 (cl100k_base)`."""
    is_encoding = name in FAMILIES and name.endswith("_base")
    return f"{title(name)} ({name})" if is_encoding else title(name)


def offered_names() -> list[str]:
    """The built-in names, then the other tokenizers in TOKCORE_TOKENIZERS."""
    own = [name for name in operators_tokenizers() if not _family_supplied_by(name)]
    return [*FAMILIES, *own]


def operators_tokenizers() -> dict[str, Path]:
    """The files and folders in TOKCORE_TOKENIZERS, by name; the first folder wins."""
    found: dict[str, Path] = {}
    for folder in filter(None, os.environ.get("TOKCORE_TOKENIZERS", "").split(os.pathsep)):
        for path in sorted(Path(folder).expanduser().glob("*")):
            if may_belong(path.name) and not is_companion(path.name):
                found.setdefault(path.name if path.is_dir() else path.stem, path)
    return found


def supplied_files(family: Family) -> Path | None:
    """The operator's file or folder for a family, which is used instead of a download."""
    supplied = operators_tokenizers()
    spelt = (path for name, path in supplied.items() if _family_supplied_by(name) is family)
    return supplied.get(family.name) or next(spelt, None)


def _family_supplied_by(name: str) -> Family | None:
    """`deepseek_v3` supplies `deepseek-v3`. A file that is checked by hash needs the exact name."""
    family = family_named(name)
    return None if family and family.is_rank_file and name not in FAMILIES else family
