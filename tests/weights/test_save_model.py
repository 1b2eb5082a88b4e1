"""The tensors and files of a saved model, on tiny made-up ones."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.weights.made_up_models import (
    BIAS,
    ID,
    INPUT,
    MERGES,
    OUTPUT,
    SIZE,
    WIDTH,
    as_floats,
    llama_tensors,
    read_ids,
    read_json,
    read_tensors,
    safetensors_bytes,
    save_model,
    values,
)
from tokcore import Editor, TokcoreError, check_model, load


def edited(source):
    editor = Editor(source)
    editor.delete_tokens(["zqx", "zq"])
    editor.add_merges([("Ġcat", "dog")])
    return editor


@pytest.mark.parametrize("dtype", ["F32", "F16", "BF16"])
@pytest.mark.parametrize(("padding", "shards"), [(0, 1), (43, 3)])
def test_kept_rows_are_copied_and_a_new_one_is_a_mean(tmp_path, dtype, padding, shards):
    old = llama_tensors(SIZE + padding, dtype)
    editor = edited(save_model(tmp_path / "old", old, {"vocab_size": SIZE + padding}, shards))
    out = editor.save_model(tmp_path / "new")
    new, ids = read_tensors(out), read_ids(out)
    assert new.keys() == old.keys() and read_json(out)["vocab_size"] == len(ids) == SIZE - 1
    kept = sorted(ids.keys() & ID.keys())
    for name in old.keys() - {INPUT, OUTPUT, BIAS}:
        assert new[name].tobytes() == old[name].tobytes()
    for name in INPUT, OUTPUT, BIAS:
        assert len(new[name]) == len(ids) and new[name].dtype == old[name].dtype
        assert (new[name][[ids[t] for t in kept]] == old[name][[ID[t] for t in kept]]).all()
        mean = as_floats(old[name][[ID["Ġcat"], ID["dog"]]]).astype(float).mean(axis=0)
        assert np.allclose(as_floats(new[name])[ids["Ġcatdog"]], mean, rtol=2**-8, atol=0)
    saved, size = editor.report().model, sum(array.nbytes for array in new.values())
    assert saved.parameters_saved == (padding + 1) * (2 * WIDTH + 1)
    assert saved.bytes_saved == sum(array.nbytes for array in old.values()) - size
    if shards > 1:
        assert read_json(out, "model.safetensors.index.json")["metadata"]["total_size"] == size
    assert check_model(out, out).ok
    editor.undo()
    assert editor.report().model is None


@settings(max_examples=15)
@given(st.sets(st.sampled_from(list(map("".join, MERGES))), min_size=1), st.booleans())
def test_every_token_keeps_its_row(tmp_path_factory, deleted, add_again):
    folder = tmp_path_factory.mktemp("any")
    editor = Editor(save_model(folder / "old"))
    editor.delete_tokens(sorted(deleted), form="stored")
    if add_again and "qq" in deleted:
        editor.add_merges([("q", "q")])
    out = editor.save_model(folder / "new")
    old, new = llama_tensors()[OUTPUT], read_tensors(out)[OUTPUT]
    assert all((new[n] == old[ID[token]]).all() for token, n in read_ids(out).items())


def test_a_bias_that_lies_along_the_second_axis(tmp_path):
    old = {"model.shared.weight": values(SIZE, WIDTH), "final_logits_bias": values(1, SIZE)}
    out = edited(save_model(tmp_path / "old", old)).save_model(tmp_path / "new")
    bias = read_tensors(out)["final_logits_bias"]
    assert bias.shape == (1, SIZE - 1)
    assert bias[0, read_ids(out)["</s>"]] == old["final_logits_bias"][0, ID["</s>"]]


def test_a_layer_as_wide_as_the_vocabulary_is_left_alone(tmp_path):
    name = "model.layers.0.mlp.up_proj.weight"
    old = llama_tensors() | {name: values(SIZE, WIDTH, seed=5)}
    source = save_model(tmp_path / "old", old, {"intermediate_size": SIZE})
    assert (read_tensors(edited(source).save_model(tmp_path / "new"))[name] == old[name]).all()


def test_a_sentence_transformers_folder_stays_one(tmp_path):
    modules = [{"path": path} for path in ("", "1_Pooling", "2_Dense", "3_Normalize")]
    kept = {
        "modules.json": json.dumps(modules).encode(),
        "sentence_bert_config.json": b'{"max_seq_length": 256}',
        "config_sentence_transformers.json": b"{}",
        "1_Pooling/config.json": b'{"pooling_mode_mean_tokens": true}',
        "2_Dense/model.safetensors": safetensors_bytes({"linear.weight": values(4, WIDTH)}),
        "LICENSE": b"Terms",
    }
    stale = dict.fromkeys(["onnx/model.onnx", "pytorch_model.bin", "training_args.bin"], b"old")
    out = edited(save_model(tmp_path / "old", files=kept | stale)).save_model(tmp_path / "new")
    assert {name: (out / name).read_bytes() for name in kept} == kept
    assert not any((out / name).exists() for name in stale)


REFUSED = {
    "quantization_config .gptq": {"config": {"quantization_config": {"quant_method": "gptq"}}},
    "quantised: up.weight": {"tensors": llama_tensors() | {"up.weight": values(2, dtype="I8")}},
    "quantised: up.qweight": {"tensors": llama_tensors() | {"up.qweight": values(2)}},
    "pytorch_model.bin .* pickle": {"files": {"model.safetensors": None, "pytorch_model.bin": b""}},
    "tensor mystery.weight": {"tensors": llama_tensors() | {"mystery.weight": values(3, SIZE)}},
    "tensor lm_head.weight": {"tensors": llama_tensors() | {OUTPUT: values(SIZE + 3, WIDTH)}},
    "no token table": {"tensors": {"model.norm.weight": values(WIDTH)}},
    "adapter": {"files": {"adapter_config.json": {}}},
    "Git LFS": {"files": {"model.safetensors": "version https://git-lfs.github.com/spec/v1"}},
    "cut short": {"files": {"model.safetensors": safetensors_bytes(llama_tensors())[:-5]}},
    "not a safetensors file": {"files": {"model.safetensors": "<html>Not found</html>"}},
    "lacks model-00002": {"shards": 2, "files": {"model-00002-of-00002.safetensors": None}},
    "has no config.json": {"files": {"config.json": None}},
    "'zq'.* sep_token_id": {"config": {"sep_token_id": ID["zq"]}},
    "padding id": {"config": {"model_type": "xglm", "pad_token_id": ID["<pad>"]}},
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_error_names_its_cause_and_nothing_is_written(tmp_path, message):
    editor = edited(save_model(tmp_path / "old", **REFUSED[message]))
    with pytest.raises(TokcoreError, match=message):
        editor.save_model(tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["old"]


def test_the_source_and_other_models_are_never_replaced(tmp_path):
    editor = edited(source := save_model(tmp_path / "old"))
    for folder in source, save_model(tmp_path / "other"):
        with pytest.raises(TokcoreError, match="choose a new folder"):
            editor.save_model(folder)
    assert editor.save_model(editor.save_tokenizer(tmp_path / "both")) == tmp_path / "both"


def test_the_weights_are_those_beside_the_tokenizer_unless_given(tmp_path):
    tables = {name: values(SIZE, WIDTH, seed=n) for n, name in enumerate("ab")}
    a, b = (save_model(tmp_path / name / "model", {INPUT: tables[name]}) for name in "ab")
    assert load(a).digest == load(b).digest
    cases = [(a, None, "a"), (b, None, "b"), (b / "tokenizer.json", None, "b"), (a, b, "b")]
    for n, (source, weights, expected) in enumerate(cases):
        out = edited(source).save_model(tmp_path / str(n), weights)
        assert (read_tensors(out)[INPUT][0] == tables[expected][0]).all()
    with pytest.raises(TokcoreError, match="--weights"):
        Editor(edited(a).tokenizer).save_model(tmp_path / "new")
    with pytest.raises(TokcoreError, match="is not the tokenizer of model"):
        Editor(edited(a).tokenizer).save_model(tmp_path / "new", a)


def test_memory_follows_the_largest_table(tmp_path):
    large = {f"model.layers.{n}.mlp.weight": np.zeros((3000, 4000), "<f4") for n in range(2)}
    editor = edited(save_model(tmp_path / "old", llama_tensors() | large))
    editor.save_model(tmp_path / "with the imports")
    tracemalloc.start()
    editor.save_model(tmp_path / "new")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_the_command_applies_a_recipe(tmp_path, cli):
    source, recipe = save_model(tmp_path / "old"), tmp_path / "recipe.json"
    recipe.write_text(edited(source).recipe().to_json())
    done = cli("edit", "-t", source, "--recipe", recipe, "--save-model", tmp_path / "new")
    assert (done.exit_code, done.stderr) == (0, "")
    assert "saves 13 parameters" in done.stdout and "1 new row" in done.stdout
    again = cli("edit", "-t", source, "--recipe", recipe, "--save-model", tmp_path / "new")
    assert again.exit_code == 2 and "choose a new folder" in again.stderr
    assert "--save-model" in cli("edit", "-t", source, "--delete", "qq", "--weights", "x").stderr


def test_neither_torch_nor_transformers_is_imported(tmp_path):
    program = (
        "import sys, tokcore; editor = tokcore.Editor(sys.argv[1]); editor.delete_tokens('qq');"
        "editor.save_model(sys.argv[2]); assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    source = save_model(
        tmp_path / "old", config={"model_type": "llama", "transformers.js_config": {}}
    )
    subprocess.run([sys.executable, "-c", program, source, tmp_path / "new"], check=True)


def test_a_model_is_not_saved_under_the_name_of_a_file(tmp_path):
    with pytest.raises(TokcoreError, match="saved as a folder"):
        Editor("llama3").save_model(tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())
