"""Candidates that were planted in a made-up model, and GPT-2's known ones."""

import json

import numpy as np
import pytest
from tokenizers import pre_tokenizers

from tests.weights.made_up_models import (
    ID,
    INPUT,
    OUTPUT,
    SIZE,
    byte_level_engine,
    save_model,
    values,
)
from tokcore import Editor, TokcoreError, inspect_tokenizer, load
from tokcore.weights.files import FolderFiles
from tokcore.weights.under_trained import find_under_trained

# Byte-level BPE spells the bytes F5 to FF as the characters of the same numbers.
UNUSED = [chr(byte) for byte in range(0xF5, 0x100)]
PLANTED = ["zq", "Ġbeh", "qq"]
TEXTS = ["zq", " beh", "qq"]


def clustered(ids=ID, tokens=(*UNUSED, *PLANTED), seed=0):
    """Unseen tokens' rows point one way, the later ones a little less exactly."""
    table = values(len(ids), 64, seed=seed)
    for n, token in enumerate(tokens):
        table[ids[token]] = 1 + table[ids[token]] * 0.02 * 2 ** max(n + 3 - len(tokens), 0)
    return table


def shrunk():
    table = values(SIZE, 64, seed=1)
    table[[ID[token] for token in (*UNUSED, *PLANTED)]] *= np.c_[[1e-3] * 12 + [0.01, 0.1]]
    return table


@pytest.mark.parametrize(
    ("tensors", "measure", "tensor"),
    [
        ({INPUT: clustered()}, "cosine distance", INPUT),
        ({INPUT: clustered(), OUTPUT: clustered()}, "cosine distance", INPUT),
        ({INPUT: shrunk(), OUTPUT: values(SIZE, 64)}, "norm", INPUT),
        ({INPUT: values(SIZE, 64, seed=2), OUTPUT: clustered()}, "cosine distance", OUTPUT),
    ],
    ids=["tied", "tied and stored twice", "untied", "untied without weight decay"],
)
def test_planted_tokens_are_listed_in_order(tmp_path, tensors, measure, tensor):
    folder = save_model(tmp_path, tensors, shards=2)
    report = inspect_tokenizer(folder, weights=folder)
    assert [(each.id, each.text) for each in report.under_trained] == [
        (ID[token], text) for token, text in zip(PLANTED, TEXTS, strict=True)
    ]
    assert (report.indicator.measure, report.indicator.tensor) == (measure, tensor)
    assert "3 candidates" in report.render() and "␣beh" in report.render()
    assert not inspect_tokenizer(folder).under_trained


def test_without_unused_rows_the_mean_of_all_is_the_reference(tmp_path):
    assert set(UNUSED) < set(pre_tokenizers.ByteLevel.alphabet())
    engine = byte_level_engine(without=UNUSED)
    ids = engine.get_vocab()
    table = clustered(ids, PLANTED) + 0.5
    folder = save_model(tmp_path, {INPUT: table}, {"vocab_size": len(ids)}, engine=engine)
    assert {each.text for each in inspect_tokenizer(folder, weights=folder).under_trained} == {
        *TEXTS
    }


def test_only_the_token_table_is_read(tmp_path):
    class Counting(FolderFiles):
        total = 0

        def chunks(self, *arguments):
            for chunk in super().chunks(*arguments):
                self.total += len(chunk)
                yield chunk

    folder = save_model(tmp_path, {"mlp.weight": values(1000, 1000), INPUT: clustered()})
    files = Counting.at(folder)
    assert find_under_trained(load(folder), files).tokens
    assert files.total < 1.2 * clustered().nbytes
    with pytest.raises(TokcoreError, match="a page reads up to"):
        find_under_trained(load(folder), files, max_table_bytes=1000)


def test_deleting_keeps_the_pieces_of_common_words(tmp_path, cli):
    folder = save_model(tmp_path / "model", {INPUT: clustered()})
    editor = Editor(folder)
    change = editor.delete_under_trained()
    assert (change.removed, change.stranded) == (("zq", "zqx", "qq"), ("zqx",))
    assert change.warnings == (
        "This step keeps 1 candidate, because common words would otherwise be split.",
    )
    options = "--delete-under-trained", "--candidates", 1, "--json"
    (first,) = json.loads(cli("edit", "-t", folder, *options).stdout)["changes"]
    assert first["removed"] == ["zq", "zqx"]
    (folder / "model.safetensors").unlink()
    assert Editor(folder).replay(editor.recipe()) == (change,)


def test_the_command_refuses_another_tokenizers_model(tmp_path, cli):
    folder = save_model(tmp_path, {INPUT: clustered()})
    assert "3 candidates" in cli("inspect", folder, "--weights", folder).stdout
    refused = cli("inspect", "llama3", "--weights", folder)
    assert refused.exit_code == 2 and "is not the tokenizer of" in refused.stderr


def test_gpt2s_known_tokens_are_among_the_first_ten(tokenizer):
    gpt2 = tokenizer("openai-community/gpt2")
    first = {each.text for each in inspect_tokenizer(gpt2, weights="gpt2").under_trained[:10]}
    assert {"quickShip", " RandomRedditor", " externalToEVA", " TheNitrome"} <= first
