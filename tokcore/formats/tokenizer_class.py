"""The transformers class that a folder's configs name, which applies without a tokenizer.json."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokcore.errors import TokcoreError
from tokcore.formats.configs import is_companion, read_config
from tokcore.formats.detection import File, Form
from tokcore.formats.file_selection import Selection
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.saving import CONFIG_FILE, SPEC_FILE

MODEL_CONFIG_FILE = "config.json"

_FORMS = (Form.PIECES, Form.VOCAB_JSON, Form.VOCAB_TXT)
"""The other formats hold their own settings, or are known by hash."""
_GENERIC = ("", "PreTrainedTokenizer", "PythonBackend", "TokenizersBackend")
_BERT_CLASSES = ("Bert", "ConvBert", "DistilBert", "Electra", "MobileBert", "SqueezeBert")
# For these model types, our own readers give the same ids without importing transformers.
_PLAIN_MODELS = {Form.VOCAB_TXT: ("bert", "distilbert", "electra"), Form.VOCAB_JSON: ("gpt2",)}


@dataclass(frozen=True)
class ClassFolder:
    class_name: str
    """Empty where only the model's type is given."""
    model_type: str
    named_by_tokenizer_config: bool
    files: dict[str, File]
    """By their paths from the folder."""

    @property
    def companions(self) -> list[File]:
        return [file for path, file in self.files.items() if is_companion(path, beside=True)]


def is_bert_class(name: object) -> bool:
    return str(name).removesuffix("Fast").removesuffix("Tokenizer") in _BERT_CLASSES


def class_folder(
    files: Sequence[File], selection: Selection | None, options: LoadOptions
) -> ClassFolder | None:
    """The folder to read with a transformers class; None if `selection`'s reader suffices."""
    if selection and (selection.form not in _FORMS or _overrides_class(selection.form, options)):
        return None
    prefix = selection.main.folder if selection else _config_folder(files)
    if prefix is None:
        return None
    inside = (file for file in files if file.path.startswith(prefix))
    moved = [File(file.path.removeprefix(prefix), file.data, file.encoding) for file in inside]
    by_path = {file.path: file for file in moved}
    own, model = (_config(by_path.get(name)) for name in (CONFIG_FILE, MODEL_CONFIG_FILE))
    name = str(own.get("tokenizer_class") or model.get("tokenizer_class") or "")
    name, model_type = name.removesuffix("Fast"), str(model.get("model_type") or "")
    form = selection.form if selection else None
    if name:
        is_plain = name in _GENERIC or (form == Form.VOCAB_TXT and is_bert_class(name))
    else:
        is_plain = not model_type or (
            form is not None and model_type in _PLAIN_MODELS.get(form, ())
        )
    if is_plain or SPEC_FILE in by_path:
        return None
    return ClassFolder(name, model_type, bool(own.get("tokenizer_class")), by_path)


def _overrides_class(form: Form, options: LoadOptions) -> bool:
    if form == Form.VOCAB_JSON:
        return options.pattern is not None or options.byte_level is not None
    return form == Form.VOCAB_TXT and bool(options.mode or options.segmenter)


def _config_folder(files: Sequence[File]) -> str | None:
    """The one shallowest folder that has a config."""
    folders = {file.folder for file in files if file.name in (CONFIG_FILE, MODEL_CONFIG_FILE)}
    depth = min((folder.count("/") for folder in folders), default=0)
    shallowest = [folder for folder in folders if folder.count("/") == depth]
    return shallowest[0] if len(shallowest) == 1 else None


def _config(file: File | None) -> dict[str, object]:
    try:
        return dict(read_config(file)) if file else {}
    except TokcoreError:
        # A damaged tokenizer_config.json is reported when the companions are read.
        if file and file.name == MODEL_CONFIG_FILE:
            raise
        return {}
