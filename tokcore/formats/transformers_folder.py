"""A folder without a tokenizer.json, read as `AutoTokenizer` reads it."""

from collections.abc import Callable
from typing import Any

from tokcore.errors import TokcoreError, refusing
from tokcore.formats import transformers_loading as loading
from tokcore.formats.detection import File, Form
from tokcore.formats.file_selection import Selection
from tokcore.formats.tokenizer_class import MODEL_CONFIG_FILE, ClassFolder
from tokcore.formats.transformers_contents import contents_of
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.saving import CONFIG_FILE, SPEC_FILE

_SUFFIXES = {Form.PIECES: ".model", Form.VOCAB_JSON: ".json", Form.VOCAB_TXT: ".txt"}
_GENERIC = ("", "TokenizersBackend", "MistralCommonBackend")
_FALLBACK_FILE = "tokenizer.model"
"""transformers gives it to any class, whichever files that lists."""


class ClassReader:
    """`read_alone` reads the vocabulary without its class. That checks it for damage, which many
    classes do not, and lets it be examined where the class cannot be used.
    """

    def __init__(
        self, folder: ClassFolder, selection: Selection | None, read_alone: Callable[[], Contents]
    ) -> None:
        self._folder, self._selection, self._read_alone = folder, selection, read_alone
        self._registered = loading.registered_class_name(folder.model_type)
        self._name = folder.class_name or self._registered
        self._vocabularies: dict[str, File] = {}
        self.used: list[File] = []
        """The folder's files that decided the ids, besides those of the selection."""

    def read(self, options: LoadOptions) -> Contents:
        folder = self._folder
        if not folder.class_name and self._name in _GENERIC:
            return self._read_alone()
        if not folder.named_by_tokenizer_config or self._registered not in ("", self._name):
            self.used.append(folder.files[MODEL_CONFIG_FILE])
        try:
            with refusing(f"{self._name} cannot be built from these files"):
                library = self._build(options)
                contents = contents_of(self._name, library)
        except TokcoreError as error:
            return self._without_splitting(error)
        if self._selection and (self._selection.form == Form.PIECES or library.is_fast):
            self._read_alone()
        return contents

    def _build(self, options: LoadOptions) -> Any:
        settings: dict[str, object] = {"tokenizer_class": self._name}
        if options.lowercase is not None:
            settings["do_lower_case"] = options.lowercase
        absent: list[str] = []
        try:
            absent = self._find_vocabularies()
            return loading.build(self._folder, self._vocabularies, settings)
        except ImportError as error:
            package = loading.missing_package(error)
            raise TokcoreError(
                f"{self._name} needs the package {package}, which is not installed."
            ) from error
        except (AssertionError, OSError, TypeError) as error:
            if absent:
                raise TokcoreError(f"{self._name} lacks {', '.join(absent)}.") from error
            raise

    def _find_vocabularies(self) -> list[str]:
        """Gives the names of the class's files that are absent; some are optional."""
        if (found := loading.class_named(self._name)) is None:
            raise TokcoreError(
                f"{self._name} is not part of transformers, and a folder's own code is never run. "
                "Give the vocabulary without its config to get the ids of that file alone."
            )
        files, listed = self._folder.files, found.vocab_files_names.values()
        expected = [name for name in listed if name not in (SPEC_FILE, CONFIG_FILE)]
        present = {name: files[name] for name in (*expected, _FALLBACK_FILE) if name in files}
        self.used += present.values()
        self._vocabularies = present | self._renamed([n for n in expected if n not in present])
        # Without its files, a class would make up a vocabulary of only its special tokens.
        if listed and not self._vocabularies:
            raise TokcoreError(f"{self._name} needs {' and '.join(expected) or SPEC_FILE}.")
        return [name for name in expected if name not in self._vocabularies]

    def _renamed(self, absent: list[str]) -> dict[str, File]:
        """Files that were recognised by their content, under the names that the class expects."""
        selection, renamed = self._selection, {}
        if selection and all(file.name != selection.main.name for file in self.used):
            fitting = [name for name in absent if name.endswith(_SUFFIXES[selection.form])]
            renamed = dict.fromkeys(fitting[:1], selection.main)
        if selection and selection.merges and "merges.txt" in absent:
            renamed["merges.txt"] = selection.merges
        return renamed

    def _without_splitting(self, error: TokcoreError) -> Contents:
        try:
            contents = self._read_alone()
        except TokcoreError:
            # Our own readers do not know every class's files, so their error may be misleading.
            is_pieces = self._selection and self._selection.form == Form.PIECES
            if isinstance(error.__cause__, ImportError) or (self._vocabularies and not is_pieces):
                raise error from None
            raise
        contents.choices, contents.refusal = [], str(error)
        return contents
