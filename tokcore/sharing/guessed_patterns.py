"""The first release guessed a rank file's split pattern, and its links keep that guess."""

from base64 import b64encode
from itertools import compress

from tokcore.formats.published_ranks import PUBLISHED, published_start
from tokcore.tokenizer import TokenCounter, Tokenizer
from tokcore.tokenizer.patterns import fitting_patterns

_CANDIDATES = ("gpt2", "smollm", "cl100k_base", "o200k_base", "llama3", "qwen2", "tekken")


def guessed_pattern(tokenizer: TokenCounter) -> str | None:
    """That of the built-in file that it extends, or the only one that fits its tokens."""
    if (
        not isinstance(tokenizer, Tokenizer)
        or tokenizer.can_split
        or tokenizer.format != "rank file"
    ):
        return None
    vocabulary = tokenizer.vocabulary
    ranks = list(
        compress(zip(vocabulary.token_bytes, vocabulary.ids, strict=True), vocabulary.in_model)
    )
    extended = published_start(
        b"".join(b"%b %d\n" % (b64encode(token), rank) for token, rank in ranks)
    )
    if extended and extended.name in PUBLISHED:
        return extended.pattern
    fitting = set(fitting_patterns([token for token, _ in ranks])).intersection(_CANDIDATES)
    return fitting.pop() if len(fitting) == 1 else None
