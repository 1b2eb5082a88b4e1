"""What the tokenizer classes of `transformers` do to a tokenizer.json.

A class takes only the vocabulary from the file, and rebuilds the stages from its own code and the
config. Describing the classes here spares every save the import of `transformers`, and means that
no uploaded config chooses code to run. A test checks each description against the library.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tokcore.tokenizer.patterns import PATTERNS, split_step
from tokcore.tokenizer.pipeline import Json, Pipeline, steps
from tokcore.tokenizer.spelling import BYTE_FALLBACK

GENERIC_CLASS = "PreTrainedTokenizerFast"
"""Loads a tokenizer.json as it is."""

_DEFAULTS = {"use_regex": True, "split": True, "max_input_chars_per_word": 100}
_BPE_SETTINGS = ("unk_token", "continuing_subword_prefix", "end_of_word_suffix", "fuse_unk")
_BPE = {"type": "BPE", **dict.fromkeys([*_BPE_SETTINGS, "byte_fallback", "ignore_merges"])}


def _roles(**spellings: str) -> dict[str, str]:
    return {f"{role}_token": spelling for role, spelling in spellings.items()}


_END = "<|endoftext|>"
_GPT2 = _roles(unk=_END, bos=_END, eos=_END)
_BERT = _roles(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_LLAMA = _roles(unk="<unk>", bos="<s>", eos="</s>")
_ROBERTA = _LLAMA | _roles(sep="</s>", cls="<s>", pad="<pad>", mask="<mask>")

DEFAULT_ROLES = {
    "GPT2": _GPT2,
    "Whisper": _GPT2,
    "GPTNeoX": _GPT2 | _roles(pad="<|padding|>"),
    "Qwen2": _roles(unk=_END, eos=_END, pad=_END),
    "Roberta": _ROBERTA,
    "Bart": _ROBERTA,
    "XLMRoberta": _ROBERTA,
    "Bert": _BERT,
    "DistilBert": _BERT,
    "Electra": _BERT,
    "MPNet": _ROBERTA | _roles(unk="[UNK]"),
    "Gemma": _roles(unk="<unk>", bos="<bos>", eos="<eos>", pad="<pad>", mask="<mask>"),
    "Llama": _LLAMA,
    "T5": _roles(unk="<unk>", eos="</s>", pad="<pad>"),
}
"""The described classes, without `Tokenizer` in their names, and their default special tokens."""


@dataclass(frozen=True)
class _Rebuilt:
    """Each step has only the settings that decide ids."""

    model: Json
    pre_tokenizer: Sequence[Json]
    normalizer: Sequence[Json] = ()
    frame: Sequence[str | None] | None = None
    """If the class replaces the post-processor: its tokens, with None in the text's position."""
    extra_tokens: Sequence[str] = ()


def default_roles(config: Mapping[str, Any]) -> dict[str, str]:
    return DEFAULT_ROLES.get(_short_name(config), {})


def named_class(config: Mapping[str, Any]) -> str | None:
    """The config's `tokenizer_class`, unless that is a generic one."""
    name = config.get("tokenizer_class")
    generic = (GENERIC_CLASS, "PreTrainedTokenizer", "TokenizersBackend")
    return name if isinstance(name, str) and name not in generic else None


def class_keeps_ids(pipeline: Pipeline, config: Mapping[str, Any], vocab: Container[str]) -> bool:
    """Whether the config's class is known to give this pipeline's ids."""
    if not (defaults := default_roles(config)):
        return False
    roles = {role: config.get(role, spelling) for role, spelling in defaults.items()}
    roles = {role: v.get("content") if isinstance(v, dict) else v for role, v in roles.items()}
    rebuilt = _rebuilt(_short_name(config), config, roles, pipeline)
    if pipeline.byte_fallback and all(byte in vocab for byte in BYTE_FALLBACK):
        # No character is unknown, so the unknown token changes no id.
        model = {name: value for name, value in rebuilt.model.items() if name != "unk_token"}
        rebuilt = replace(rebuilt, model=model)
    id_of = {token["content"]: token["id"] for token in pipeline.added_tokens}
    frame = [-1 if token is None else id_of.get(str(token)) for token in rebuilt.frame or ()]
    return (
        # The class would add a special token that the file does not declare.
        all(str(token) in id_of for token in (*roles.values(), *rebuilt.extra_tokens) if token)
        and _match([pipeline.model], [rebuilt.model])
        and _match(steps(pipeline.normalizer), rebuilt.normalizer)
        and _match(steps(pipeline.pre_tokenizer), rebuilt.pre_tokenizer)
        and (rebuilt.frame is None or pipeline.frame([-1]) == frame)
    )


