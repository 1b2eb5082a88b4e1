"""Whether a plain search finds a pipeline's added tokens where `tokenizers` does."""

import re
from collections.abc import Sequence

from tokcore.tokenizer.pipeline import Json, Pipeline, steps

# NFC makes K, ; and ` from other characters, and joins a mark to a letter or to < = >.
_UNTOUCHED_BY_NFC = re.compile(r"(?![^K;`]*[K;`])[\t-\r -~]*(?<![A-Za-z<=>])")


def has_conditions(token: Json) -> bool:
    """Whether it depends on the text around it, or could be taken for part of the separator."""
    return any(map(token.get, ("lstrip", "rstrip", "single_word"))) or "\x1e" in token["content"]


def is_found_raw(token: Json, pipeline: Pipeline) -> bool:
    """Whether the normalizer can neither make nor break it."""
    normalizers = [step.get("type") for step in steps(pipeline.normalizer)]
    untouched = normalizers == ["NFC"] and _UNTOUCHED_BY_NFC.fullmatch(token["content"])
    return bool(untouched or not (token.get("normalized") and normalizers))


def are_found_plainly(wanted: Sequence[Json], pipeline: Pipeline) -> bool:
    """A plain search takes the leftmost and longest of `wanted` in the raw text, and no more."""
    if any(has_conditions(t) or not is_found_raw(t, pipeline) for t in wanted):
        return False
    # `tokenizers` searches for normalised tokens in a second pass. Each pass also matches special
    # tokens that are to stay text, which then hide the tokens that overlap them.
    contents = {token["content"] for token in wanted}
    early, late = (
        {token["content"] for token in wanted if bool(token.get("normalized")) == normalised}
        for normalised in (False, True)
    )
    unwanted = {token["content"] for token in pipeline.added_tokens} - contents
    return not (_overlaps(unwanted, contents) or _overlaps(early, late) or _overlaps(late, early))


def _overlaps(firsts: set[str], seconds: set[str]) -> bool:
    """Whether one of `seconds` can start inside one of `firsts`."""
    if not firsts:
        return False
    initials = {token[0] for token in seconds}
    prefixes = {token[:end] for token in seconds for end in range(1, len(token))}
    return any(
        token[start:] in prefixes
        or any(token[start:end] in seconds for end in range(start + 1, len(token) + 1))
        for token in firsts
        for start in range(len(token))
        if token[start] in initials
    )
