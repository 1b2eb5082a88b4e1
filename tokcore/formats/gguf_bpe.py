"""GGUF vocabularies that have a list of merges."""

from tokcore.formats.gguf_pre_tokenizers import PRE_TOKENIZERS, PreTokenizer
from tokcore.formats.gguf_tokens import GgufTokens
from tokcore.formats.load_choices import pattern_choice, refusal_of
from tokcore.formats.tokenizer_json import SpecContents, bpe_model, new_spec
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.llama_cpp_steps import SPLIT_STEPS
from tokcore.tokenizer.patterns import (
    byte_level_pre_tokenizer,
    byte_level_step,
    resolve_pattern,
    split_step,
)
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.spelling import BYTE_FALLBACK, show_bytes, unspell_bytes


def read_bpe(tokens: GgufTokens, options: LoadOptions) -> Contents:
    name = "gemma4" if tokens.model == "gemma4" else tokens.stored.get("pre")
    known = PRE_TOKENIZERS.get(name or "default")
    pre = known or PreTokenizer("default")
    if pre == PRE_TOKENIZERS["gemma4"]:
        # Early conversions say false, and llama.cpp overrides them.
        tokens.stored["add_bos_token"] = True
    merges, refusal = _merges(tokens)
    model = bpe_model(
        tokens.id_of,
        merges,
        ignore_merges=pre.ignore_merges,
        byte_fallback=not pre.byte_level and not BYTE_FALLBACK.keys().isdisjoint(tokens.id_of),
        unk_token=tokens.role("unknown") if pre.has_unknown else None,
    )
    stages = (_byte_level if pre.byte_level else _character_level)(tokens, pre, options)
    if not (known or options.pattern):
        stages["pre_tokenizer"] = None
    post_processor = tokens.framing(bos=pre.adds_bos)
    spec = new_spec(model, tokens.added, post_processor=post_processor, **stages)
    contents = SpecContents(tokens.name, spec)
    if pre.byte_level and (options.pattern or not (name and known)):
        shown = None if name else ("llama.cpp's default", "the file names no pre-tokenizer")
        contents.choices = [
            pattern_choice(options, shown, f"its pre-tokenizer, {name}, is not supported")
        ]
    elif pre.makers_pattern:
        contents.notes.append(
            "These are llama.cpp's ids. It approximates this model's split pattern, so some "
            f"text is split differently; the model's own is ?pattern={pre.makers_pattern}."
        )
    contents.refusal = refusal or refusal_of(contents.choices)
    return contents


def _merges(tokens: GgufTokens) -> tuple[list[list[str]], str | None]:
    """The merges that can apply, and the reason if they cannot be used."""
    known, merges = tokens.id_of, []
    refusal = None if "merges" in tokens.stored else "The file has no merges; convert it again."
    # Of two equal merges, llama.cpp uses the first and `tokenizers` the last.
    for merge in dict.fromkeys(tokens.stored.get("merges", ())):
        space = merge.find(" ", 1)
        left, right = merge[:space], merge[space + 1 :]
        if space > 0 and left in known and right in known:
            if left + right in known:
                merges.append([left, right])
            else:
                made = show_bytes(unspell_bytes(left + right)) if "Ġ" in known else left + right
                refusal = f"A merge makes '{made}', which the vocabulary lacks."
    return merges, refusal


def _sequence(members: str, steps: list[Json]) -> Json | None:
    return {"type": "Sequence", members: steps} if steps else None


def _byte_level(tokens: GgufTokens, pre: PreTokenizer, options: LoadOptions) -> Json:
    first, *others = splits = SPLIT_STEPS[pre.steps]
    if options.pattern or not others:
        pattern = resolve_pattern(options.pattern) if options.pattern else first["pattern"]["Regex"]
        pre_tokenizer: Json | None = byte_level_pre_tokenizer(pattern)
    else:
        pre_tokenizer = _sequence("pretokenizers", [*splits, byte_level_step(use_regex=False)])
    return {
        "normalizer": _sequence("normalizers", list(pre.normalizers)),
        "pre_tokenizer": pre_tokenizer,
        "decoder": byte_level_step(use_regex=True),
    }


def _character_level(tokens: GgufTokens, pre: PreTokenizer, options: LoadOptions) -> Json:
    normalizers, splits = list(pre.normalizers), list(SPLIT_STEPS[pre.steps])
    decoders: list[Json] = [
        {"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
        {"type": "ByteFallback"},
        {"type": "Fuse"},
    ]
    if tokens.model == "whitespace":
        splits = [split_step(r"\s+", "Removed")]
        if tokens.stored.get("normalizer.lowercase"):
            normalizers.append({"type": "Lowercase"})
    if tokens.stored.get("metaspace.prepend_scheme") == "first":
        prefix: Json = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}
        splits.insert(0, prefix | {"split": False})
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return {
        "normalizer": _sequence("normalizers", normalizers),
        "pre_tokenizer": _sequence("pretokenizers", splits),
        "decoder": _sequence("decoders", decoders),
    }
