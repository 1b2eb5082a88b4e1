"""Section 2: each tokenizer's count, and why it differs from the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tokcore.analysis.phrases import changes, script_name
from tokcore.analysis.report import Premium, Profile, TokenCount
from tokcore.analysis.text_arrays import EMOJI, GROUP_NAMES, SPACE, Places, TextArrays
from tokcore.catalog import title
from tokcore.tokenizer import CountedText, Split, TokenCounter, Tokenizer
from tokcore.util.wording import counted, rough_percent

_COUNT_ONLY = "Its tokenizer is not public, so only the count is known."


@dataclass(frozen=True)
class _Spending:
    title: str
    split: Split
    by_group: Places
    """Tokens for each script, and for emoji, numbers, white space and symbols."""


def count_tokens(
    anatomy: TextArrays,
    profile: Profile,
    tokenizers: Sequence[TokenCounter],
    splits: Sequence[CountedText],
    premiums: Sequence[list[Premium]],
) -> list[TokenCount]:
    spendings = [
        _Spending(title(tokenizer.name), split, _tokens_by_group(anatomy, split))
        if isinstance(split, Split)
        else None
        for tokenizer, split in zip(tokenizers, splits, strict=True)
    ]
    sound = [each for each in spendings if each and len(each.split) and not each.split.loss.lossy]
    ranked = sorted(sound, key=lambda each: len(each.split))
    return [
        TokenCount(
            tokenizer=tokenizer.name,
            caveat=tokenizer.caveat,
            vocab_size=tokenizer.vocab_size if isinstance(tokenizer, Tokenizer) else None,
            tokens=len(split),
            added_tokens=tokenizer.framing_length,
            tokens_per_100_chars=100 * len(split) / max(profile.characters, 1),
            bytes_per_token=profile.bytes / len(split) if len(split) else None,
            tokens_per_word=len(split) / profile.words if profile.words else None,
            unknown_tokens=split.loss.unknown_tokens,
            loss=split.loss.share,
            lossy=split.loss.lossy,
            normalisation=split.normalisation,
            round_trips=split.round_trips,
            premiums=own_premiums,
            reason=_reason(anatomy, own, ranked) if own else _COUNT_ONLY,
        )
        for tokenizer, split, own, own_premiums in zip(
            tokenizers, splits, spendings, premiums, strict=True
        )
    ]


def _tokens_by_group(anatomy: TextArrays, split: Split) -> Places:
    """A token counts for its last visible character: "(word" is a word, and ".\\n" a symbol."""
    if not len(split):
        return np.zeros(len(GROUP_NAMES), dtype=np.int64)
    groups = np.pad(anatomy.groups, (0, 1), constant_values=SPACE)
    first = anatomy.next_visible[split.starts]
    last = groups[split.ends - 1]
    owners = np.where(first >= split.ends, SPACE, np.where(last == SPACE, groups[first], last))
    return np.bincount(owners, minlength=len(GROUP_NAMES))


def _reason(anatomy: TextArrays, own: _Spending, ranked: Sequence[_Spending]) -> str:
    split = own.split
    if not anatomy.text:
        return "There is no text to split."
    if split.loss.lossy:
        return (
            f"Its count is misleading: it drops or does not know "
            f"{rough_percent(split.loss.share)} of the characters"
            + (f", and it changes {changes(split.normalisation)}." if split.normalisation else ".")
        )
    if not len(split):
        return "It drops white space, so nothing is left to count."
    others = [each for each in ranked if each is not own]
    reason = _against(anatomy, own, others[0]) if others else _alone(anatomy, own)
    if split.normalisation:
        reason += f". It also changes {changes(split.normalisation)}"
    return f"{reason}."


def _alone(anatomy: TextArrays, own: _Spending) -> str:
    group = int(own.by_group.argmax())
    share = rough_percent(own.by_group[group] / len(own.split))
    return f"{share} of its tokens are {_group_name(group)}, {_rate(anatomy, group, own)}"


def _against(anatomy: TextArrays, own: _Spending, other: _Spending) -> str:
    gap, gaps = len(own.split) - len(other.split), own.by_group - other.by_group
    if not gap:
        if np.array_equal(own.split.ends, other.split.ends):
            return f"It splits the text exactly like {other.title}"
        return f"It needs as many tokens as {other.title}, but splits the text differently"
    group = int((gaps * np.sign(gap)).argmax())
    if np.count_nonzero(gaps) == 1:
        how_much = ", all for"
    else:
        how_much = ", mostly for" if 2 * gaps[group] / gap > 1 else ". The largest gap is for"
    return (
        f"It needs {counted(abs(gap), 'more token' if gap > 0 else 'fewer token')} than "
        f"{other.title}{how_much} "
        f"{_group_name(group)} ({own.by_group[group]:,} against {other.by_group[group]:,})"
        + (f", {_rate(anatomy, group, own)}" if group <= EMOJI and own.by_group[group] else "")
    )


def _group_name(group: int) -> str:
    name = script_name(GROUP_NAMES[group])
    return f"{name} characters" if group < EMOJI else name


def _rate(anatomy: TextArrays, group: int, own: _Spending) -> str:
    characters, tokens = max(anatomy.group_sizes[group], 1), own.by_group[group]
    if tokens > characters:
        return f"at {tokens / characters:.1f} tokens per character"
    return f"at {characters / tokens:.1f} characters per token"
