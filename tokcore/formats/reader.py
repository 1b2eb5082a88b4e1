"""Reads a set of files as a Tokenizer."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import limits
from tokcore.formats.archive import is_zip, unzip
from tokcore.formats.configs import Companions, read_companions
from tokcore.formats.detection import File, Form
from tokcore.formats.file_selection import Selection, select
from tokcore.formats.gguf_metadata import header_of
from tokcore.formats.tokenizer_class import ClassFolder, class_folder
from tokcore.tokenizer import LoadOptions, SourceFiles, Tokenizer
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import BUILD_FILE, OPTIONS_KEY, spec_files

# Each has `read(selection, companions, options)`, and is imported only for its own files.
_READERS = {
    Form.SPEC: "tokenizer_json",
    Form.TEKKEN: "tekken",
    Form.PIECES: "sentencepiece_model",
    Form.RANKS: "rank_file",
    Form.VOCAB_JSON: "vocab_merges",
    Form.VOCAB_TXT: "vocab_txt",
    Form.GGUF: "gguf_vocabulary",
}


def read(source: SourceFiles) -> Tokenizer:
    """The result's own source holds only the files that were used."""
    files = [File(path, data, source.options.encoding) for path, data in _opened(source).items()]
    if sidecars := [file for file in files if file.name == BUILD_FILE]:
        beside = {file.name: file.data for file in files if file.folder == sidecars[0].folder}
        return _read_built(replace(source, files=beside))
    try:
        selection = select(source.name, files)
    except TokcoreError as error:
        # Some classes have files that no reader here knows, or none at all.
        if folder := class_folder(files, None, source.options):
            return _read_class(source, folder, None, partial(_raise, error))
        raise
    companions = read_companions(selection.companions)
    damaged = f"{selection.main.name} is a damaged {selection.form.value}"
    with refusing(damaged):
        options = _options(source, companions)
    source = replace(source, files=_used(selection), options=options)
    if selection.form == Form.VOCAB_TXT and options.mode:
        return _read_built(source)

    def read_alone() -> Contents:
        with refusing(damaged):
            reader = import_module(f"tokcore.formats.{_READERS[selection.form]}")
            contents: Contents = reader.read(selection, companions, options)
            return contents

    if folder := class_folder(files, selection, options):
        return _read_class(source, folder, selection, read_alone)
    return _assemble(source, read_alone(), companions, selection.note)


def matches_digest(source: SourceFiles, stored: str) -> bool:
    """Whether a link, a recipe or saved frequencies were made with these files.

    Version 1 of each left out the files that are read only for a folder's tokenizer class.
    """
    if source.digest == stored:
        return True
    with suppress(TokcoreError):
        selection = select(source.name, [File(*each) for each in source.files.items()])
        return replace(source, files=_used(selection)).digest == stored
    return False


def from_spec(
    name: str,
    spec: Json,
    config: Mapping[str, object] | None = None,
    chat_templates: Mapping[str, str] | None = None,
) -> Tokenizer:
    """A tokenizer that was edited or built, read from the same files that saving it writes."""
    return read(SourceFiles(name, spec_files(spec, dict(config or {}), chat_templates or {})))


def _opened(source: SourceFiles) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path, data in source.files.items():
        data = header_of(path, data) if data.startswith(b"GGUF") else data
        limits.check_size(path, len(data))
        files |= unzip(path, data) if is_zip(data) else {path: data}
        size = sum(map(len, files.values()))
        limits.check_size(source.name, size, limits.MAX_UNZIPPED_BYTES, "MB unzipped")
    return files


def _used(selection: Selection) -> dict[str, bytes]:
    files = {file.name: file.data for file in (selection.main, selection.merges) if file}
    return files | {file.path: file.data for file in selection.companions}


def _options(source: SourceFiles, companions: Companions) -> LoadOptions:
    options = LoadOptions().updated(companions.config.get(OPTIONS_KEY, {}) | source.options.given())
    return replace(options, mode="word") if options.segmenter and not options.mode else options


def _raise(error: TokcoreError) -> Contents:
    raise error


def _read_class(
    source: SourceFiles,
    folder: ClassFolder,
    selection: Selection | None,
    read_alone: Callable[[], Contents],
) -> Tokenizer:
    from tokcore.formats.transformers_folder import ClassReader

    companions = read_companions(folder.companions)
    with refusing(f"{source.name} has a damaged config"):
        options = _options(source, companions)
    reader = ClassReader(folder, selection, read_alone)
    contents = reader.read(options)
    files = {file.path: file.data for file in (*reader.used, *folder.companions)}
    source = replace(source, files=(_used(selection) if selection else {}) | files, options=options)
    return _assemble(source, contents, companions, None)


def _read_built(source: SourceFiles) -> Tokenizer:
    with refusing(f"{source.name} is damaged"):
        contents = import_module("tokcore.formats.built_vocabulary").read(source)
    return _assemble(source, contents, Companions(), None)


def _assemble(
    source: SourceFiles, contents: Contents, companions: Companions, note: str | None
) -> Tokenizer:
    notes = [note, *contents.notes, *(choice.reason for choice in contents.choices)]
    return Tokenizer(
        source=source,
        contents=contents,
        config={**contents.config, **companions.config},
        chat_templates={**contents.chat_templates, **companions.chat_templates},
        notes=tuple(filter(None, notes)),
    )
