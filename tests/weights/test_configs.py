"""Ids and sizes in a model's configs: after an edit, in an estimate, and in `check`."""

import pytest

from tests.weights.made_up_models import (
    ID,
    SIZE,
    WIDTH,
    llama_tensors,
    read_ids,
    read_json,
    read_tensors,
    save_model,
    values,
)
from tokcore import Editor, TokcoreError, check_model, load
from tokcore.weights.estimate import table_layout


def without(tokens, source):
    editor = Editor(source)
    editor.delete_tokens(tokens, form="stored")
    return editor


def test_every_id_follows_and_nothing_else_changes(tmp_path):
    def configs(ids, size, deleted):
        start, end, pad, dog = ids["<s>"], ids["</s>"], ids["<pad>"], ids["dog"]
        config = {
            "vocab_size": size,
            "hidden_size": WIDTH,
            "eos_token_id": [end, pad],
            "unk_token_id": None,
            "ignore_token_id": -100,
            "image_token_index": start,
            "text_config": {"vocab_size": size, "bos_token_id": start},
            "audio_config": {"vocab_size": 2048, "pad_token_id": ID["<pad>"]},
            "label2id": {"a_token_id": ID["<pad>"]},
            "task_specific_params": {"summary": {"forced_bos_token_id": start, "max_length": 270}},
        }
        generation = {
            "decoder_start_token_id": start,
            "suppress_tokens": [*deleted, dog],
            "bad_words_ids": [*([n, dog] for n in deleted), [dog, end]],
            "forced_decoder_ids": [[1, None], [270, start]],
            "lang_to_id": {"<|en|>": pad},
            "max_length": ID["<pad>"],
        }
        return {"config.json": config, "generation_config.json": generation}

    source = save_model(tmp_path / "old", files=configs(ID, SIZE, [ID["zqx"]]))
    out = without(["zqx"], source).save_model(tmp_path / "new")
    expected = configs(read_ids(out), SIZE - 1, [])
    assert {name: read_json(out, name) for name in expected} == expected


def test_an_id_that_the_config_leaves_to_its_class_follows(tmp_path):
    config = {"model_type": "llava", "text_config": {"model_type": "llama", "vocab_size": SIZE}}
    source = save_model(tmp_path / "old", files={"config.json": config})
    out = without(["zqx"], source).save_model(tmp_path / "new")
    # LLaVA's default is 32,000, which lies past this table.
    assert read_json(out)["image_token_index"] == 31_999
    assert read_json(out)["text_config"] == {"model_type": "llama", "vocab_size": SIZE - 1}


def test_a_padding_row_that_the_config_uses_is_kept(tmp_path):
    old, config = llama_tensors(SIZE + 4), {"vocab_size": SIZE + 4, "pad_token_id": SIZE + 2}
    out = without(["zqx"], save_model(tmp_path / "old", old, config)).save_model(tmp_path / "new")
    row = read_tensors(out)["lm_head.weight"][read_json(out)["pad_token_id"]]
    assert (row == old["lm_head.weight"][SIZE + 2]).all()


def test_robertas_positions_move_with_its_padding_id(tmp_path):
    positions = "roberta.embeddings.position_embeddings.weight"
    old = {
        "roberta.embeddings.word_embeddings.weight": values(SIZE, WIDTH),
        positions: values(SIZE + 20, WIDTH),
    }
    config = {"model_type": "roberta", "pad_token_id": ID["<pad>"]}
    out = without(["zq"], save_model(tmp_path / "old", old, config)).save_model(tmp_path / "new")
    pad = read_json(out)["pad_token_id"]
    assert pad == ID["<pad>"] - 2
    assert (read_tensors(out)[positions][pad : pad + 21] == old[positions][ID["<pad>"] :]).all()


@pytest.mark.parametrize(
    ("config", "per_row", "value_bytes"),
    [
        ({"architectures": ["LlamaForCausalLM"], "tie_word_embeddings": False}, 2 * WIDTH, 4),
        ({"architectures": ["LlamaModel"], "tie_word_embeddings": False}, WIDTH, 4),
        ({"architectures": ["BertForMaskedLM"], "torch_dtype": "bfloat16"}, WIDTH + 1, 2),
        ({"architectures": ["AlbertModel"], "embedding_size": 2, "dtype": "float16"}, 2, 2),
    ],
)
def test_the_estimate_from_a_config(tmp_path, config, per_row, value_bytes):
    source = save_model(tmp_path, config=config)
    change = table_layout("it", read_json(source), load(source)).resized_to(SIZE - 10)
    assert (change.parameters_saved, change.bytes_saved) == (
        10 * per_row,
        10 * per_row * value_bytes,
    )


@pytest.mark.parametrize("size", [100, 50_000])
def test_no_estimate_is_made_from_another_models_config(tmp_path, size):
    source = save_model(tmp_path, config={"vocab_size": size})
    with pytest.raises(TokcoreError, match="the tokenizer of it"):
        table_layout("it", read_json(source), load(source))


def test_check_takes_the_folders_own_tokenizer(tmp_path, cli):
    done = cli("check", save_model(tmp_path / "model"), "--text", "a cat")
    assert done.exit_code == 0 and "model fits config.json" in done.stdout
    assert "Chinese" not in done.stdout


def test_check_does_not_advise_a_trained_model_to_change_its_vocab_size(tmp_path):
    source = save_model(tmp_path / "model")
    editor = Editor(source)
    editor.add_tokens(["catcatcat"])
    for tokenizer in editor.tokenizer, "llama3":
        reasons = " ".join(check_model(tokenizer, source).reasons)
        assert "too high" in reasons and reasons.count("--save-model") == 1
        assert "set vocab_size" not in reasons.lower()


def test_check_fails_a_tokenizer_whose_ids_have_moved(tmp_path, cli):
    source = save_model(tmp_path / "model")
    moved = without(["zqx"], source).save_tokenizer(tmp_path / "moved")
    for config in source, source / "config.json":
        report = check_model(moved, config)
        assert not report.ok and "'do' is 264 there and 263 here" in report.reasons[0]
        assert not any("fits:" in reason for reason in report.reasons)
    assert cli("check", source, "-t", moved).exit_code == 1
    assert check_model(source, source).ok


def test_check_tells_replaced_tokens_from_new_ones_on_padding_rows(tmp_path):
    source = save_model(tmp_path / "model", config={"vocab_size": SIZE + 8})
    extended = Editor(source)
    extended.add_merges([("x", "x")])
    report = check_model(extended.tokenizer, source)
    assert report.ok and "lacks 1 token, such as 'xx'" in report.reasons[0]
    other = tmp_path / "other.json"
    other.write_text((source / "tokenizer.json").read_text().replace("<pad>", "<mask>"))
    assert "'<pad>' there and '<mask>' here" in check_model(other, source).reasons[0]


def test_check_warns_if_the_models_tokenizer_cannot_be_read(tmp_path):
    broken = save_model(tmp_path / "broken", files={"tokenizer.json": "{"})
    report = check_model(save_model(tmp_path / "model"), broken)
    assert report.findings[0].status == "warning" and "could not be compared" in report.reasons[0]