def _short_name(config: Mapping[str, Any]) -> str:
    return (named_class(config) or "").removesuffix("Fast").removesuffix("Tokenizer")


def _rebuilt(name: str, config: Mapping[str, Any], roles: Json, pipeline: Pipeline) -> _Rebuilt:
    prefix_space, unknown = config.get("add_prefix_space"), roles["unk_token"]
    byte_level = {"type": "ByteLevel", "add_prefix_space": prefix_space, "use_regex": True}
    fallback = _BPE | {"unk_token": unknown, "fuse_unk": True, "byte_fallback": True}
    framed = [roles.get("cls_token"), None, roles.get("sep_token")]
    match name:
        case "GPT2" | "Whisper":
            return _Rebuilt(_BPE, [byte_level])
        case "GPTNeoX":
            return _Rebuilt(_BPE, [byte_level], [{"type": "NFC"}], [None])
        case "Roberta" | "Bart":
            return _Rebuilt(_BPE, [byte_level], frame=framed)
        case "Qwen2":
            cuts = [split_step(PATTERNS["qwen2"]), byte_level | {"use_regex": False}]
            return _Rebuilt(_BPE, cuts, [{"type": "NFC"}])
        case "Gemma":
            space = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
            # The class splits at spaces, of which the normalizer has left none.
            split = [{"type": "Split", "pattern": {"String": " "}, "invert": False}]
            return _Rebuilt(fallback, split if pipeline.pre_tokenizer else [], [space])
        case "Llama":
            scheme = "always" if config.get("legacy") else "first"
            metaspace = _metaspace("never" if prefix_space is False else scheme)
            return _Rebuilt(fallback | {"unk_token": None}, [metaspace | {"split": False}])
        case "T5":
            count, most = config.get("extra_ids", 100), len(pipeline.added_tokens) + 1
            sentinels = range(min(count, most) if isinstance(count, int) else most)
            unigram = replace(_unigram(2, "always", pipeline), frame=[None, "</s>"])
            return replace(unigram, extra_tokens=[f"<extra_id_{n}>" for n in sentinels])
        case "XLMRoberta":
            unigram = _unigram(3, "never" if prefix_space is False else "always", pipeline)
            return replace(unigram, frame=[roles["bos_token"], None, roles["eos_token"]])
    model = {"type": "WordPiece", "unk_token": unknown, "continuing_subword_prefix": "##"}
    model["max_input_chars_per_word"] = 100
    return _Rebuilt(model, [{"type": "BertPreTokenizer"}], [_bert_normalizer(config)], framed)


def _metaspace(scheme: str) -> Json:
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": True}


def _unigram(unk_id: int, scheme: str, pipeline: Pipeline) -> _Rebuilt:
    """These classes keep the file's first Precompiled normalizer and no other."""
    precompiled = [step for step in steps(pipeline.normalizer) if step.get("type") == "Precompiled"]
    model = {"type": "Unigram", "unk_id": unk_id, "byte_fallback": False}
    return _Rebuilt(model, [{"type": "WhitespaceSplit"}, _metaspace(scheme)], precompiled[:1])


def _bert_normalizer(config: Mapping[str, Any]) -> Json:
    lowercase, strip = config.get("do_lower_case", True), config.get("strip_accents")
    return {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": config.get("tokenize_chinese_chars", True),
        "strip_accents": lowercase if strip is None else strip,
        "lowercase": lowercase,
    }


def _match(actual: Sequence[Json], expected: Sequence[Json]) -> bool:
    """Null, false and an empty string all mean that a setting is off."""
    return len(actual) == len(expected) and all(
        (_setting(step, name) or None) == (value or None)
        for step, wanted in zip(actual, expected, strict=True)
        for name, value in wanted.items()
    )


def _setting(step: Json, name: str) -> Any:
    if name == "strip_accents" and step.get(name) is None:
        return step.get("lowercase")
    if name == "prepend_scheme":
        return "never" if step.get("add_prefix_space") is False else step.get(name, "always")
    return step.get(name, _DEFAULTS.get(name))
