"""What each value of a GGUF file's `tokenizer.ggml.pre` means in llama.cpp."""

from dataclasses import dataclass

from tokcore.tokenizer.pipeline import Json


@dataclass(frozen=True)
class PreTokenizer:
    steps: str
    """A key of `SPLIT_STEPS`."""
    ignore_merges: bool = False
    """Whether a word that is in the vocabulary is taken whole."""
    adds_bos: bool = False
    byte_level: bool = True
    normalizers: tuple[Json, ...] = ()
    has_unknown: bool = False
    """Whether a character without a token becomes the unknown token."""
    makers_pattern: str | None = None
    """The model's own pattern, where llama.cpp only approximates it."""


def _replace(pattern: Json, content: str) -> Json:
    return {"type": "Replace", "pattern": pattern, "content": content}


_MARK_SPACES = (_replace({"String": " "}, "▁"),)
_DROP_NON_JOINERS = tuple(_replace({"String": f"{opening}\u200c"}, opening) for opening in "[<")
_SOPRANO = (_replace({"Regex": r"\s+"}, " "), {"type": "Lowercase"})

_NAMED_AS_THEIR_STEPS = (
    "afmoe deepseek-coder deepseek-llm default exaone-moe falcon flint jais-2 k2-horizon laguna "
    "qwen35 seed-coder spark2_5 superbpe ufakzeka viking zonos3"
)
_BY_NAMES = {
    **{name: PreTokenizer(name) for name in _NAMED_AS_THEIR_STEPS.split()},
    "a.x-4.0 exaone4 gigachat gpt-2 granite-docling jais jina-de jina-es jina-v1-en jina-v2-code "
    "jina-v2-de jina-v2-es mellum modern-bert mpt olmo phi-2 roberta-bpe trillion": PreTokenizer(
        "gpt2"
    ),
    "codeshell command-r exaone mellum2 minerva-7b refact smollm starcoder": PreTokenizer("smollm"),
    "falcon-h1 falcon3 jina-v5-nano lfm2 llama-bpe llama-v3 llama3 midm-2.0": PreTokenizer(
        "llama3", ignore_merges=True, adds_bos=True
    ),
    "chatglm-bpe dbrx smaug-bpe": PreTokenizer("llama3"),
    "glm4 glm5": PreTokenizer("llama3", ignore_merges=True),
    "deepseek-r1-qwen domyn-edge f2llmv2 grok-2 hunyuan kormo megrez qwen2 solar-open "
    "stablelm2": PreTokenizer("qwen2"),
    "deepseek-v3 hunyuan-dense hy_v4 joyai-llm": PreTokenizer("deepseek-v3"),
    "gpt-4o kanana2 llama4 minimax-m2 talkie": PreTokenizer("gpt-4o", makers_pattern="o200k_base"),
    "granite-embed-multi-97m inkling2": PreTokenizer("gpt-4o", ignore_merges=True),
    "pixtral tekken": PreTokenizer(
        "tekken", ignore_merges=True, adds_bos=True, makers_pattern="tekken"
    ),
    "tekken-num3": PreTokenizer("tekken-num3", ignore_merges=True, adds_bos=True),
    "nemotron-3.5-embed": PreTokenizer(
        "tekken", ignore_merges=True, adds_bos=True, normalizers=_DROP_NON_JOINERS
    ),
    "kimi-k2": PreTokenizer("kimi-k2", makers_pattern="kimi"),
    "bailingmoe bailingmoe2 llada-moe": PreTokenizer("bailingmoe"),
    "bloom gpt3-finnish poro-chat": PreTokenizer("bloom"),
    "chameleon": PreTokenizer("chameleon", adds_bos=True),
    "cohere2moe tiny_aya": PreTokenizer("tiny_aya"),
    "minicpm5": PreTokenizer("minicpm5", ignore_merges=True),
    "youtu": PreTokenizer("youtu", ignore_merges=True),
    "gemma4 granite-embed-multi-311m": PreTokenizer(
        "lines", adds_bos=True, byte_level=False, normalizers=_MARK_SPACES
    ),
    "domyn-small sarvam-moe": PreTokenizer("lines", byte_level=False, normalizers=_MARK_SPACES),
    "soprano": PreTokenizer("soprano", byte_level=False, normalizers=_SOPRANO, has_unknown=True),
    "whitespace": PreTokenizer("whitespace", byte_level=False),
}

PRE_TOKENIZERS = {name: each for names, each in _BY_NAMES.items() for name in names.split()}
