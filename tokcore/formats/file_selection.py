"""Selects a tokenizer's files from a folder, zip or upload."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath

from tokcore.errors import TokcoreError
from tokcore.formats.configs import is_companion
from tokcore.formats.detection import File, Form
from tokcore.formats.gguf_metadata import lacks_tokens

USUAL_NAMES = (
    "tokenizer.json",
    "tekken.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.json",
    "encoder.json",
    "vocab.txt",
    "merges.txt",
    "vocab.bpe",
)
"""In order of preference."""

CLASS_FILES = (
    *("config.json", "source.spm", "target.spm", "spm.model", "spm_char.model"),
    *("sentencepiece.model", "bpe.codes", "dict.txt", "prophetnet.tokenizer"),
    *("vocab-src.json", "vocab-tgt.json", "target_vocab.json", "entity_vocab.json"),
    *("byte_maps.json", "emoji.json", "normalizer.json"),
    *("word_pronunciation.json", "word_shape.json"),
)
"""Further files that transformers' classes read in a folder without a tokenizer.json."""

_UNRELATED = {
    *(".bin", ".ckpt", ".h5", ".msgpack", ".npy", ".npz", ".onnx", ".ot", ".pkl", ".pt", ".pth"),
    *(".safetensors", ".tflite", ".arrow", ".csv", ".jsonl", ".parquet", ".tsv"),
    *(".jpg", ".md", ".pdf", ".png", ".py", ".pyc"),
}


def may_belong(path: str) -> bool:
    """Whether a file in a folder, zip or repository is worth opening. Weights and code are not."""
    place = PurePosixPath(path)
    hidden = any(part.startswith((".", "__MACOSX")) for part in place.parts)
    return not hidden and place.suffix.lower() not in _UNRELATED


@dataclass(frozen=True)
class Selection:
    form: Form
    main: File
    merges: File | None
    companions: list[File]
    """With paths from the main file's folder."""
    note: str | None


def select(name: str, files: Sequence[File]) -> Selection:
    """The tokenizer in the shallowest folder that has one."""
    candidates = [file for file in files if not is_companion(file.path)]
    for _, level in groupby(sorted(candidates, key=_depth), _depth):
        folder = attrgetter("folder")
        folders = [list(group) for _, group in groupby(sorted(level, key=folder), folder)]
        found = [each for group in folders if (each := _in_folder(group, files))]
        if len(found) > 1:
            places = ", ".join(each.main.path for each in found[:5])
            raise TokcoreError(f"{name} holds several tokenizers ({places}); give one of them.")
        if found:
            return found[0]
    raise _nothing_in(name, files)


def _depth(file: File) -> int:
    return file.path.count("/")


def _in_folder(files: list[File], everything: Sequence[File]) -> Selection | None:
    usual = sorted(
        (file for file in files if file.name.lower() in USUAL_NAMES),
        key=lambda file: USUAL_NAMES.index(file.name.lower()),
    )
    # A damaged file of the usual name is an error: another beside it may have other ids.
    if usual and (form := usual[0].form()) not in (Form.MERGES, Form.CONFIG):
        main, others = usual[0], [file for file in usual[1:] if "merges" not in file.name.lower()]
    else:
        mains = [pair for pair in _recognised(files) if pair[0] not in (Form.MERGES, Form.CONFIG)]
        if not mains:
            return None
        form = min((form for form, _ in mains), key=list(Form).index)
        alike = [file for each, file in mains if each == form]
        # A projector or an adapter is a GGUF file too, but has no tokens.
        main, *rivals = sorted(
            alike, key=lambda file: form == Form.GGUF and lacks_tokens(file.data)
        )
        if rivals and form != Form.GGUF:
            names = ", ".join(file.name for file in [main, *rivals][:5])
            raise TokcoreError(f"There are several tokenizers ({names}); give one of them.")
        others = [file for _, file in mains if file is not main]
    merges = _merges(files) if form == Form.VOCAB_JSON else None
    if main.name == USUAL_NAMES[0]:
        # transformers saves the same vocabulary in its older formats beside a tokenizer.json.
        others = [file for file in others if file.name not in USUAL_NAMES[2:]]
    unused = ", ".join(file.name for file in others if file is not merges)
    inside = (file for file in everything if file.path.startswith(main.folder))
    moved = [File(file.path.removeprefix(main.folder), file.data) for file in inside]
    companions = [file for file in moved if is_companion(file.path, beside=True)]
    note = f"Loaded {main.name} and ignored {unused}." if unused else None
    return Selection(form, main, merges, companions, note)


def _merges(files: list[File]) -> File | None:
    for file in files:
        if file.name.lower() in ("merges.txt", "vocab.bpe"):
            file.form()
            return file
    return next((file for form, file in _recognised(files) if form == Form.MERGES), None)


def _recognised(files: Sequence[File]) -> Iterator[tuple[Form, File]]:
    for file in files:
        try:
            yield file.form(), file
        except TokcoreError:
            continue


def _nothing_in(name: str, files: Sequence[File]) -> TokcoreError:
    if len(files) == 1 and not is_companion(files[0].path):
        files[0].form()
    forms = dict(_recognised(files))
    if Form.MERGES in forms:
        return TokcoreError(
            f"{forms[Form.MERGES].name} holds only merges; add vocab.json or encoder.json."
        )
    wanted = "tokenizer.json, tokenizer.model or the vocabulary files"
    if Form.CONFIG in forms and len(files) == 1 and files[0].name == name:
        return TokcoreError(f"{name} is a config or other JSON, not a tokenizer; give {wanted}.")
    if Form.CONFIG in forms:
        return TokcoreError(
            f"{name} has only a config ({forms[Form.CONFIG].name}) and no tokenizer; add {wanted}."
        )
    return TokcoreError(f"{name} holds no tokenizer; expected {wanted}.")
