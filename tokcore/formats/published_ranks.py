"""Rank files whose makers publish the split pattern and special tokens that the file lacks."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from tokcore.formats.llama_templates import LLAMA3_TEMPLATE, LLAMA4_TEMPLATE


@dataclass(frozen=True)
class PublishedRanks:
    name: str
    sha256: str
    size_bytes: int
    pattern: str
    specials: Mapping[str, int]
    config: Mapping[str, str]
    chat_templates: Mapping[str, str] = field(default_factory=dict)
    adds_bos: bool = False
    note: str | None = None


def _numbered(first_id: int, names: list[str]) -> dict[str, int]:
    return {f"<|{name}|>": first_id + offset for offset, name in enumerate(names)}


def _reserved(kind: str, first: int, last: int) -> list[str]:
    return [f"{kind}reserved_special_token_{number}" for number in range(first, last + 1)]


_ENDS = ["begin_of_text", "end_of_text"]
_FILL_IN = ["fim_prefix", "fim_middle", "fim_suffix"]
_LLAMA3_SPECIALS = [
    *_ENDS,
    *_reserved("", 0, 1),
    *["finetune_right_pad_id", "step_id", "start_header_id", "end_header_id"],
    *["eom_id", "eot_id", "python_tag", "image"],
    *_reserved("", 2, 245),
]
_LLAMA4_SPECIALS = [
    *_ENDS,
    *_FILL_IN,
    *["header_start", "header_end", "eom", "eot", "step"],
    *_reserved("text_post_train_", 0, 5),
    *["python_start", "python_end", "finetune_right_pad"],
    *_reserved("text_post_train_", 8, 68),
    *["image_start", "image_end", *_reserved("vision_", 0, 1)],
    *["tile_x_separator", "tile_y_separator", *_reserved("vision_", 2, 5)],
    *["image", *_reserved("vision_", 6, 6), "patch", *_reserved("vision_", 7, 1047)],
    *[*_reserved("reasoning_", 0, 7), "reasoning_thinking_start", "reasoning_thinking_end"],
    *_reserved("", 0, 903),
]
_OPENAI_CONFIG = {"eos_token": "<|endoftext|>"}
_LLAMA_CONFIG = {"bos_token": "<|begin_of_text|>", "eos_token": "<|end_of_text|>"}

PUBLISHED = {
    each.name: each
    for each in (
        PublishedRanks(
            "llama4",
            "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed",
            3_622_230,
            "o200k_base",
            _numbered(200_000, _LLAMA4_SPECIALS),
            _LLAMA_CONFIG,
            {"default": LLAMA4_TEMPLATE},
            adds_bos=True,
        ),
        PublishedRanks(
            "o200k_base",
            "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
            3_613_922,
            "o200k_base",
            {"<|endoftext|>": 199_999, "<|endofprompt|>": 200_018},
            _OPENAI_CONFIG,
        ),
        PublishedRanks(
            "llama3",
            "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55",
            2_183_982,
            "llama3",
            _numbered(128_000, _LLAMA3_SPECIALS),
            _LLAMA_CONFIG,
            {"default": LLAMA3_TEMPLATE},
            adds_bos=True,
        ),
        PublishedRanks(
            "cl100k_base",
            "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
            1_681_126,
            "cl100k_base",
            _numbered(100_257, ["endoftext", *_FILL_IN]) | {"<|endofprompt|>": 100_276},
            _OPENAI_CONFIG,
        ),
        PublishedRanks(
            "p50k_base",
            "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
            836_186,
            "gpt2",
            {"<|endoftext|>": 50_256},
            _OPENAI_CONFIG,
        ),
        PublishedRanks(
            "r50k_base",
            "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
            835_554,
            "gpt2",
            {"<|endoftext|>": 50_256},
            _OPENAI_CONFIG,
        ),
    )
}
"""The built-in ones."""

_QWEN_SPECIALS = ["endoftext", "im_start", "im_end", *(f"extra_{n}" for n in range(205))]
_KIMI_TOOLS = ["calls_section_begin", "calls_section_end"]
_KIMI_TOOLS += ["call_begin", "call_argument_begin", "call_end"]
_KIMI_NAMED = {
    "[BOS]": 163_584,
    "[EOS]": 163_585,
    "[EOT]": 163_593,
    "[UNK]": 163_838,
    "[PAD]": 163_839,
    **_numbered(163_586, ["im_end", "im_user", "im_assistant"]),
    **_numbered(163_590, ["start_header_id", "end_header_id"]),
    **_numbered(163_594, ["im_system", *(f"tool_{name}" for name in _KIMI_TOOLS)]),
    "<|im_middle|>": 163_601,
}
_KIMI_RESERVED = {
    f"<|reserved_token_{n}|>": n for n in range(163_584, 163_840) if n not in _KIMI_NAMED.values()
}

KNOWN = (
    *PUBLISHED.values(),
    PublishedRanks(
        "qwen",
        "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186",
        2_561_218,
        "qwen2",
        _numbered(151_643, _QWEN_SPECIALS),
        _OPENAI_CONFIG,
        note="These are tiktoken's ids. Qwen's own code first converts text to NFC.",
    ),
    PublishedRanks(
        "kimi-k2",
        "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103",
        2_795_286,
        "kimi",
        _KIMI_NAMED | _KIMI_RESERVED,
        {"bos_token": "[BOS]", "eos_token": "[EOS]", "pad_token": "[PAD]"},
    ),
)


def published_start(data: bytes) -> PublishedRanks | None:
    """The published file that `data` is, or starts with."""
    # Largest first, since Llama 3's file starts with `cl100k_base`'s.
    likely_first = sorted(KNOWN, key=lambda each: (each.size_bytes != len(data), -each.size_bytes))
    for each in likely_first:
        if hashlib.sha256(memoryview(data)[: each.size_bytes]).hexdigest() == each.sha256:
            return each
    return None
