"""Which forms of an added word are one token."""

from __future__ import annotations

from tokcore.edit.mutable_model import MutableModel
from tokcore.edit.reports import WordForm, WordForms
from tokcore.edit.spelling import SpellingConverter


def forms_of(word: str, model: MutableModel, converter: SpellingConverter) -> WordForms:
    texts: dict[WordForm, str] = {"after a space": f" {word}", "without a space": word}
    if (capitalised := word[:1].upper() + word[1:]) != word:
        texts["capitalised"] = f" {capitalised}"
    covered = {form: _is_one_token(text, model, converter) for form, text in texts.items()}
    return WordForms(
        word=word,
        covered=tuple(form for form in texts if covered[form]),
        not_covered=tuple(form for form in texts if not covered[form]),
    )


def _is_one_token(text: str, model: MutableModel, converter: SpellingConverter) -> bool:
    """A space that is a token of its own does not count."""
    space = converter.space
    # A normalizer that prepends a space has doubled the text's own.
    words = [word.replace(space * 2, space) for word in converter.words(text)]
    words = [word for word in words if word != space]
    if len(words) != 1:
        return False
    word, suffix = words[0], model.draft.suffix
    if word + suffix not in model and word.removeprefix(space) + suffix not in model:
        return False
    pieces = [piece for piece in model.encode_word(word) if piece != space]
    return len(pieces) == 1 and pieces[0] in model
