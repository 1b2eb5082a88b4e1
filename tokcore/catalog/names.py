"""The names that tokenizers go by."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from tokcore.errors import TokcoreError
from tokcore.formats.configs import is_companion
from tokcore.formats.published_ranks import openai_encoding_of
from tokcore.formats.selection import may_belong


@dataclass(frozen=True)
class BuiltIn:
    title: str
    hub_id: str | None = None


BUILT_INS = {
    "cl100k_base": BuiltIn("GPT-4"),
    "o200k_base": BuiltIn("GPT-4o"),
    "bert": BuiltIn("BERT", "google-bert/bert-base-uncased"),
    "llama3": BuiltIn("Llama 3"),
    "llama4": BuiltIn("Llama 4"),
    "gpt2": BuiltIn("GPT-2", "openai-community/gpt2"),
    "p50k_base": BuiltIn("Codex"),
    "r50k_base": BuiltIn("GPT-3"),
    "bert-cased": BuiltIn("BERT cased", "google-bert/bert-base-cased"),
    "bert-chinese": BuiltIn("BERT Chinese", "google-bert/bert-base-chinese"),
    "bert-multilingual": BuiltIn("BERT multilingual", "google-bert/bert-base-multilingual-cased"),
    "roberta": BuiltIn("RoBERTa", "FacebookAI/roberta-base"),
    "xlm-roberta": BuiltIn("XLM-R", "FacebookAI/xlm-roberta-base"),
    "t5": BuiltIn("T5", "google-t5/t5-small"),
    "smollm2": BuiltIn("SmolLM2", "HuggingFaceTB/SmolLM2-135M-Instruct"),
}
DEFAULT_LINEUP = ("cl100k_base", "o200k_base", "bert", "llama3")

_NOT_PUBLIC = re.compile(r"(anthropic/|google/|x-?ai/)?(claude|gemini|grok-[3-9])\b")
_LLAMA = re.compile(r"(meta[ -])?llama[ _-]?([34])([.:_ -].*)?")


def title(name: str) -> str:
    return BUILT_INS[name].title if name in BUILT_INS else name


def full_title(name: str) -> str:
    """With the name that commands take, where the title does not show it: `GPT-4 (cl100k_base)`."""
    is_encoding = name in BUILT_INS and name.endswith("_base")
    return f"{title(name)} ({name})" if is_encoding else title(name)


def offered_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_INS, *operators_tokenizers()]))


def operators_tokenizers() -> dict[str, Path]:
    """The files and folders in TOKCORE_TOKENIZERS, by name; the first folder wins."""
    found: dict[str, Path] = {}
    for folder in filter(None, os.environ.get("TOKCORE_TOKENIZERS", "").split(os.pathsep)):
        for path in sorted(Path(folder).expanduser().glob("*")):
            if may_belong(path.name) and not is_companion(path.name):
                found.setdefault(path.name if path.is_dir() else path.stem, path)
    return found


def names_a_model(name: str) -> bool:
    """Whether a name is one model's, such as `gpt-4o-mini`, and not a tokenizer's or a family's."""
    if llama := _LLAMA.fullmatch(name.lower()):
        return bool(llama[3])
    return name.lower() not in BUILT_INS and openai_encoding_of(name.lower()) is not None


def built_in_name(name: str) -> str | None:
    """The built-in tokenizer that goes by a name, a title or the name of a model."""
    name = name.lower()
    for known, built_in in BUILT_INS.items():
        if name in (
            known,
            built_in.title.lower(),
            (built_in.hub_id or known).lower().split("/")[-1],
        ):
            return known
    if llama := _LLAMA.fullmatch(name):
        return f"llama{llama[2]}"
    if _NOT_PUBLIC.match(name):
        raise TokcoreError(
            f"The tokenizer of {name} is not public, so no exact count can be had; "
            "its provider's API can count for you."
        )
    encoding = None if "/" in name else openai_encoding_of(name)
    return encoding if encoding in BUILT_INS else None
