"""Everything but the corpus and the size that decides what is built."""

from typing import Self, get_args

from tokcore.errors import TokcoreError
from tokcore.formats.build_record import Mode
from tokcore.report import Frozen
from tokcore.tokenizer.patterns import PATTERNS, resolve_pattern
from tokcore.tokenizer.segmenters import DictionaryEntry, SegmenterName
from tokcore.util.validation import validating

MODES: tuple[Mode, ...] = get_args(Mode)
MODE_TITLES: dict[str, str] = {
    "char": "Character",
    "word": "Word",
    "bpe": "BPE",
    "wordpiece": "WordPiece",
    "unigram": "Unigram",
}

DEFAULT_SIZE = 20_000
MAX_SIZE = 1_000_000

BERT_MARKERS = ("[SEP]", "[CLS]", "[MASK]", "[PAD]", "[UNK]")
END_OF_TEXT, UNKNOWN = "<|endoftext|>", "<unk>"
UNIGRAM_MARKERS = (UNKNOWN, "<s>", "</s>", "<pad>")

_MODES_OF_OPTION: dict[str, tuple[Mode, ...]] = {
    "lowercase": ("char", "word", "wordpiece"),
    "segmenter": ("word",),
    "dictionary": ("word",),
    "byte_level": ("bpe",),
    "split_digits": ("bpe",),
    "join_spaces": ("bpe",),
    "pattern": ("bpe",),
}


class Recipe(Frozen, extra="forbid"):
    mode: Mode = "char"
    lowercase: bool = True
    """Lower-case, and strip Latin and Greek accents. Other scripts keep their marks."""
    segmenter: SegmenterName = "rjieba"
    """What finds the words; `spaces` is for text that is already segmented."""
    dictionary: tuple[DictionaryEntry, ...] = ()
    """Words that the segmenter is to keep whole."""
    byte_level: bool = True
    """Merge bytes, so that nothing is ever unknown; else merge characters."""
    split_digits: bool = False
    """Keep each digit alone; else up to three may merge."""
    join_spaces: bool = True
    """A space joins the next word, and runs of white space may merge."""
    pattern: str | None = None
    """A published pattern's name or a regular expression, in place of the two rules above."""

    @classmethod
    def checked(cls, **options: object) -> Self:
        """From a user's options: one that is wrong, or that the mode would ignore, is refused."""
        if unknown := sorted(options.keys() - cls.model_fields.keys()):
            known = ", ".join(_MODES_OF_OPTION)
            raise TokcoreError(f"{unknown[0]} is not an option; use one of {known}.")
        with validating("An option is invalid"):
            recipe = cls.model_validate(options)
        for name in recipe.model_dump(exclude_defaults=True).keys() - recipe.options().keys():
            if name != "mode":
                modes = " or ".join(_MODES_OF_OPTION[name])
                raise TokcoreError(f"{name} is an option of {modes} mode, not of {recipe.mode}.")
        if recipe.dictionary and recipe.segmenter == "spaces":
            raise TokcoreError("A dictionary needs a segmenter: choose rjieba or thulac.")
        return recipe

    def options(self) -> dict[str, object]:
        """Those that the mode uses."""
        used = (name for name, modes in _MODES_OF_OPTION.items() if self.mode in modes)
        return {name: getattr(self, name) for name in used}

    @property
    def label(self) -> str:
        if self.mode == "bpe":
            return "bpe (bytes)" if self.byte_level else "bpe (characters)"
        return f"word ({self.segmenter})" if self.mode == "word" else self.mode

    @property
    def special_tokens(self) -> tuple[str, ...]:
        if self.mode == "bpe":
            return (END_OF_TEXT,) if self.byte_level else (END_OF_TEXT, UNKNOWN)
        return UNIGRAM_MARKERS if self.mode == "unigram" else BERT_MARKERS

    @property
    def smallest_size(self) -> int:
        """Room for the special tokens and for something to encode with."""
        floor = 256 if self.mode == "bpe" and self.byte_level else 1
        return len(self.special_tokens) + (3 if self.mode == "unigram" else floor)

    @property
    def split_pattern(self) -> str:
        """The pre-tokenizer's regex. No BPE merge crosses its matches."""
        if self.pattern:
            return resolve_pattern(self.pattern)
        # All keep marks with their letters, or no Hindi or Thai word could become one token.
        if self.join_spaces:
            return PATTERNS["tekken" if self.split_digits else "o200k_base"]
        digits = r"\p{N}" if self.split_digits else r"\p{N}{1,3}"
        return rf"[\p{{L}}\p{{M}}]+|{digits}|[^\s\p{{L}}\p{{M}}\p{{N}}]+|\s"

    def check_size(self, size: object) -> int:
        if isinstance(size, bool) or not hasattr(size, "__index__"):
            raise TokcoreError(f"The size must be a whole number, not {size!r}.")
        number: int = size.__index__()
        if not self.smallest_size <= number <= MAX_SIZE:
            raise TokcoreError(
                f"The size of a {self.label} vocabulary must be from {self.smallest_size} to "
                f"{MAX_SIZE:,}, special tokens included, not {number:,}."
            )
        return number
