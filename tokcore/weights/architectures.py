"""Architectures whose code depends on the value of an id, and not only on its row."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tokcore.errors import TokcoreError
from tokcore.weights.checkpoint import Checkpoint
from tokcore.weights.configs import parts
from tokcore.weights.rows import IdChanges
from tokcore.weights.token_ids import OTHER_MODALITY

_POSITIONS_FROM_PADDING = {
    *("roberta", "roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "camembert", "xmod"),
    *("data2vec-text", "esm", "ibert", "layoutlmv3", "lilt", "longformer", "luke", "markuplm"),
    *("altclip_text_model", "bridgetower_text_model", "clap_text_model"),
}
"""A token's row in the position table is the padding id, plus one, plus its index."""

_FIXED_PADDING = {
    *("mpnet", "cpmant", "m2m_100", "nllb-moe", "fsmt", "xglm", "speech_to_text", "speecht5"),
    *("trocr", "seamless_m4t", "seamless_m4t_v2", "kosmos_2_text_model", "kosmos_2_5_text_model"),
}
"""The padding id is a constant in the code, or an input to positions that are computed."""

_POSITION_TABLE = re.compile(r"(.*\.)?(layout_)?embeddings\.(box_)?position_embeddings\.weight")

_ID_ARITHMETIC = {
    "vocab_offset": "finds other tables by a range of ids",
    "additional_vocab_size": "keeps the highest ids in a second table",
    "vocabulary_map": "holds its own copy of the vocabulary",
    "ngram_vocab_size_base": "hashes ids into n-gram tables",
    "encoder_hash_byte_group_vocab": "hashes ids into n-gram tables",
}
_FIXED_TOKENIZER_CLASS = {
    *("qwen2", "qwen3_5", "qwen3_5_moe", "qwen3_5_moe_text", "qwen4_exp"),
    *("siglip2", "hyperclovax_vision_v2"),
}
"""`AutoTokenizer` ignores `tokenizer_class` for these, and builds the stages of their own class."""

_CLIP_TYPES = ("clip_text_model", "clipseg_text_model", "groupvit_text_model", "xclip_text_model")
_OLD_CLIP_EOS = 2


def refuse_id_arithmetic(checkpoint: Checkpoint) -> None:
    for keys, part in parts(checkpoint.text.full):
        for key, reason in _ID_ARITHMETIC.items():
            if part.get(key):
                raise TokcoreError(
                    f"The ids of {checkpoint.files.name} cannot be changed: the model {reason} "
                    f"({'.'.join([*keys, key])} in config.json)."
                )


def position_shifts(checkpoint: Checkpoint, changes: IdChanges) -> dict[str, int]:
    """The position tables whose rows must move with the padding id, and by how many."""
    kind, old = checkpoint.text.part.get("model_type"), checkpoint.text.part.get("pad_token_id")
    if type(old) is not int or (new := changes.old_to_new.get(old, old)) == old:
        return {}
    if kind in _FIXED_PADDING:
        raise TokcoreError(
            f"The edit moves the padding id from {old:,} to {new:,}, and a {kind} model computes "
            "its positions from that id. Keep the tokens with lower ids."
        )
    if kind not in _POSITIONS_FROM_PADDING:
        return {}
    names = (tensor.name for tensor in checkpoint.tensors if len(tensor.shape) == 2)
    return {
        name: new - old
        for name in filter(_POSITION_TABLE.fullmatch, names)
        if not OTHER_MODALITY.search(name)
    }


def reads_spare_rows(checkpoint: Checkpoint) -> bool:
    """Whisper's timestamps are the rows after its last token, and older tokenizers omit them."""
    return checkpoint.text.part.get("model_type") == "whisper"


def pooled_id(checkpoint: Checkpoint, changes: IdChanges) -> int | None:
    """With an `eos_token_id` of 2, CLIP pools at the highest id, which new tokens would take.

    Gives the id of the real end token, which the config must then state.
    """
    part = checkpoint.text.part
    is_old_clip = (
        part.get("model_type") in _CLIP_TYPES and part.get("eos_token_id") == _OLD_CLIP_EOS
    )
    return max(changes.old_to_new.values()) if is_old_clip and changes.spelt_by else None


def warnings_for(checkpoint: Checkpoint, changes: IdChanges, new_stages: bool) -> Iterator[str]:
    if reads_spare_rows(checkpoint) and changes.spelt_by:
        yield (
            "Whisper's generation reads every id past <|notimestamps|> as a timestamp, "
            "so it will read the new tokens as timestamps."
        )
    if new_stages and (kind := checkpoint.stated.get("model_type")) in _FIXED_TOKENIZER_CLASS:
        yield (
            f"For a {kind} model, AutoTokenizer restores the original normalizer and pattern, and "
            "gives other ids. Load the tokenizer with PreTrainedTokenizerFast.from_pretrained."
        )
