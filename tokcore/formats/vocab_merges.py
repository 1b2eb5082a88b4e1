"""BPE as two files: vocab.json or encoder.json, and merges.txt or vocab.bpe."""

import re

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import Companions
from tokcore.formats.detection import UNKNOWN_TOKENS, File
from tokcore.formats.file_selection import Selection
from tokcore.formats.load_choices import lowercase_choice, pattern_choice, refusal_of
from tokcore.formats.tokenizer_json import SpecContents, bpe_model, new_spec
from tokcore.tokenizer import Choice, LoadOptions
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.patterns import (
    byte_level_pre_tokenizer,
    byte_level_step,
    fitting_patterns,
    resolve_pattern,
)
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.spelling import BYTE_ALPHABET, show_bytes, unspell_bytes

_WORD_END = "</w>"
_MARKER = re.compile(r"<[^<>]+>|\[[A-Z_]+\]")
_ENOUGH_TO_SHOW_DIGITS = 10_000
_MAX_UNMERGED = 10


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    name, vocab = selection.main.name, selection.main.json
    if selection.merges is None:
        raise TokcoreError(
            f"{name} is a vocabulary without its merges; add merges.txt or vocab.bpe."
        )
    limits.check(name, len(vocab), limits.MAX_TOKENS, "tokens")
    limits.check_tokens(name, vocab)
    merges = _read_merges(selection.merges)
    prefix = "##" if any(a + b not in vocab and b[:2] == "##" for a, b in merges[:50]) else ""
    merged = [left + right.removeprefix(prefix) for left, right in merges]
    unmerged = vocab.keys() - merged
    added = companions.added_tokens(vocab, [t for t in unmerged if _MARKER.fullmatch(t)])
    _check_match(selection, merged, unmerged - {token["content"] for token in added})
    level = _level_choice(options, vocab)
    suffix = _WORD_END if any(token.endswith(_WORD_END) for token in merged) else None
    model = bpe_model(vocab, merges, end_of_word_suffix=suffix)
    if level.value:
        stages, choice = _byte_level(merged, suffix, companions.config, options)
    else:
        unknown = (companions.config.get("unk_token"), *UNKNOWN_TOKENS)
        model["unk_token"] = next((token for token in unknown if token in vocab), None)
        model["continuing_subword_prefix"] = prefix or None
        choice = lowercase_choice(options, companions.config.get("do_lower_case", False), vocab)
        stages = _character_level(vocab, merged, prefix, suffix)
        stages["normalizer"] = {"type": "Lowercase"} if choice.value else None
    contents = SpecContents(name, new_spec(model, added, **stages))
    contents.format = "vocab.json with merges"
    contents.choices = [level, choice]
    contents.refusal = refusal_of(contents.choices)
    return contents


def _read_merges(file: File) -> list[list[str]]:
    merges: list[list[str]] = []
    for number, line in enumerate(file.lines(limits.MAX_MERGES, "merges"), 1):
        # Only this one is a comment: `# #` is a merge.
        if not line.strip(" \t\r") or (line.startswith("#version") and not merges):
            continue
        merges.append(line.strip(" ").split(" "))
        if len(merges[-1]) != 2:
            raise TokcoreError(
                f"{file.name} is cut off or damaged: line {number:,} is not a merge."
            )
    return merges


def _check_match(selection: Selection, merged: list[str], unmerged: set[str]) -> None:
    """A cut-off merges file would still work, and give other ids."""
    assert selection.merges
    names, vocab = (
        f"{selection.merges.name} does not match {selection.main.name}",
        selection.main.json,
    )
    if stray := next((token for token in merged if token not in vocab), None):
        shown = show_bytes(unspell_bytes(stray)) if "Ġ" in vocab else stray
        raise TokcoreError(f"{names}: a merge makes '{shown}', which the vocabulary lacks.")
    joined = (t for t in unmerged if len(t.removeprefix("##").removesuffix(_WORD_END)) > 1)
    stranded = sum(
        any(t[:cut] in vocab and t[cut:] in vocab for cut in range(len(t))) for t in joined
    )
    if stranded > _MAX_UNMERGED:
        raise TokcoreError(
            f"{names}: {stranded:,} tokens have no merge. The merges file may be cut off."
        )


def _level_choice(options: LoadOptions, vocab: Json) -> Choice:
    if options.byte_level is None:
        # The stand-ins for unprintable bytes; natural text has few of them.
        stand_ins = [letter for letter in BYTE_ALPHABET if letter >= "\u0100"]
        spelt = set("".join(token for token in vocab if not _MARKER.fullmatch(token)))
        has_stand_ins = "Ġ" in spelt or sum(letter in spelt for letter in stand_ins) > 60
        byte_level = has_stand_ins and len(spelt.difference(BYTE_ALPHABET)) < 10
        reason = f"its tokens are {'' if byte_level else 'not '}spelt in the byte alphabet"
    else:
        byte_level, reason = options.byte_level, "you chose that"
    level = "byte" if byte_level else "character"
    return Choice(
        "byte_level", byte_level, f"Read as {level}-level, since {reason}.", (True, False)
    )


def _byte_level(
    merged: list[str], suffix: str | None, config: Json, options: LoadOptions
) -> tuple[Json, Choice]:
    shown = None
    if not (suffix or options.pattern):
        fitting = fitting_patterns(list(map(unspell_bytes, merged)))
        if "smollm" in fitting and len(merged) > _ENOUGH_TO_SHOW_DIGITS:
            shown = "smollm", "its tokens fit GPT-2's pattern and never join a digit"
        elif "gpt2" in fitting:
            shown = "gpt2", "its tokens fit the usual pattern for this format"
    choice = pattern_choice(options, shown)
    # Qwen's files come here when the user chooses a pattern, and keep their normalizer.
    is_qwen = str(config.get("tokenizer_class")).startswith("Qwen2")
    pre_tokenizer = None
    if choice.value:
        pre_tokenizer = byte_level_pre_tokenizer(resolve_pattern(str(choice.value)))
        if pre_tokenizer["type"] == "ByteLevel":
            pre_tokenizer["add_prefix_space"] = bool(config.get("add_prefix_space"))
    return {
        "normalizer": {"type": "NFC"} if is_qwen else None,
        "pre_tokenizer": pre_tokenizer,
        "decoder": byte_level_step(use_regex=True),
    }, choice


def _character_level(vocab: Json, merged: list[str], prefix: str, suffix: str | None) -> Json:
    """Infers the pre-tokenizer from the way that the tokens mark word boundaries."""
    if "▁" in vocab:
        metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
        return {"pre_tokenizer": metaspace, "decoder": metaspace}
    if " " in vocab:
        return {"decoder": {"type": "Fuse"}}
    words = (token.removeprefix(prefix).removesuffix(suffix or "") for token in merged)
    joins_punctuation = any(re.search(r"[!-/:-@]", word) for word in words)
    decoder: Json = {"type": "Fuse"}
    if suffix:
        decoder = {"type": "BPEDecoder", "suffix": suffix}
    elif prefix:
        decoder = {"type": "WordPiece", "prefix": prefix, "cleanup": False}
    cutter = "WhitespaceSplit" if joins_punctuation else "BertPreTokenizer"
    return {"pre_tokenizer": {"type": cutter}, "decoder": decoder}
