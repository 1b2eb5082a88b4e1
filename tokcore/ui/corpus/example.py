"""A made-up request log, so that the page opens with something to see and needs no network."""

import random
from functools import cache

import orjson

from tokcore.corpus import Corpus, Upload
from tokcore.languages.names import language_name
from tokcore.languages.passage import passage

CAPTION = (
    "An example until you upload your own: a made-up log of requests in five languages, "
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
        lengths = min(int(chance.lognormvariate(1.6, 1.5)) + 1, 500), chance.randint(1, 4)
        prompt, reply = ("\n".join(chance.choices(passage(code), k=lines)) for lines in lengths)
        messages = [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
        records.append({"id": f"r{number}", "language": language_name(code), "messages": messages})
    return Corpus((Upload("example.jsonl", b"\n".join(map(orjson.dumps, records))),))
