"""GGUF vocabularies that came from BERT's WordPiece."""

from dataclasses import replace

from tokcore.formats.configs import added_token
from tokcore.formats.gguf_tokens import GgufTokens
from tokcore.formats.load_choices import lowercase_choice
from tokcore.formats.tokenizer_json import SpecContents, framing, new_spec
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.llama_cpp_steps import STRIPPED_MARKS
from tokcore.tokenizer.pipeline import Json

_MAX_WORD_CHARACTERS = 512
"""llama.cpp has no limit, but WordPiece in `tokenizers` takes quadratic time in a word."""


def read_wordpiece(tokens: GgufTokens, options: LoadOptions) -> Contents:
    whole = {token["content"] for token in tokens.added}
    spellings = [token if token in whole else _respelt(token) for token in tokens.spellings]
    vocab = {token: token_id for token_id, token in enumerate(spellings)}
    unknown, first, last = (tokens.role(role) for role in ("unknown", "bos", "seperator"))
    lowercase = lowercase_choice(options, tokens.stored.get("normalizer.lowercase", True), ())
    if options.lowercase is None and "normalizer.lowercase" not in tokens.stored:
        lowercase = replace(lowercase, reason="Text is lower-cased, which is llama.cpp's default.")
    strips = tokens.stored.get("normalizer.strip_accents", lowercase.value)
    bert: Json = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True}
    bert |= {"strip_accents": bool(strips), "lowercase": bool(lowercase.value)}
    marks = {"type": "Replace", "pattern": {"Regex": STRIPPED_MARKS}, "content": ""}
    ends = ([added_token(end, tokens.id_of[end])] if end else [] for end in (first, last))
    spec = new_spec(
        {
            "type": "WordPiece",
            "unk_token": spellings[tokens.id_of[unknown]] if unknown else "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": _MAX_WORD_CHARACTERS,
            "vocab": vocab,
        },
        tokens.added,
        normalizer={"type": "Sequence", "normalizers": [bert, marks]} if strips else bert,
        pre_tokenizer={"type": "BertPreTokenizer"},
        post_processor=framing(*ends),
        decoder={"type": "WordPiece", "prefix": "##", "cleanup": True},
    )
    contents = SpecContents(tokens.name, spec)
    contents.choices = [lowercase]
    return contents


def _respelt(token: str) -> str:
    """GGUF marks the pieces that start a word, and WordPiece those that do not."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[1:] if token.startswith("▁") else f"##{token}"
