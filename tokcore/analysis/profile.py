"""Section 1: what a text is made of."""

import numpy as np

from tokcore.analysis.domains import find_domains
from tokcore.analysis.language_detection import Languages, find_languages
from tokcore.analysis.language_guess import name_of
from tokcore.analysis.phrases import (
    NAMED_SHARE,
    largest_first,
    named_scripts,
    named_shares,
    script_name,
)
from tokcore.analysis.report import UNDETERMINED, LanguageShare, Profile, WordShares
from tokcore.analysis.text_arrays import EMOJI, GROUP_NAMES, NUMBER, TextArrays
from tokcore.analysis.word_frequency import word_shares
from tokcore.util.masks import Mask, runs
from tokcore.util.wording import counted, listed, rough_percent

_ONE_SCRIPT_SHARE = 0.9
_SPACED_SHARE = 0.8


def profile_text(anatomy: TextArrays) -> tuple[Profile, Languages]:
    domains = find_domains(anatomy)
    # A string or comment in another script is still that language.
    code = domains.masks["URLs"] | (domains.masks["code"] & (anatomy.points < 128))
    languages = find_languages(anatomy, anatomy.letters & ~code)
    visible, sizes = _size(anatomy.visible), languages.sizes()
    least = NAMED_SHARE * sum(sizes.values())
    told = (each for each, size in sizes.items() if each != UNDETERMINED and size >= least)
    main = next(told, UNDETERMINED)
    scripts = _script_shares(anatomy)
    profile = Profile(
        summary="",
        characters=len(anatomy.text),
        bytes=len(anatomy.text.encode()),
        words=_word_count(anatomy),
        composition=_composition(anatomy, code, sizes),
        language=name_of(main),
        languages=[
            LanguageShare(code=each, name=name_of(each), share=size / visible)
            for each, size in sizes.items()
        ],
        domain=domains.main,
        domains=domains.shares,
        script=next(
            (name for name, share in scripts.items() if share >= _ONE_SCRIPT_SHARE),
            "mixed" if scripts else "none",
        ),
        scripts=scripts,
        word_shares=None
        if main == UNDETERMINED
        else word_shares(anatomy.only(languages.mask(main))[0], main, name_of(main)),
    )
    return profile.model_copy(update={"summary": _summary(profile)}), languages


def _size(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def _composition(anatomy: TextArrays, code: Mask, letters: dict[str, int]) -> dict[str, float]:
    visible = _size(anatomy.visible)
    english, undetermined = letters.get("en", 0), letters.get(UNDETERMINED, 0)
    sizes = {
        "English": english,
        "other languages": sum(letters.values()) - english - undetermined,
        "undetermined": undetermined,
        "code": _size(code),
        "numbers": _size((anatomy.groups == NUMBER) & ~code),
    }
    sizes["special characters"] = visible - sum(sizes.values())
    return {name: size / max(visible, 1) for name, size in sizes.items()}


def _script_shares(anatomy: TextArrays) -> dict[str, float]:
    sizes = anatomy.group_sizes[: EMOJI + 1].tolist()
    total = max(sum(sizes), 1)
    return largest_first({GROUP_NAMES[group]: size / total for group, size in enumerate(sizes)})


def _word_count(anatomy: TextArrays) -> int | None:
    letters = _size(anatomy.letters)
    if not letters or _size(anatomy.spaced_letters) < _SPACED_SHARE * letters:
        return None
    return len(runs(anatomy.visible))


def _summary(profile: Profile) -> str:
    if not profile.characters:
        return "The text is empty."
    size = counted(profile.characters, "character")
    if not profile.domains:
        return f"The text is {size} of white space and nothing else."
    shares = named_shares(profile)
    if profile.words:
        size += f" in {counted(profile.words, 'word')}"
    sentences = [f"The text has {size}: {_in_words(shares)}.", _domain_sentence(profile)]
    if profile.script == "mixed":
        sentences.append(f"It mixes scripts: {_in_words(named_scripts(profile), most=5)}.")
    elif profile.scripts:
        sentences.append(f"Its script is {script_name(profile.script)}.")
    if profile.word_shares:
        sentences.append(_word_sentence(profile.word_shares))
    elif profile.language != "undetermined":
        sentences.append(
            f"Rare words are not counted: there is no frequency list for {profile.language}."
        )
    elif profile.composition["undetermined"] and profile.domain == "general":
        sentences.append("It is too short or too unusual to identify its language.")
    return " ".join(sentences)


def _in_words(shares: dict[str, float], most: int = 10) -> str:
    return listed(f"{rough_percent(share)} {name}" for name, share in list(shares.items())[:most])


def _domain_sentence(profile: Profile) -> str:
    others = {
        name: share
        for name, share in largest_first(profile.domains).items()
        if name not in ("general", profile.domain) and share >= NAMED_SHARE
    }
    domain = "general text" if profile.domain == "general" else profile.domain
    return f"Its domain is {domain}" + (f", with {_in_words(others)}." if others else ".")


def _word_sentence(words: WordShares) -> str:
    def such_as(examples: list[str]) -> str:
        return f" ({', '.join(examples[:3])})" if examples else ""

    kinds = [
        (words.common, "common"),
        (words.domain_specific, f"domain-specific{such_as(words.domain_examples)}"),
        (words.rare, f"rare{such_as(words.rare_examples)}"),
    ]
    shares = (f"{rough_percent(share)} are {kind}" for share, kind in kinds if share)
    return f"Of its {words.language} words, {listed(shares)}."
