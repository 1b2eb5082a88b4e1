"""The tokens that a chunk size leaves for text, after the model's special tokens."""

from numbers import Integral

from tokcore.catalog import Source, load
from tokcore.errors import TokcoreError
from tokcore.util.wording import counted


class Budget:
    """`tokens` is the size minus the tokens added to every text, such as [CLS] and [SEP]."""

    def __init__(self, tokenizer: Source, size: int) -> None:
        self.tokenizer = load(tokenizer)
        self.size = whole_number("size", size, least=1)
        added = len(self.tokenizer.encode("", add_special_tokens=True))
        self.tokens = self.size - added
        if self.tokens < 1:
            raise TokcoreError(
                f"The size must be at least {added + 1}, since {self.tokenizer.name} adds "
                f"{counted(added, 'special token')} to every text."
            )

    def count(self, text: str) -> int:
        return len(self.tokenizer.encode_batch([text]).ids)

    def fits(self, text: str) -> bool:
        return self.count(text) <= self.tokens


def whole_number(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise TokcoreError(f"The {name} must be a whole number of {least} or more, not {value!r}.")
    return int(value)


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise TokcoreError(f"The text must be a string, not {type(text).__name__}.")
    return text
