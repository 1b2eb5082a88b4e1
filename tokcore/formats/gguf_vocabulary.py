"""The tokenizer in a GGUF file's metadata, as llama.cpp reads it."""

from tokcore.formats.configs import Companions, named_templates
from tokcore.formats.file_selection import Selection
from tokcore.formats.gguf_bpe import read_bpe
from tokcore.formats.gguf_metadata import read_metadata
from tokcore.formats.gguf_rwkv import RwkvContents
from tokcore.formats.gguf_tokens import GgufTokens
from tokcore.formats.gguf_wordpiece import read_wordpiece
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents

_ROLES = {
    "bos": "bos",
    "eos": "eos",
    "unknown": "unk",
    "padding": "pad",
    "seperator": "sep",  # GGUF's spelling
    "cls": "cls",
    "mask": "mask",
}
_TEMPLATE_KEY = "tokenizer.chat_template"


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    metadata = read_metadata(selection.main.name, selection.main.data)
    tokens = GgufTokens(selection.main.name, metadata)
    contents = _by_vocabulary_type(tokens, options)
    contents.format, contents.made_special = "GGUF", tokens.made_special
    roles = {
        f"{role}_token": token
        for key, role in _ROLES.items()
        if f"{key}_token_id" in tokens.stored and (token := tokens.role(key))
    }
    contents.config = {**contents.config, **roles}
    contents.chat_templates = named_templates(
        {
            key.removeprefix(_TEMPLATE_KEY).lstrip(".") or "default": template
            for key, template in metadata.items()
            if key.startswith(_TEMPLATE_KEY) and isinstance(template, str)
        }
    )
    return contents


def _by_vocabulary_type(tokens: GgufTokens, options: LoadOptions) -> Contents:
    match tokens.model:
        case "llama" | "t5":
            from tokcore.formats.gguf_sentencepiece import GgufPieceContents

            return GgufPieceContents(tokens)
        case "bert":
            return read_wordpiece(tokens, options)
        case "rwkv":
            return RwkvContents(tokens)
        case "gpt2" | "gemma4" | "whitespace":
            return read_bpe(tokens, options)
    contents = read_bpe(tokens, options)
    contents.choices = []
    contents.refusal = f"Its vocabulary type, {tokens.model}, is not supported."
    return contents
