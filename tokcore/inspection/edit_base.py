"""The tokenizer that an edited one was made from, where that is known."""

import os
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from tokcore.catalog import load_public
from tokcore.catalog.loading import with_vocabulary
from tokcore.errors import TokcoreError
from tokcore.report import Frozen
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.contents import Contents

ID_MAP_FILE = "id_map.json"

_bases: WeakKeyDictionary[Contents, Tokenizer] = WeakKeyDictionary()


class PublicBase(Frozen):
    """A built-in tokenizer or a Hub repository, as a saved edit names it."""

    name: str
    revision: str | None
    digest: str


class _IdMapFile(BaseModel):
    source: PublicBase | None = None


def public_base(base: Tokenizer) -> PublicBase | None:
    """None for local files, whose path must not end up in a folder that may be published."""
    if not (origin := base.source.origin):
        return None
    return PublicBase(name=origin.name, revision=origin.revision, digest=base.digest)


def remember_base(edited: Tokenizer, base: Tokenizer) -> None:
    if edited.contents is not base.contents:
        _bases[edited.contents] = base


def base_of(tokenizer: Tokenizer) -> Tokenizer | None:
    return _bases.get(tokenizer.contents)


def saved_base(source: object) -> Tokenizer | None:
    """The base that a saved folder's id map names, if those very files can be loaded."""
    if not isinstance(source, str | os.PathLike):
        return None
    with suppress(OSError, ValueError, TokcoreError):
        path = Path(source).expanduser()
        file = (path.parent if path.is_file() else path) / ID_MAP_FILE
        if named := _IdMapFile.model_validate_json(file.read_bytes()).source:
            revision = named.revision if "/" in named.name else None
            base = with_vocabulary(load_public(named.name, revision))
            return base if base.digest == named.digest else None
    return None
