"""Builds a folder's tokenizer with `AutoTokenizer`, giving it only data that has been checked."""

import contextlib
import json
import os
import re
import tempfile
import warnings
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import ADDED_FILE, SPECIALS_FILE, read_config
from tokcore.formats.detection import File
from tokcore.formats.tokenizer_class import ClassFolder
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import CONFIG_FILE, OPTIONS_KEY

# Such a setting would open a file outside the folder, run code, or turn sampling on.
_UNSAFE_SETTING = re.compile(
    r".*(file|files|path|dir|spm|vocab|merges|object|template|option)"
    rf"|auto_map|init_inputs|sp_model_kwargs|dropout|{OPTIONS_KEY}"
)
_OUTSIDE_DICTIONARIES = ("mecab_option", "sudachi_config_path", "sudachi_resource_dir")
_TOKEN_COUNTS = ("extra_ids", "offset", "num_madeup_words")
_REGISTRY = "transformers.models.auto.tokenization_auto"
_PROBE = "A probe."


def registered_class_name(model_type: str) -> str:
    """The class that transformers uses for a type of model, or an empty string."""
    return str(_transformers(_REGISTRY).TOKENIZER_MAPPING_NAMES.get(model_type) or "").removesuffix(
        "Fast"
    )


def class_named(name: str) -> Any:
    """None unless it is one of transformers' own tokenizer classes."""
    found = (
        _transformers(_REGISTRY).tokenizer_class_from_name(name) if name.isidentifier() else None
    )
    if found and getattr(found, "is_dummy", False):
        found()  # Raises an ImportError that names the missing package.
    base = _transformers().PreTrainedTokenizerBase
    return found if isinstance(found, type) and issubclass(found, base) else None


def build(folder: ClassFolder, vocabularies: Mapping[str, File], settings: Json) -> Any:
    """`vocabularies` are by the names that the class expects; `settings` override the config."""
    configs = {
        name: _checked(read_config(folder.files[name]))
        for name in (CONFIG_FILE, SPECIALS_FILE)
        if name in folder.files
    }
    configs[CONFIG_FILE] = configs.get(CONFIG_FILE, {}) | settings
    if ADDED_FILE in folder.files:
        configs[ADDED_FILE] = read_config(folder.files[ADDED_FILE])
    model_config = _transformers().PreTrainedConfig()
    model_config.model_type = folder.model_type
    # The classes read only from disk. They do so while they are built, so the copies can go.
    with tempfile.TemporaryDirectory(prefix="tokcore-") as copies, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, config in configs.items():
            Path(copies, name).write_text(json.dumps(config), encoding="ascii")
        for name, file in vocabularies.items():
            Path(copies, name).write_bytes(_as_plain_file(name, file))
        library = _transformers().AutoTokenizer.from_pretrained(
            copies, config=model_config, trust_remote_code=False, local_files_only=True
        )
    # Some classes import their packages only now.
    library.tokenize(_PROBE)
    # A call puts translation classes into their source mode. Layout classes refuse plain text.
    with contextlib.suppress(ValueError, AssertionError):
        library(_PROBE)
    return library


def missing_package(error: ImportError) -> str:
    named = re.search(r"(?:pip install|need to install|requires the) `?([\w-]+)", str(error))
    return named[1] if named else error.name or "a package"


def _transformers(module: str = "transformers") -> Any:
    # Otherwise the import prints advice to install PyTorch, which tokenizers do not need.
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    return import_module(module)


def _checked(config: Json) -> Json:
    for key in _OUTSIDE_DICTIONARIES:
        if config.get(key):
            raise TokcoreError(f"Its {key} setting points to files outside the folder.")
    for key in _TOKEN_COUNTS:
        if isinstance(config.get(key), int):
            limits.check(CONFIG_FILE, config[key], limits.MAX_ADDED_TOKENS, "added tokens")
    return {
        key: _checked(value) if key.endswith("_kwargs") and isinstance(value, dict) else value
        for key, value in config.items()
        if isinstance(value, bool) or not _UNSAFE_SETTING.fullmatch(key)
    }


def _as_plain_file(name: str, file: File) -> bytes:
    """The classes read UTF-8 without a BOM, and take trailing blanks for part of a token."""
    if name.endswith((".model", ".spm")):
        return file.data
    if name.endswith(".json"):
        return json.dumps(file.json).encode()
    return "".join(f"{line}\n" for line in file.lines(limits.MAX_MERGES, "lines")).encode()
