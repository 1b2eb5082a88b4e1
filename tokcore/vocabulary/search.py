"""Finding tokens by text, id or script."""

import re

import numpy as np

from tokcore.tokenizer import Tokenizer
from tokcore.util.text import well_formed
from tokcore.vocabulary.categories import Rows, traits_of
from tokcore.vocabulary.presets import script_group
from tokcore.vocabulary.token_labels import parse_label

_IDS = re.compile(r"\s*([0-9]{1,15})(?:\s*(?:-|\.\.)\s*([0-9]{1,15}))?\s*")
_SCRIPT = "script:"


def search_vocabulary(
    tokenizer: Tokenizer, query: str = "", script: str | None = None, among: Rows | None = None
) -> Rows:
    """Rows, best first: by id (`42`, `10-20`), then equal to the text, then holding it.

    Text is looked for in any letter case: as typed, as a label (`␣the`), and as it is stored.
    """
    vocabulary = tokenizer.vocabulary
    rows = np.arange(len(vocabulary)) if among is None else among
    if query.lower().startswith(_SCRIPT):
        query, script = "", query[len(_SCRIPT) :]
    if script:
        rows = rows[traits_of(tokenizer).scripts.mask(script_group(script))[rows]]
    if not query:
        return rows
    by_id = rows[:0]
    if numbers := _IDS.fullmatch(query):
        ids = vocabulary.ids[rows]
        by_id = rows[(ids >= int(numbers[1])) & (ids <= int(numbers[2] or numbers[1]))]
    by_text = _by_text(tokenizer, well_formed(query), rows)
    return np.concatenate([by_id, by_text[~np.isin(by_text, by_id)]])


def _by_text(tokenizer: Tokenizer, query: str, rows: Rows) -> Rows:
    spellings, token_bytes = tokenizer.vocabulary.spellings, tokenizer.vocabulary.token_bytes
    meant, listed = parse_label(query), rows.tolist()
    found = _holding(token_bytes, listed, meant)
    if meant != query.encode():
        found += _holding(token_bytes, listed, query.encode())
    # Stored letters such as Ã stand for bytes, so a part of one counts only as a last resort.
    spelt = meant.decode(errors="surrogateescape")
    stored = [row for row in listed if spelt in spellings[row]]
    found = sorted({*found, *(row for row in stored if not found or spellings[row] == spelt)})
    bare = meant.strip()

    def distance(row: int) -> tuple[bool, bool, bool, bool]:
        data = token_bytes[row]
        is_near = _folded(data.strip()) == _folded(bare)
        return data != meant, spellings[row] != spelt, data.strip() != bare, not is_near

    return np.array(sorted(found, key=distance), dtype=np.intp)


def _holding(token_bytes: list[bytes], rows: list[int], wanted: bytes) -> list[int]:
    folded = _folded(wanted)
    return [row for row in rows if folded in _folded(token_bytes[row])]


def _folded(data: bytes) -> str:
    """A stray byte matches only a stray byte, and not the same byte inside a character."""
    return data.decode(errors="surrogateescape").casefold()
