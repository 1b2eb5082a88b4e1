"""Mistral's tekken.json: ranks that follow a block of special tokens."""

import binascii

from tokcore.errors import TokcoreError
from tokcore.formats import limits
from tokcore.formats.configs import Companions, added_token
from tokcore.formats.file_selection import Selection
from tokcore.formats.load_choices import pattern_choice
from tokcore.formats.rank_file import RankContents
from tokcore.tokenizer import LoadOptions
from tokcore.tokenizer.contents import Contents

# Files before version 11 do not list their special tokens.
_EARLY_SPECIALS = [
    "<unk>",
    "<s>",
    "</s>",
    "[INST]",
    "[/INST]",
    "[AVAILABLE_TOOLS]",
    "[/AVAILABLE_TOOLS]",
    "[TOOL_RESULTS]",
    "[/TOOL_RESULTS]",
    "[TOOL_CALLS]",
    "[IMG]",
    "<pad>",
    "[IMG_BREAK]",
    "[IMG_END]",
    "[PREFIX]",
    "[MIDDLE]",
    "[SUFFIX]",
    "[SYSTEM_PROMPT]",
    "[/SYSTEM_PROMPT]",
    "[TOOL_CONTENT]",
]


def read(selection: Selection, companions: Companions, options: LoadOptions) -> Contents:
    name, stored = selection.main.name, selection.main.json
    config = stored["config"]
    size, offset = config["default_vocab_size"], config["default_num_special_tokens"]
    limits.check(name, size, limits.MAX_TOKENS, "tokens")
    limits.check(name, offset, limits.MAX_ADDED_TOKENS, "added tokens")
    if not 0 <= offset < size <= offset + len(stored["vocab"]):
        raise TokcoreError(f"{name} says that it has {size:,} tokens, but has a different number.")
    ranks = {
        binascii.a2b_base64(entry["token_bytes"]): offset + rank
        for rank, entry in enumerate(stored["vocab"][: size - offset])
    }
    limits.check_tokens(name, ranks)
    listed = {each["rank"]: each["token_str"] for each in stored.get("special_tokens") or ()}
    names = listed or dict(enumerate(_EARLY_SPECIALS))
    specials = [added_token(str(names.get(n, f"<SPECIAL_{n}>")), n) for n in range(offset)]
    contents = RankContents(
        ranks.copy,
        pattern_choice(options, (config["pattern"], "the file states it")),
        specials,
        [token for token in specials if token["content"] == "<s>"],
        settled=not options.pattern,
    )
    contents.format = "tekken.json"
    contents.config = {"bos_token": "<s>", "eos_token": "</s>"}
    return contents
