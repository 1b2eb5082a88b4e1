"""Saved models, loaded and run by `transformers` beside their originals."""

import json
from importlib.util import find_spec

import pytest

from tests.made_up import sentences
from tests.weights.made_up_models import ID, SIZE, byte_level_engine
from tokcore import Editor
from tokcore.weights.estimate import table_layout

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS = ["The capital of France is Paris.", "Prices rose 4.5% in 2026, didn't they?"]


@pytest.fixture(scope="module")
def transformers():
    if not find_spec("torch"):
        pytest.skip("needs PyTorch")
    import transformers

    return transformers


def opened(kind, source):
    model, loading = kind.from_pretrained(source, dtype="float32", output_loading_info=True)
    return model.requires_grad_(False), loading


def assert_same_outputs(kind, original, saved, old_inputs, new_inputs):
    import torch

    (old, old_loading), (new, new_loading) = opened(kind, original), opened(kind, saved)
    assert new_loading == old_loading
    id_map = json.loads((saved / "id_map.json").read_bytes())["old_to_new"]
    old_ids, new_ids = list(map(int, id_map)), list(id_map.values())
    for inputs in old_inputs, new_inputs:
        if old.config.is_encoder_decoder:
            inputs["decoder_input_ids"] = inputs["input_ids"]
    expected, found = old(**old_inputs), new(**new_inputs)
    if "logits" in expected:
        torch.testing.assert_close(
            found.logits[..., new_ids], expected.logits[..., old_ids], atol=1e-4, rtol=1e-4
        )
    else:
        assert torch.equal(found.last_hidden_state, expected.last_hidden_state)


@pytest.mark.parametrize(
    ("repository", "kind"),
    [
        (SMOL, "AutoModelForCausalLM"),
        ("sentence-transformers/all-MiniLM-L6-v2", "AutoModel"),
        ("google-t5/t5-small", "AutoModelForSeq2SeqLM"),
        ("FacebookAI/roberta-base", "AutoModelForMaskedLM"),
    ],
)
def test_a_trimmed_model_gives_the_originals_outputs(transformers, hub, tmp_path, repository, kind):
    config = json.loads((hub(repository) / "config.json").read_bytes())
    editor = Editor(repository)
    editor.trim_to_corpus([*TEXTS, *sentences("en")[:50]])
    saved, report = editor.save_model(tmp_path / "trimmed"), editor.report().model
    assert report.rows_after < report.rows_before / 4
    inputs = [
        transformers.AutoTokenizer.from_pretrained(source)(TEXTS, padding=True, return_tensors="pt")
        for source in (repository, saved)
    ]
    assert_same_outputs(getattr(transformers, kind), repository, saved, *inputs)
    estimate = table_layout(repository, config, editor.source).resized_to(report.rows_after)
    assert estimate.bytes_saved == report.bytes_saved
    assert (saved / "1_Pooling/config.json").exists() == ("MiniLM" in repository)


def test_smollm2_still_answers_after_an_extension(transformers, tokenizer, tmp_path):
    editor = Editor(tokenizer(SMOL))
    editor.extend_from_corpus(sentences("de"), 200)
    saved = editor.save_model(tmp_path / "extended")
    model, _ = opened(transformers.AutoModelForCausalLM, saved)
    loaded = transformers.AutoTokenizer.from_pretrained(saved)
    question = [{"role": "user", "content": "What is the capital of France?"}]
    prompt = loaded.apply_chat_template(question, add_generation_prompt=True, return_tensors="pt")
    assert "Paris" in loaded.decode(model.generate(**prompt, max_new_tokens=10)[0])
    german = loaded(sentences("de")[0], return_tensors="pt")
    assert german.input_ids.max() >= 49_152 and model(**german).logits.isfinite().all()


SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
BART = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("LlamaForCausalLM", SMALL | {"intermediate_size": SIZE, "tie_word_embeddings": False}),
        ("PhiForCausalLM", SMALL | {"intermediate_size": 32}),
        ("RobertaForMaskedLM", SMALL | {"intermediate_size": 32}),
        ("BartForConditionalGeneration", BART | {"encoder_ffn_dim": 8, "decoder_ffn_dim": 8}),
    ],
)
def test_sharded_bfloat16_models_whose_special_ids_move(transformers, tmp_path, name, settings):
    import torch

    torch.manual_seed(0)
    kind, original = getattr(transformers, name), tmp_path / "original"
    ids = {"bos_token_id": ID["<s>"], "eos_token_id": ID["</s>"], "pad_token_id": ID["<pad>"]}
    model = kind(kind.config_class(vocab_size=SIZE, **ids, **settings))
    for tensor in (*model.parameters(), getattr(model, "final_logits_bias", torch.zeros(1))):
        torch.nn.init.normal_(tensor, std=0.3)
    model.bfloat16().save_pretrained(original, max_shard_size="10KB")
    byte_level_engine().save(str(original / "tokenizer.json"))
    editor = Editor(original)
    editor.delete_tokens(["zq"])
    editor.add_merges([("x", "x")])
    saved, text = editor.save_model(tmp_path / "saved"), "<s>the cat the dog</s><pad><pad>"
    inputs = [
        {"input_ids": torch.tensor([each.encode(text, "special")])}
        for each in (editor.source, editor.tokenizer)
    ]
    assert_same_outputs(kind, original, saved, *inputs)


@pytest.mark.parametrize("name", ["Qwen2ForCausalLM", "Qwen3ForCausalLM"])
def test_a_warning_says_where_transformers_undoes_an_edited_pattern(transformers, tmp_path, name):
    kind, original, text = getattr(transformers, name), tmp_path / "original", "हिन्दी"
    settings = SMALL | {"intermediate_size": 32, "num_key_value_heads": 2}
    kind(kind.config_class(vocab_size=SIZE, **settings)).save_pretrained(original)
    byte_level_engine().save(str(original / "tokenizer.json"))
    editor = Editor(original)
    editor.keep_marks("Devanagari")
    editor.add_tokens([text])
    saved, ids = editor.save_model(tmp_path / "saved"), editor.tokenizer.encode(text)
    automatic, generic = (
        loader.from_pretrained(saved).encode(text, add_special_tokens=False)
        for loader in (transformers.AutoTokenizer, transformers.PreTrainedTokenizerFast)
    )
    assert generic == ids
    assert (automatic != ids) == bool(editor.report().model.warnings) == ("Qwen2" in name)
