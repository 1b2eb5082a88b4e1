"""A `tiktoken.Encoding` as the rank file and config that give its ids."""

import binascii
import json
import sys
from typing import Any
from weakref import WeakKeyDictionary

from tokcore.formats.published_ranks import PUBLISHED, published_start
from tokcore.formats.rank_file import ALL_SPECIALS_KEY
from tokcore.tokenizer import LoadOptions, Origin, SourceFiles
from tokcore.tokenizer.patterns import PATTERNS, resolve_pattern
from tokcore.tokenizer.saving import CONFIG_FILE

# An encoding never changes, so a loop that passes one pays for the conversion once.
_converted: WeakKeyDictionary[Any, SourceFiles] = WeakKeyDictionary()


def encoding_files(encoding: Any) -> SourceFiles:
    if encoding not in _converted:
        _converted[encoding] = _convert(encoding)
    return _converted[encoding]


def _convert(encoding: Any) -> SourceFiles:
    # tiktoken's README reads these attributes to extend an encoding.
    ranks, specials = encoding._mergeable_ranks, encoding._special_tokens
    data = b"".join(
        b"%b %d\n" % (binascii.b2a_base64(token, newline=False) or b"=", ranks[token])
        for token in sorted(ranks, key=ranks.__getitem__)
    )
    pattern, known = _pattern_name(encoding._pat_str), published_start(data)
    if (
        known
        and known.name in PUBLISHED
        and (known.size_bytes, known.specials) == (len(data), specials)
        and resolve_pattern(known.pattern) == resolve_pattern(pattern)
    ):
        return SourceFiles(known.name, {f"{known.name}.tiktoken": data}, origin=Origin(known.name))
    # Where two names share an id, as in o200k_harmony, the first is kept.
    declared = {n: {"content": token, "special": True} for token, n in reversed(specials.items())}
    config = {"added_tokens_decoder": declared, ALL_SPECIALS_KEY: True}
    files = {"tokenizer.tiktoken": data, CONFIG_FILE: json.dumps(config, sort_keys=True).encode()}
    return SourceFiles(encoding.name, files, LoadOptions(pattern=pattern))


def _pattern_name(pattern: str) -> str:
    """A known pattern by its name, which allows the faster engines; any other as a regex."""
    names = {spelling: name for name, spelling in PATTERNS.items()}
    for name, official in sys.modules["tiktoken.registry"].ENCODINGS.items():
        if name in PUBLISHED or name in PATTERNS:
            names[official._pat_str] = name
    return names.get(pattern, f"(?:{pattern})")
