"""The map from one tokenizer's ids to another's, as a file."""

import json
from pathlib import Path

from tokcore.compare.token_pairs import Matching
from tokcore.render.media.csv import to_csv
from tokcore.util.output import replacing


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
    with replacing(path) as file:
        file.write(id_map_csv(matching) if path.suffix.lower() == ".csv" else id_map_json(matching))
