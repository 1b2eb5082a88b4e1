"""The map from one tokenizer's ids to another's, as a file."""

import json
from pathlib import Path

from tokcore.compare.token_pairs import Matching
from tokcore.render.media.csv import to_csv
from tokcore.util.output import write_file
from tokcore.util.suffixes import ID_MAP_SUFFIXES, output_suffix


def id_map_json(matching: Matching) -> bytes:
    """`{"old id": new id}` for each token that is kept."""
    return json.dumps(matching.id_map()).encode() + b"\n"


def id_map_csv(matching: Matching) -> bytes:
    """A row for each of the base's tokens; a removed one has no new id."""
    base = matching.base.vocabulary
    new_ids = (new_id if new_id >= 0 else "" for new_id in matching.new_ids.tolist())
    rows = zip(base.ids.tolist(), new_ids, base.spellings, strict=True)
    return to_csv(["old_id", "new_id", "token"], rows)


def save_id_map(matching: Matching, path: Path) -> None:
    as_csv = output_suffix(path, ID_MAP_SUFFIXES) == ".csv"
    write_file(path, id_map_csv(matching) if as_csv else id_map_json(matching))
