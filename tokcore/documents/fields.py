"""The fields seen in a file so far, and which of them holds the text."""

import re
from collections.abc import Iterator

from tokcore.chat.readers.shapes import is_chat
from tokcore.documents.extraction import FieldPath, dotted
from tokcore.documents.field_names import (
    IDS,
    MAX_DEPTH,
    NUMBER,
    PROMPTS,
    REPLIES,
    USUAL,
    FieldIndex,
    field_name,
    fold,
    is_label,
    names_text,
    quoted_names,
    request_path,
)
from tokcore.documents.shard import FieldError

_MAX_FIELDS = 1000
_LONGEST_LABEL = 100
_HEADER_LIKE = re.compile(r"[A-Za-z_][\w.-]{0,30}|\w{1,4}")


class Fields:
    """The text is the field that was `named`, else each record's own `text` or `messages`.

    A file that has neither gets a guess: its only text field that is not a label.
    """

    def __init__(self, name: str, from_csv: bool = False, named: str | None = None) -> None:
        self._name, self._from_csv, self._named = name, from_csv, named
        self.has_bare_texts = False
        self._paths: dict[FieldPath, None] = {}
        self._texts: dict[FieldPath, None] = {}
        self._unlabelled: dict[FieldPath, None] = {}
        self._pairs: dict[str, None] = {}
        self._in_lists: dict[str, None] = {}
        self._lists: set[FieldPath] = set()
        self._long: set[FieldPath] = set()
        self._found: FieldPath = ()
        """The first named or usual field that a record had."""
        self._text_names: set[str] = set()
        self._ambiguous = self._wants_reply = self._has_reply = False

    def add(self, record: object) -> None:
        if not isinstance(record, dict):
            self.has_bare_texts |= isinstance(record, str)
            return
        index = FieldIndex(record)
        for path, value in index.values.items():
            if path in self._paths or len(self._paths) < _MAX_FIELDS:
                self._note(path, value, index)
        own, reply = self._own(index)
        self._found = self._found or (own[0] if own else ())
        self._wants_reply |= bool(own and reply)
        self._has_reply |= bool(reply and index.branch(dotted(reply)))
        # Chats are known by their form wherever they are; `text` in two places may be two things.
        self._text_names |= {fold(dotted(path)) for path in own[:1] if fold(path[-1]) == "text"}
        self._ambiguous |= len(own) > 1 or len(self._text_names) > 1

    @property
    def is_open(self) -> bool:
        """Whether the text field is still unknown, and would have to be guessed."""
        return self._named is None and not self._found and not self.has_bare_texts

    @property
    def is_guessing(self) -> bool:
        return self.is_open and len(self._candidates()) == 1

    @property
    def lacks_text(self) -> bool:
        if self._named is not None:
            return bool(self._paths) and not self._found
        return bool(self._paths) and self.is_open and not self._candidates()

    @property
    def lacks_reply(self) -> bool:
        return self._wants_reply and not self._has_reply

    def text_and_reply(self, index: FieldIndex) -> tuple[FieldPath, FieldPath]:
        """For a record that was added. If it has no text, the path is where one should be."""
        self._check_clear()
        own, reply = self._own(index)
        if own or self._named is not None:
            return (own[0] if own else self._found or (str(self._named),)), reply
        if self.is_guessing:
            return next(iter(self._candidates())), ()
        return self._found, ()

    def check(self) -> None:
        self._check_clear()
        if self.lacks_text and self._named is None:
            raise self.which_field()
        if self.lacks_text or self.lacks_reply:
            prompt, _, reply = str(self._named).rpartition("+")
            missing = reply if self.lacks_reply else prompt or self._named
            raise self.no_such_field(str(missing))

    def no_such_field(self, name: str) -> FieldError:
        return self._ask(f"{self._name} has no field {name!r}.")

    def which_field(self) -> FieldError:
        return self._ask(f"Which field of {self._name} holds the text?")

    def text_choices(self) -> list[str]:
        """Each field that holds text, after any prompt that can be counted with its reply."""
        return [*self._pairs, *map(dotted, self._texts), *self._in_lists]

    def group_choices(self) -> list[str]:
        return [dotted(path) for path in self._paths if path not in self._lists]

    def label_choices(self) -> list[str]:
        """The fields worth grouping by: neither the records' ids nor their texts."""
        names = {fold(dotted(path)) for path in self._paths}
        own_id = next((name for name in IDS if name in names), None)
        return [
            dotted(path)
            for path in self._paths
            if path not in self._lists
            and path not in self._long
            and fold(dotted(path)) != own_id
            and fold(path[-1]) not in (*USUAL, *PROMPTS, *REPLIES)
        ]

    def _note(self, path: FieldPath, value: object, index: FieldIndex) -> None:
        self._paths[path] = None
        if isinstance(value, list | dict):
            self._lists.add(path)
            if not is_chat(value) and len(self._in_lists) < _MAX_FIELDS:
                self._in_lists |= dict.fromkeys(_texts_within(dotted(path), value))
        elif len(str(value)) > _LONGEST_LABEL:
            self._long.add(path)
        if self._holds_text(path, value):
            self._texts[path] = None
            if not is_label(path[-1]):
                self._unlabelled[path] = None
            if fold(path[-1]) in PROMPTS and (replies := index.replies_beside(path)):
                self._pairs[field_name(path, replies[0])] = None

    def _holds_text(self, path: FieldPath, value: object) -> bool:
        if not isinstance(value, str):
            return is_chat(value)
        return not self._from_csv or fold(path[0]) in USUAL or not NUMBER.fullmatch(value)

    def _own(self, index: FieldIndex) -> tuple[list[FieldPath], FieldPath]:
        """The record's named or usual text fields, and the reply that `prompt+response` names."""
        if self._named is not None:
            if (path := index.find(self._named)) or "+" not in self._named:
                return [path] if path else [], ()
            prompt, _, reply = self._named.rpartition("+")
            return index.find_all([prompt]), index.branch(reply) or (reply,)
        if path := request_path(index.record):
            return [path], ()
        usual = [
            path
            for path, value in index.values.items()
            if fold(path[-1]) in USUAL and self._holds_text(path, value)
        ]
        chats = [path for path in usual if is_chat(index.values[path])]
        replies = index.replies_beside(chats[0]) if len(chats) == 1 < len(usual) else []
        return [path for path in usual if not any(path[: len(r)] == r for r in replies)], ()

    def _candidates(self) -> dict[FieldPath, None]:
        # A run's `name` is not its text, where a list beside it holds `content`.
        if any(names_text(name.rpartition(".")[2]) for name in self._in_lists if "[]." in name):
            return self._unlabelled if any(names_text(p[-1]) for p in self._unlabelled) else {}
        return self._unlabelled or (self._texts if len(self._paths) == 1 else {})

    def _check_clear(self) -> None:
        if self._ambiguous or (self.is_open and len(self._candidates()) > 1):
            raise self.which_field()
        if self._from_csv and self.is_guessing:
            numbers = any(NUMBER.fullmatch(path[0]) for path in self._paths)
            if numbers or not _HEADER_LIKE.fullmatch(next(iter(self._candidates()))[0]):
                raise self._ask(f"The first row of {self._name} may be a document, not a header.")

    def _ask(self, question: str) -> FieldError:
        choices = self.text_choices()
        if not choices:
            fields = quoted_names([dotted(path) for path in self._paths])
            return FieldError(f"{self._name} has no field that holds text, only {fields}.")
        return FieldError(f"{question} Give the field: {quoted_names(choices)}.", choices)


def _texts_within(name: str, value: object, depth: int = 0) -> Iterator[str]:
    """The fields that lead to texts in a list's first item, such as `turns[].text`."""
    if isinstance(value, str):
        yield name.removesuffix("[]")
    elif isinstance(value, list) and value and depth <= MAX_DEPTH:
        yield from _texts_within(f"{name}[]", value[0], depth + 1)
    elif isinstance(value, dict) and depth <= MAX_DEPTH:
        for key, item in value.items():
            if not is_label(str(key)):
                yield from _texts_within(f"{name}.{key}", item, depth + 1)
