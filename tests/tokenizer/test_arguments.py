"""Arguments that are not ids or texts are errors, never guessed at."""

import numpy as np
import pandas as pd
import pytest

from tokcore import TokcoreError, load
from tokcore.formats import from_spec
from tokcore.formats.tokenizer_json import bpe_model, new_spec


@pytest.fixture(params=["ranks", "json", "pieces"])
def any_format(request, tokenizer):
    if request.param == "pieces":
        return load(request.getfixturevalue("mistral_data") / "tokenizer.model.v1")
    if request.param == "json":
        return from_spec("gaps", new_spec(bpe_model({"a": 0, "b": 1, "c": 5}, [])))
    return tokenizer("llama3")


@pytest.mark.parametrize("method", ["bytes_of", "decode"])
def test_an_unknown_id_is_an_error(any_format, method):
    gaps = [3] * (any_format.name == "gaps")
    for unknown in [-1, any_format.vocabulary.max_id + 1, 999_999, *gaps]:
        with pytest.raises(TokcoreError, match=f"no token with the id {unknown}"):
            getattr(any_format, method)([1, unknown])
    for ids in ([2**70], [1.5], "12", [None], 1):
        with pytest.raises(TokcoreError):
            getattr(any_format, method)(ids)


@pytest.mark.parametrize("method", ["encode_batch", "measure", "measure_loss"])
@pytest.mark.parametrize(
    "texts",
    ["hello", b"hello", {"text": "a"}, pd.DataFrame({"text": ["a"]}), [b"a"], [["a"]], [None]],
)
def test_a_batch_is_a_list_of_strings(any_format, method, texts):
    with pytest.raises(TokcoreError, match=r"list of texts|must be a str"):
        getattr(any_format, method)(texts)


@pytest.mark.parametrize("method", ["encode", "split"])
@pytest.mark.parametrize("text", [["a", "b"], b"a", None])
def test_a_text_is_a_string(any_format, method, text):
    with pytest.raises(TokcoreError, match="must be a str"):
        getattr(any_format, method)(text)


@pytest.mark.parametrize("container", [list, tuple, iter, np.array, pd.Series])
def test_any_sequence_of_strings_is_a_batch(tokenizer, container):
    measured = tokenizer("llama3").measure(container(["hello world", "hello"]))
    assert [ids.tolist() for ids in measured.batch] == [[15339, 1917], [15339]]
    assert (measured.tokens, measured.loss.characters) == (3, 15)
