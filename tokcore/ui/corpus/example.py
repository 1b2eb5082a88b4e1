"""A made-up log of prompts, so that the page opens with something to see and needs no network.

They are plain texts: chats would make the page wait for the process that runs chat templates.
"""

import random
from functools import cache

import orjson

from tokcore.documents import Corpus, Upload
from tokcore.languages.names import language_name
from tokcore.languages.passage import passage

CAPTION = (
    "An example until you upload your own: a made-up log of prompts in five languages, "
    "put together from a model-translated passage."
)
_SHARES = {"en": 8, "de": 3, "es": 3, "hi": 2, "ja": 2}
_REQUESTS = 300


@cache
def example_log() -> Corpus:
    chance = random.Random(7)
    records = []
    for number, code in enumerate(
        chance.choices(list(_SHARES), [*_SHARES.values()], k=_REQUESTS), 1
    ):
        # Most requests are short, and a few bring a whole document along.
        lines = min(int(chance.lognormvariate(1.6, 1.5)) + 1, 500)
        prompt = "\n".join(chance.choices(passage(code), k=lines))
        records.append({"id": f"r{number}", "language": language_name(code), "prompt": prompt})
    return Corpus((Upload("example.jsonl", b"\n".join(map(orjson.dumps, records))),))
