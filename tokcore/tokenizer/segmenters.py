"""Word segmenters for text that is written without spaces. Each is loaded at its first use."""

import io
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import lru_cache
from importlib import metadata
from typing import Literal, get_args

from tokcore.errors import TokcoreError

SegmenterName = Literal["rjieba", "thulac", "spaces"]
SEGMENTERS: tuple[SegmenterName, ...] = get_args(SegmenterName)
Segmenter = Callable[[str], list[str]]
"""A text's words in order. Each occurs in the text; white space may be among them."""

DictionaryEntry = tuple[str, int | None]
"""A word, and the frequency that rjieba is to give it."""

MAX_DICTIONARY_WORDS = 1_000_000
MAX_WORD_CHARACTERS = 100
"""WordPiece takes any longer word as unknown."""
_MAX_FREQUENCY = 10**12

# Other characters that Python calls white space are control codes to BERT, which joins across them.
_SPACED_WORDS = re.compile(r"[^ \t\r\n]+")
# thulac loses the end of a line of 50,000 characters, and takes quadratic time in a line.
_THULAC_LINES = re.compile(r"[^\n]{1,2000}(?:[。！？]|$)|[^\n]{1,2000}", re.MULTILINE)


def segmenter_named(name: object) -> SegmenterName:
    for known in SEGMENTERS:
        if name == known:
            return known
    raise TokcoreError(f"The segmenter must be one of {', '.join(SEGMENTERS)}, not {name!r}.")


def checked_dictionary(entries: Iterable[object]) -> tuple[DictionaryEntry, ...]:
    """From words, or words with their frequencies. If a word repeats, its last entry wins."""
    frequencies: dict[str, int | None] = {}
    for number, entry in enumerate(entries, 1):
        match (entry, None) if isinstance(entry, str) else entry:
            case (str(word), (int() | None) as frequency) if (
                word.split() == [word]
                and len(word) <= MAX_WORD_CHARACTERS
                and 0 <= (frequency or 0) <= _MAX_FREQUENCY
            ):
                frequencies[word] = frequency
            case _:
                raise TokcoreError(
                    f"Entry {number:,} of the dictionary is not a word of up to "
                    f"{MAX_WORD_CHARACTERS} characters without spaces, with an optional frequency."
                )
        if number > MAX_DICTIONARY_WORDS:
            raise TokcoreError(f"The dictionary has over {MAX_DICTIONARY_WORDS:,} words.")
    return tuple(frequencies.items())


@lru_cache(maxsize=4)
def open_segmenter(name: SegmenterName, dictionary: tuple[DictionaryEntry, ...] = ()) -> Segmenter:
    if name == "spaces":
        return _SPACED_WORDS.findall
    return _rjieba(dictionary) if name == "rjieba" else _thulac(dictionary)


def segmenter_version(name: SegmenterName) -> str | None:
    """The installed release; None if there is none, or the segmenter needs none."""
    try:
        return None if name == "spaces" else metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _rjieba(dictionary: tuple[DictionaryEntry, ...]) -> Segmenter:
    import rjieba

    if not dictionary:
        return rjieba.cut
    # The module's own segmenter is shared, so one user's words must not be added to it.
    jieba = rjieba.Jieba()
    for word, frequency in dictionary:
        jieba.add_word(word, frequency, None)
    return jieba.cut


def _thulac(dictionary: tuple[DictionaryEntry, ...]) -> Segmenter:
    try:
        import thulac
        from thulac.base.Dat import Dat, DATMaker
        from thulac.manage.Postprocesser import Postprocesser
    except ImportError:
        raise TokcoreError(
            "The thulac segmenter is not installed: run `pip install thulac` (487 MB)."
        ) from None

    with redirect_stdout(io.StringIO()):
        model = thulac.thulac(seg_only=True)
    if dictionary:
        # thulac takes a dictionary only as a path, and an upload must not reach the disk.
        trie = DATMaker()
        trie.makeDat([[word, row] for row, word in enumerate(dict(dictionary))], 0)
        trie.shrink()
        joiner = Postprocesser(None, "uw", True)
        joiner.p_dat = Dat(datSize=trie.datSize, oldDat=trie.dat)
        model._thulac__userDict = joiner
    decoder_in_use = threading.Lock()

    def cut(text: str) -> list[str]:
        with decoder_in_use:
            return [word for line in _THULAC_LINES.findall(text) for word, _ in model.cut(line)]

    return cut
