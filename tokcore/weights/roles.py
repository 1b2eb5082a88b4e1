"""Which tensors have an entry for each token. The name, the shape and the config must agree."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tokcore.errors import TokcoreError
from tokcore.tokenizer.pipeline import Json
from tokcore.weights.configs import SIZE_KEYS, USUAL_PADDING, parts
from tokcore.weights.tensors import Tensor
from tokcore.weights.token_ids import OTHER_MODALITY, holds_ids
from tokcore.weights.values import FLOAT_TYPES, STORED_TYPES

Role = Literal["input", "output", "bias", "other"]

_INPUTS = (
    "embed_tokens|word_embeddings?|wte|shared|token_embeddings?|tok_embeddings|tokens_embed"
    "|embed_in|input_embedding|text_token_embedding|text_embed_tokens|embed_text_tokens"
)
_OUTPUTS = (
    "(text_|generator_)?lm_head(.decoder|.out_proj|.linear)?|predictions(.decoder)?|embed_out"
    "|vocab_projector|output_projection|lm_loss|pred_layer.proj|shared_head.head|ctc_head"
)
# These short names also occur inside layers, where they mean something else.
_OUTER_INPUTS = "embeddings?|embed|w"
_OUTER_OUTPUTS = "decoder|head|output|output_layer|proj_out|ff_out"

# A name, and the role, the number of dimensions and the token axis of its tensor.
_NAMES: list[tuple[str, Role, int, int]] = [
    (rf"(.*\.)?({_INPUTS})\.weight", "input", 2, 0),
    (rf"(.*\.)?({_OUTPUTS})\.weight", "output", 2, 0),
    (rf"(.*\.)?({_OUTPUTS})\.bias", "bias", 1, 0),
    (rf"(?!.*\.\d+\.)(.*\.)?({_OUTER_INPUTS})\.weight", "input", 2, 0),
    (rf"(?!.*\.\d+\.)(.*\.)?({_OUTER_OUTPUTS})\.weight", "output", 2, 0),
    (rf"(?!.*\.\d+\.)(.*\.)?({_OUTER_OUTPUTS})\.bias", "bias", 1, 0),
    (r"(.*\.)?final_logits_bias", "bias", 2, 1),
    (r"(.*\.)?(embed_tokens_per_layer|value_embeddings)\.weight", "other", 2, 0),
    (r"(.*\.)?gate\.tid2eid", "other", 2, 0),  # DeepSeek V4's experts for each token
    (r"(.*\.)?cls\.predictions\.dense\.weight", "other", 2, 1),  # MobileBERT
]
_POSITIONS = re.compile(r"position|(^|[._])(wpe|pos|pe)([._]|$)")
_POSITION_KEYS = re.compile(r"position|n_ctx|seq_len|context_length")
_OTHER_PARTS = re.compile(
    r"attn|attention|mlp|ffn|feed_?forward|DenseReluDense|mixer|expert|router|dense|proj|norm|conv"
    r"|(^|[._])(ln|fc|ff|lin|linear|gate)(\d|[._])|pooler|classifier|score|qa_outputs|transform\."
    r"|seq_relationship|token_type|type_embed|rel_embed|embedding_hidden_mapping|mask_emb",
    re.IGNORECASE,
)
_ABOUT_TOKENS = re.compile(r"(vocab|token(?!_type)|word|lm_head|logit)[^.]*(\.weight|\.bias)?$")
_QUANTISED = re.compile(
    r".*[._](qweight|qzeros|g_idx|absmax|quant_map|SCB|weight_scale(_inv)?|weight_packed|W_q"
    r"|scales|proj_blocks)"
)


@dataclass(frozen=True)
class TokenTable:
    """A tensor with an entry for each token along one axis."""

    tensor: Tensor
    role: Role
    axis: int


def refuse_quantised(config: Json, tensors: Iterable[Tensor] = ()) -> None:
    settings = ("quantization_config", "quantization", "compression_config")
    stated = (
        f"config.json has a {key}" + _method(part[key])
        for _, part in parts(config)
        for key in settings
        if part.get(key)
    )
    stored = (
        f"{tensor.name} is stored as {tensor.dtype}"
        for tensor in tensors
        if _QUANTISED.fullmatch(tensor.name)
        or (tensor.name.endswith("weight") and tensor.dtype not in FLOAT_TYPES)
    )
    if evidence := next(stated, None) or next(stored, None):
        raise TokcoreError(
            f"The weights are quantised: {evidence}. Use the original weights, and quantise "
            "afterwards."
        )


def _method(settings: object) -> str:
    method = settings.get("quant_method") if isinstance(settings, dict) else None
    return f" ({method})" if method else ""


def named_tables(tensors: Iterable[Tensor]) -> Iterator[TokenTable]:
    """The tensors that are named like token tables, whatever their size."""
    for tensor in tensors:
        if OTHER_MODALITY.search(tensor.name) or _POSITIONS.search(tensor.name):
            continue
        for pattern, role, rank, axis in _NAMES:
            if len(tensor.shape) == rank and re.fullmatch(pattern, tensor.name):
                yield TokenTable(tensor, role, axis)
                break


def token_tables(tensors: Collection[Tensor], config: Json, sizes: set[int]) -> list[TokenTable]:
    """The tables of a vocabulary whose size is one of `sizes`. Refuses a tensor in doubt."""
    named = {table.tensor.name: table for table in named_tables(tensors)}
    widths, lengths, tables = _widths(config), _position_counts(config), []
    for tensor in tensors:
        table, matching = named.get(tensor.name), sizes.intersection(tensor.shape)
        if table and tensor.shape[table.axis] in sizes:
            if tensor.dtype not in STORED_TYPES or not _has_its_size(tensor):
                raise _doubt(tensor, f"its bytes are not plain {tensor.dtype} values")
            tables.append(table)
        elif table and any(abs(tensor.shape[table.axis] - size) <= USUAL_PADDING for size in sizes):
            if tensor.shape[table.axis] not in widths or matching - widths:
                reason = f"it is named like a token table, but vocab_size is {max(sizes):,}"
                raise _doubt(tensor, reason)
        elif matching and not _is_coincidence(tensor.name, matching, widths, lengths):
            raise _doubt(tensor, "a dimension equals vocab_size, but it is no known token table")
    return tables


def _is_coincidence(name: str, sizes: set[int], widths: set[int], lengths: set[int]) -> bool:
    """Whether another size in the config explains the tensor, and its name agrees."""
    if _POSITIONS.search(name):
        return sizes <= widths | lengths
    return sizes <= widths and bool(_OTHER_PARTS.search(name)) and not _ABOUT_TOKENS.search(name)


def _has_its_size(tensor: Tensor) -> bool:
    return tensor.byte_count == tensor.value_count * int(STORED_TYPES[tensor.dtype][-1])


def _widths(config: Json) -> set[int]:
    """The dimensions that the config gives to anything but the vocabulary and the positions."""
    widths = set()
    for keys, part in parts(config):
        is_text = not OTHER_MODALITY.search(".".join(keys))
        numbers = {
            key: value
            for key, value in part.items()
            if type(value) is int
            and not (holds_ids(key) or _POSITION_KEYS.search(key) or (is_text and _is_size(key)))
        }
        # Fused projections and default feed-forward layers are multiples of a stated size.
        widths |= {number * times for number in numbers.values() for times in (1, 2, 3, 4)}
        heads = [value for key, value in numbers.items() if "head" in key and "dim" not in key]
        heads += [queries + 2 * pairs for queries in heads for pairs in heads]
        head_sizes = [numbers[key] for key in ("head_dim", "d_kv", "kv_channels") if key in numbers]
        widths |= {count * size for count in heads for size in head_sizes}
        widths.add(len(labels) if isinstance(labels := part.get("id2label"), dict) else 2)
    return widths


def _is_size(key: str) -> bool:
    return key in SIZE_KEYS or ("vocab" in key and "type_vocab" not in key)


def _position_counts(config: Json) -> set[int]:
    # BART and OPT add two rows to the stated count.
    return {
        value + extra
        for _, part in parts(config)
        for key, value in part.items()
        if type(value) is int and _POSITION_KEYS.search(key)
        for extra in (0, 1, 2)
    }


def _doubt(tensor: Tensor, reason: str) -> TokcoreError:
    shape = " × ".join(f"{size:,}" for size in tensor.shape)
    return TokcoreError(f"The role of the tensor {tensor.name} ({shape}) is in doubt: {reason}.")
