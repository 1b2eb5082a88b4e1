import pytest

from tokcore import TokcoreError
from tokcore.ui.analyze.ids import read_ids


@pytest.mark.parametrize(
    "text",
    [
        "[101, 7, 0]",
        "101 7\r\n0\n",
        "\ufeff101;7;0",
        "tensor([[101, 7, 0]], device='cuda:0')",
        "array([101,   7,   0], dtype=int32)",
        "{'input_ids': tensor([[101, 7], [0]]), 'attention_mask': tensor([[1, 1], [1]])}",
    ],
)
def test_ids_are_read_as_people_paste_them(text):
    assert read_ids(text) == [101, 7, 0]


@pytest.mark.parametrize("text", ["1, -100", "1.5", "array([1, ..., 9])", "seven", "9" * 5000])
def test_what_is_no_id_is_refused_and_never_skipped(text):
    with pytest.raises(TokcoreError, match="not a token id"):
        read_ids(text)
