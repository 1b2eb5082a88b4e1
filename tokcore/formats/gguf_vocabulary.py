"""The tokenizer in a GGUF file's metadata, as llama.cpp reads it."""

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import Companions, added_token, named_templates
from tokcore.formats.gguf_metadata import read_metadata
from tokcore.formats.load_choices import pattern_choice, refusal_of
from tokcore.formats.selection import Selection
from tokcore.formats.tokenizer_json import SpecContents, bpe_model, framing, new_spec
from tokcore.formats.vocab_txt import WordPieceContents
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.patterns import byte_level_pre_tokenizer, byte_level_step, resolve_pattern
from tokcore.tokenizer.pipeline import Json

# Token types have SentencePiece's numbers.
_NORMAL, _UNKNOWN, _CONTROL, _USER_DEFINED, _BYTE = 1, 2, 3, 4, 6
_PATTERN_OF = {
    name: pattern
    for pattern, names in {
        "gpt2": "gpt-2 phi-2 mpt olmo jais roberta-bpe",
        "smollm": "smollm starcoder refact command-r codeshell exaone",
        "llama3": "llama3 llama-v3 llama-bpe dbrx smaug-bpe",
        "qwen2": "qwen2 deepseek-r1-qwen stablelm2",
        "o200k_base": "gpt-4o llama4",
        "tekken": "tekken",
    }.items()
    for name in names.split()
}
_WHOLE_WORDS_FIRST = {"llama3", "llama-v3", "llama-bpe", "tekken"}
_ROLES = {"bos": "bos", "eos": "eos", "unknown": "unk", "padding": "pad"}


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    name = selection.main.name
    metadata = read_metadata(name, selection.main.data)
    stored = {key.removeprefix("tokenizer.ggml."): value for key, value in metadata.items()}
    if not (tokens := stored.get("tokens")):
        raise TokcoreError(f"{name} holds no tokenizer; of a model in parts, give the first.")
    limits.check(name, len(tokens), limits.MAX_TOKENS, "tokens")
    limits.check_tokens(name, tokens)
    stored.setdefault("token_type", [_NORMAL] * len(tokens))
    roles = {
        f"{role}_token": tokens[token_id]
        for key, role in _ROLES.items()
        if 0 <= (token_id := stored.get(f"{key}_token_id", -1)) < len(tokens)
    }
    match stored["model"]:
        case "llama" | "t5":
            contents = _pieces(name, stored)
        case "bert":
            contents = WordPieceContents(name, list(map(_word_piece, tokens)), companions, options)
        case _:
            contents = _byte_level(name, stored, options)
    contents.format = "GGUF"
    contents.config = {**contents.config, **roles}
    prefix = "tokenizer.chat_template"
    contents.chat_templates = named_templates(
        {
            key.removeprefix(prefix).lstrip(".") or "default": template
            for key, template in metadata.items()
            if key.startswith(prefix) and isinstance(template, str)
        }
    )
    return contents


def _word_piece(token: str) -> str:
    """GGUF marks the pieces that start a word, and WordPiece those that do not."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[1:] if token.startswith("▁") else f"##{token}"


def _byte_level(name: str, stored: Json, options: LoadOptions) -> Contents:
    tokens, pre = stored["tokens"], stored.get("pre")
    added = [
        added_token(token, token_id, special=kind != _USER_DEFINED)
        for token_id, (token, kind) in enumerate(zip(tokens, stored["token_type"], strict=True))
        if kind in (_UNKNOWN, _CONTROL, _USER_DEFINED)
    ]
    lacking = f"tokcore lacks its pre-tokenizer, {pre}" if pre else "it names no pre-tokenizer"
    shown = (_PATTERN_OF[pre], f"the file names {pre}") if pre in _PATTERN_OF else None
    choice = pattern_choice(options, shown, lacking)
    pattern = resolve_pattern(str(choice.value)) if choice.value else None
    adds_bos = stored.get("add_bos_token", pre in _WHOLE_WORDS_FIRST)
    spec = new_spec(
        bpe_model(
            {token: token_id for token_id, token in enumerate(tokens)},
            stored.get("merges", []),
            ignore_merges=pre in _WHOLE_WORDS_FIRST,
        ),
        added,
        pre_tokenizer=byte_level_pre_tokenizer(pattern) if pattern else None,
        post_processor=framing(
            [t for t in added if adds_bos and t["id"] == stored.get("bos_token_id")]
        ),
        decoder=byte_level_step(use_regex=True),
    )
    contents = SpecContents(name, spec)
    if stored["model"] != "gpt2":
        contents.refusal = f"Its kind of tokenizer, {stored['model']}, is not supported."
    elif options.pattern or not shown:
        contents.choices = [choice]
        contents.refusal = refusal_of([choice])
    return contents


def _pieces(name: str, stored: Json) -> Contents:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    from tokcore.formats.sentencepiece_model import PieceContents

    model, is_bpe = ModelProto(), stored["model"] == "llama"
    kinds = list(stored["token_type"])
    # sentencepiece insists on one unknown piece; some conversions store it as a control.
    if _UNKNOWN not in kinds:
        kinds[stored.get("unknown_token_id", 0)] = _UNKNOWN
    for token, score, kind in zip(stored["tokens"], stored["scores"], kinds, strict=True):
        model.pieces.add(piece=token, score=score, type=kind)
    model.trainer_spec.model_type = model.trainer_spec.BPE if is_bpe else model.trainer_spec.UNIGRAM
    model.trainer_spec.byte_fallback = _BYTE in kinds
    normalizer = model.normalizer_spec
    normalizer.add_dummy_prefix = stored.get("add_space_prefix", is_bpe)
    normalizer.remove_extra_whitespaces = stored.get("remove_extra_whitespaces", False)
    normalizer.precompiled_charsmap = bytes(
        n & 0xFF for n in stored.get("precompiled_charsmap", ())
    )
    defaults = {"add_bos_token": is_bpe, "add_eos_token": not is_bpe}
    config = {key: stored.get(key, default) for key, default in defaults.items()}
    return PieceContents(name, model, Companions(config))
