"""The files beside a model's weights that an edit of its vocabulary leaves as they are."""

from __future__ import annotations

import re

from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.source import SENTENCE_CONFIG
from tokcore.weights.checkpoint import Checkpoint
from tokcore.weights.configs import parse_json
from tokcore.weights.roles import token_tables
from tokcore.weights.tensors import PICKLE, pickle_error, read_shard

_MODULES_FILE = "modules.json"
_COPIED = re.compile(
    rf"modules\.json|config_sentence_transformers\.json|{SENTENCE_CONFIG.pattern}"
    r"|normalizer\.json|(?i:licen[cs]e|notice|use_policy)[^/]*"
)


def files_to_copy(checkpoint: Checkpoint) -> list[str]:
    """Never exports such as ONNX files, which would keep the old ids."""
    files = checkpoint.files
    names = list(filter(_COPIED.fullmatch, files.names))
    if "auto_map" in checkpoint.stated:
        names += [name for name in files.names if name.endswith(".py") and "/" not in name]
    if _MODULES_FILE in files.names:
        with refusing(f"{_MODULES_FILE} of {files.name} cannot be understood"):
            modules = parse_json(files.read_small(_MODULES_FILE), _MODULES_FILE)
            folders = [str(module["path"]) for module in modules if module["path"]]
        for folder in folders:
            names += _module_files(checkpoint, folder)
    return names


def _module_files(checkpoint: Checkpoint, folder: str) -> list[str]:
    """The files of a sentence-transformers module, such as 1_Pooling or 2_Dense."""
    files, text = checkpoint.files, checkpoint.text
    inside = [name for name in files.names if name.rpartition("/")[0] == folder]
    weights = [name for name in inside if name.endswith(".safetensors")]
    if not weights and (pickles := list(filter(PICKLE.fullmatch, inside))):
        raise pickle_error(files, pickles[0])
    for name in weights:
        if tables := token_tables(read_shard(files, name).tensors, text.full, {text.rows}):
            raise TokcoreError(f"{name} has a token table of its own, {tables[0].tensor.name}.")
    return [name for name in inside if not PICKLE.fullmatch(name)]
