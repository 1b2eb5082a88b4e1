"""A tokenizer as files, and files as a zip."""

import io
import json
import zipfile
from collections.abc import Mapping

import orjson

from tokcore.tokenizer.pipeline import Json, Pipeline
from tokcore.tokenizer.source import SourceFiles
from tokcore.tokenizer.transformers_classes import GENERIC_CLASS, class_keeps_ids, default_roles

SPEC_FILE = "tokenizer.json"
CONFIG_FILE = "tokenizer_config.json"
BUILD_FILE = "tokcore.json"
TEMPLATE_FILE = "chat_template.jinja"
TEMPLATE_FOLDER = "additional_chat_templates"
OPTIONS_KEY = "tokcore_options"
"""In the config: the load options of a tokenizer that is saved in its source's format."""

_CLASS_KEYS = ("add_bos_token", "add_eos_token", "add_prefix_space", "extra_ids")
"""Settings of a model's own class. With them, the generic class would change the pipeline."""

_REBUILDING_KEYS = (
    "added_tokens_decoder",
    "auto_map",
    "backend",
    "fast_tokenizer_files",
    "merges_file",
    "name_or_path",
    "special_tokens_map_file",
    "tokenizer_file",
    "vocab_file",
    OPTIONS_KEY,
)
"""With these, `AutoTokenizer` changes the pipeline, runs code or looks for other files."""

_USUAL_ROLES = {
    "bos_token": ("<s>", "<|begin_of_text|>"),
    "cls_token": ("[CLS]",),
    "eos_token": ("</s>", "<|end_of_text|>", "<|endoftext|>"),
    "mask_token": ("[MASK]", "<mask>"),
    "pad_token": ("[PAD]", "<pad>"),
    "sep_token": ("[SEP]",),
    "unk_token": ("[UNK]", "<unk>"),
}
"""Older configs leave these to the model's own class, which the generic class does not replace."""


def spec_files(spec: Json, config: Json, chat_templates: Mapping[str, str]) -> dict[str, bytes]:
    """Files that `tokenizers` and `AutoTokenizer` load with the spec's own ids."""
    config = {key: config[key] for key in config if key not in _REBUILDING_KEYS}
    pipeline = Pipeline.of_spec(spec)
    if not class_keeps_ids(pipeline, config, spec["model"]["vocab"]):
        config = _for_generic_class(config, pipeline)
    _keep_declared_tokens(config, {token["content"] for token in pipeline.added_tokens})
    model = spec["model"] | ({"dropout": None} if "dropout" in spec["model"] else {})
    files = {
        SPEC_FILE: orjson.dumps(spec | {"model": model, "truncation": None, "padding": None}),
        CONFIG_FILE: _readable(config),
    }
    for name, template in chat_templates.items():
        path = TEMPLATE_FILE if name == "default" else f"{TEMPLATE_FOLDER}/{name}.jinja"
        files[path] = template.encode()
    return files


def _for_generic_class(config: Json, pipeline: Pipeline) -> Json:
    """The config with what the model's own class would have supplied written out."""
    declared = {token["content"] for token in pipeline.added_tokens}
    roles = {role: token for role, token in default_roles(config).items() if token in declared}
    config = roles | {key: config[key] for key in config if key not in _CLASS_KEYS}
    specials = {token["content"] for token in pipeline.special_tokens}
    for role, usual in _USUAL_ROLES.items():
        if named := next((token for token in usual if token in specials), None):
            config.setdefault(role, named)
    if {"<s>", "</s>", "<mask>"} <= specials:  # RoBERTa's family
        config = {"cls_token": "<s>", "sep_token": "</s>"} | config
    # BERT's class returns a pair's segment ids by default; these two classes do not.
    takes_segments = not str(config.get("tokenizer_class")).startswith(("DistilBert", "MPNet"))
    if pipeline.model.get("type") == "WordPiece":
        segments = ["token_type_ids"] * takes_segments
        config.setdefault("model_input_names", ["input_ids", *segments, "attention_mask"])
    return config | {"tokenizer_class": GENERIC_CLASS}


def source_files(source: SourceFiles, config: Json) -> dict[str, bytes]:
    files = dict(source.files)
    if options := source.options.given():
        files[CONFIG_FILE] = _readable(config | {OPTIONS_KEY: options})
    return files


def _keep_declared_tokens(config: Json, declared: set[str]) -> None:
    """`AutoTokenizer` adds any token that the config names, which would change ids."""
    for key, value in list(config.items()):
        if key.endswith("_token") and isinstance(value, str) and value not in declared:
            del config[key]
        elif key.endswith("_special_tokens") and isinstance(value, list):
            config[key] = [token for token in value if token in declared]


def _readable(config: Json) -> bytes:
    # The standard library, since `model_max_length` is often past 64 bits.
    return json.dumps(config, indent=2, ensure_ascii=False, sort_keys=True).encode() + b"\n"


def zip_files(files: Mapping[str, bytes]) -> bytes:
    """A reproducible zip: the same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return buffer.getvalue()
