import gzip
import json
import struct
import zlib

import pytest

from tokcore.errors import TokcoreError, refusing


@pytest.mark.parametrize(
    ("fail", "cause"),
    [
        (lambda: {}.get("a")["b"], "a value is missing or has the wrong type"),
        (lambda: [].strip(), "a value is missing or has the wrong type"),
        (lambda: int("many"), "a value is missing or has the wrong type"),
        (lambda: {}["vocab"], "'vocab' is missing"),
        (lambda: b"\xff".decode(), "it contains bytes that are not valid text"),
        (lambda: struct.unpack("<Q", b"1"), "it ends too early"),
        (lambda: zlib.decompress(b"text"), "the compressed data is damaged"),
        (lambda: gzip.decompress(gzip.compress(b"text")[:-9]), "it ends too early"),
        (lambda: json.loads('{"a" 1}'), "a colon is missing at line 1, column 6"),
        (lambda: json.loads("[" * 200_000), "it is nested too deeply"),
        (lambda: __import__("no_such.part"), "the package no_such is not installed"),
    ],
)
def test_pythons_own_errors_are_put_in_plain_words(fail, cause):
    with pytest.raises(TokcoreError) as raised, refusing("x.json cannot be read"):
        fail()
    assert str(raised.value) == f"x.json cannot be read ({cause})."


def test_a_librarys_explanation_is_kept():
    with pytest.raises(TokcoreError, match=r"\(Roles must alternate\)"), refusing("It failed"):
        raise RuntimeError("Roles must alternate.\nTraceback")
