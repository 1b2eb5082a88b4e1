"""What differs in the use of special tokens: their kind, their roles, and those added to a text."""

from typing import NamedTuple

import numpy as np

from tokcore.compare.report import SettingChange, StageDiff
from tokcore.compare.token_pairs import Matching
from tokcore.formats.gguf_conversion import always_special, is_gguf
from tokcore.tokenizer import Kind, Tokenizer
from tokcore.tokenizer.settings import token_roles
from tokcore.util.wording import counted

_EXAMPLES = 5
_TEXT = -1
_KIND_NAMES = {Kind.NORMAL: "ordinary", Kind.SPECIAL: "special", Kind.ADDED: "added"}


class Framing(NamedTuple):
    """The tokens that are put around one text."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([*self.before, "$A", *self.after])


def framings(matching: Matching) -> tuple[Framing, Framing]:
    """Where a config's `add_bos_token` contradicts the post-processor, a GGUF may follow either.

    llama.cpp's converter now takes the post-processor, as transformers does; it took the config.
    """
    base, other = matching.base, matching.other
    if (stored := _framing(base, False)) == _framing(other, False):
        return stored, stored
    return _framing(base, is_gguf(other)), _framing(other, is_gguf(base))


def _framing(tokenizer: Tokenizer, by_config: bool) -> Framing:
    pipeline, roles = tokenizer.pipeline, token_roles(tokenizer.config)
    names = {token_id: token for token, token_id in pipeline.post_processor_tokens.items()}
    ids = pipeline.frame([_TEXT])
    middle = ids.index(_TEXT) if _TEXT in ids else len(ids)

    def end(role: str, stored: list[int]) -> tuple[str, ...]:
        tokens = tuple(names.get(token_id, str(token_id)) for token_id in stored)
        stated = tokenizer.config.get(f"add_{role}") if by_config and role in roles else None
        return tokens if stated is None else tokens or (roles[role],) if stated else ()

    return Framing(end("bos_token", ids[:middle]), end("eos_token", ids[middle + 1 :]))


def roles_of(matching: Matching) -> tuple[dict[str, str], dict[str, str]]:
    """If the other names roles but no EOS, its EOS is empty, so that the loss is reported."""
    ours, theirs = token_roles(matching.base.config), token_roles(matching.other.config)
    if theirs or is_gguf(matching.other):
        theirs.setdefault("eos_token", "")
    return ours, theirs


def retyped(matching: Matching) -> list[SettingChange]:
    """Shared tokens of another kind, without those that llama.cpp always makes special."""
    base, other = matching.base, matching.other
    ours, theirs = base.vocabulary.kinds, other.vocabulary.kinds[matching.other_rows]
    changes = []
    for row in np.flatnonzero(matching.kept & (ours != theirs)).tolist():
        token, kinds = base.vocabulary.spellings[row], (Kind(ours[row]), Kind(theirs[row]))
        special_side = base if kinds[0] == Kind.SPECIAL else other
        if not (Kind.SPECIAL in kinds and is_gguf(special_side) and always_special(token)):
            was, now = (_KIND_NAMES[kind] for kind in kinds)
            changes.append(SettingChange(name=token, base=was, other=now))
    return changes


def demoted_tokens(matching: Matching) -> list[str]:
    """Includes those that only llama.cpp restores: other readers of the file do not."""
    base, other = matching.base, matching.other
    stored_as_ordinary = set(other.contents.made_special) - set(base.contents.made_special)
    special = (token["content"] for token in base.pipeline.special_tokens)
    restored = [token for token in special if token in stored_as_ordinary]
    return [*restored, *(change.name for change in retyped(matching) if change.base == "special")]


def kinds_diff(matching: Matching) -> StageDiff:
    changes = retyped(matching)
    return StageDiff(
        stage="token_kinds",
        status="changed" if changes else "absent",
        summary=f"{counted(len(changes), 'shared token')} of a different kind",
        changes=changes[:_EXAMPLES],
    )
