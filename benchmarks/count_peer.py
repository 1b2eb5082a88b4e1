"""The barest script that counts a JSON Lines corpus: count_peer.py LIBRARY TOKENIZER CORPUS."""

import sys
from itertools import islice


def with_gigatoken(tokenizer, corpus):
    import awkward
    import gigatoken
    import numpy

    is_json = tokenizer.endswith(".json")
    library = (gigatoken.Tokenizer if is_json else gigatoken.Tokenizer.from_tiktoken)(tokenizer)
    ids = library.encode_files(gigatoken.JsonlFileSource([corpus]))
    return numpy.bincount(awkward.to_numpy(awkward.flatten(ids))).sum()


def batches(corpus):
    import orjson

    with open(corpus, "rb") as lines:  # noqa: PTH123
        while texts := [orjson.loads(line)["text"] for line in islice(lines, 1000)]:
            yield texts


def with_tokenizers(tokenizer, corpus):
    import tokenizers

    encode = tokenizers.Tokenizer.from_file(tokenizer).encode_batch_fast
    return sum(sum(map(len, encode(texts, add_special_tokens=False))) for texts in batches(corpus))


def with_splintr(tokenizer, corpus):
    """Its batch call frames each text, here with two tokens."""
    import splintr

    encode = splintr.from_json(tokenizer).encode_batch_flat
    return sum(len(encode(texts)[0]) // 4 - 2 * len(texts) for texts in batches(corpus))


if __name__ == "__main__":
    print(globals()[f"with_{sys.argv[1]}"](*sys.argv[2:]))
