"""Rows of fine-tuning data sets, read as the chats that they stand for."""

import numpy as np
import pandas as pd
import pytest

from tests.chat.test_readers import ANSWER, ASKED, saved, texts
from tests.corpus.log_examples import (
    GEMINI,
    counted,
)
from tokcore import TokcoreError, count_corpus
from tokcore.chat.readers.records import read_record

RULES = [{"text": "Be brief."}]
TURNS = [("system", "Be brief."), ("human", "Tide?"), ("ai", "High.")]
ROWS = {
    "prompt and completion": {"system": "Be brief.", "prompt": "Tide?", "completion": "High."},
    "messages and response": {"system": "Be brief.", "prompt": ASKED, "response": "High."},
    "system blocks": {"system": RULES, "messages": [*ASKED, ANSWER]},
    "system parts": {"systemInstruction": {"parts": RULES}, "response": "High."} | GEMINI,
    "role and text": {"conversation": [{"role": who, "text": said} for who, said in TURNS]},
    "to dict": {"messages": [{"type": who, "data": {"content": said}} for who, said in TURNS]},
    "dumpd": {
        "messages": [
            {"lc": 1, "type": "constructor", "kwargs": {"type": who, "content": said}}
            for who, said in TURNS
        ]
    },
}


@pytest.mark.parametrize("written", ["jsonl", "csv", "parquet", "pandas", "numpy"])
@pytest.mark.parametrize("shape", ROWS)
def test_a_data_sets_row_counts_as_its_plain_messages(shape, written, tmp_path):
    row, path = ROWS[shape], tmp_path / "rows.csv"
    if written == "numpy":
        row = {key: np.array(cell) if type(cell) is list else cell for key, cell in row.items()}
    if written in ("pandas", "numpy"):
        pd.DataFrame([row]).to_csv(path, index=False)
    else:
        path = saved([row], path.with_suffix(f".{written}"))
    plain = counted({"messages": [{"role": "system", "content": "Be brief."}, *ASKED, ANSWER]})
    assert count_corpus(path, "llama3").counts[0].tokens == plain.counts[0].tokens


def test_a_name_is_not_guessed_to_be_the_text_beside_a_list_of_texts():
    with pytest.raises(TokcoreError, match=r"steps\[\]\.content"):
        counted({"name": "ChatOpenAI", "steps": [{"content": "Tide?"}]})


@pytest.mark.parametrize(("role", "times"), [("system", 1), ("user", 2)])
def test_only_a_system_message_repeats_the_system_field(role, times):
    request = read_record({"system": "Tide?", "messages": [{"role": role, "content": "Tide?"}]})
    assert texts(request.messages) == ["Tide?"] * times
