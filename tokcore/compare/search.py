"""Finding tokens by text, id or script."""

import re

import numpy as np

from tokcore.compare.presets import script_group
from tokcore.compare.traits import Rows, traits_of
from tokcore.text import well_formed
from tokcore.tokenizer import Tokenizer

_IDS = re.compile(r"\s*([0-9]{1,15})(?:\s*(?:-|\.\.)\s*([0-9]{1,15}))?\s*")
_SCRIPT = "script:"


def search_vocabulary(
    tokenizer: Tokenizer, query: str = "", script: str | None = None, among: Rows | None = None
) -> Rows:
    """Rows, best first: by id (`42`, `10-20`), then equal to the text, then holding it.

    Text is looked for in any letter case, both as it reads and as it is stored.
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
    spellings, surfaces = tokenizer.vocabulary.spellings, traits_of(tokenizer).surfaces
    folded, bare = query.casefold(), query.strip()
    # Stored letters such as Ã stand for bytes, so they count only where the text has no match.
    found = [row for row in rows.tolist() if folded in (surfaces[row] or "").casefold()]
    found = found or [row for row in rows.tolist() if query in spellings[row]]

    def distance(row: int) -> tuple[bool, bool, bool]:
        text = surfaces[row] or spellings[row]
        same = query in (text, spellings[row])
        return not same, text.strip() != bare, text.strip().casefold() != bare.casefold()

    return np.array(sorted(found, key=distance), dtype=np.intp)
