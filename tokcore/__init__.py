"""See how tokenizers split text and what that costs; compare, edit and build them."""

from typing import TYPE_CHECKING

from tokcore.errors import TokcoreError
from tokcore.lazy import lazy_exports

if TYPE_CHECKING:
    from tokcore.analysis import analyze
    from tokcore.catalog import load
    from tokcore.catalog.chat import count_chat
    from tokcore.compare import compare_tokenizers, inspect_tokenizer
    from tokcore.corpus import count_corpus
    from tokcore.edit import Editor
    from tokcore.languages import measure_languages
    from tokcore.tokenizer import Tokenizer
    from tokcore.train import build_vocab, check_model

__all__ = [
    "Editor",
    "TokcoreError",
    "Tokenizer",
    "analyze",
    "build_vocab",
    "check_model",
    "compare_tokenizers",
    "count_chat",
    "count_corpus",
    "inspect_tokenizer",
    "load",
    "measure_languages",
]

# Each name is imported on first use, so that a command pays only for its own feature.
_HOMES = {
    "Editor": "edit",
    "Tokenizer": "tokenizer",
    "analyze": "analysis",
    "build_vocab": "train",
    "check_model": "train",
    "compare_tokenizers": "compare",
    "count_chat": "catalog.chat",
    "count_corpus": "corpus",
    "inspect_tokenizer": "compare",
    "load": "catalog",
    "measure_languages": "languages",
}

__getattr__ = lazy_exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(__all__)
