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


def with_tokenizers(tokenizer, corpus):
    import orjson
    import tokenizers

    library, total = tokenizers.Tokenizer.from_file(tokenizer), 0
    with open(corpus, "rb") as lines:  # noqa: PTH123
        while texts := [orjson.loads(line)["text"] for line in islice(lines, 1000)]:
            total += sum(map(len, library.encode_batch_fast(texts, add_special_tokens=False)))
    return total


if __name__ == "__main__":
    print({"gigatoken": with_gigatoken, "tokenizers": with_tokenizers}[sys.argv[1]](*sys.argv[2:]))
