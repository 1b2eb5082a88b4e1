"""A model's weights on a local stand-in for the Hub."""

from pathlib import Path

import pytest

from tests.weights.made_up_models import INPUT, SIZE, read_tensors, save_model
from tests.weights.test_under_trained import TEXTS, clustered
from tokcore import Editor, TokcoreError, inspect_tokenizer
from tokcore.weights.sources import open_public_model


@pytest.fixture
def published(site, tmp_path):
    folder = save_model(tmp_path / "model", {INPUT: clustered()})
    site.publish("owner/model", {path.name: path.read_bytes() for path in folder.iterdir()})
    return folder


def test_the_weights_are_the_tokenizers_own_repository(published, tmp_path):
    editor = Editor("owner/model")
    editor.delete_tokens("qq")
    assert len(read_tensors(editor.save_model(tmp_path / "new"))[INPUT]) == SIZE - 1


def test_inspect_downloads_no_weights_even_if_the_server_ignores_ranges(published, tmp_path):
    report = inspect_tokenizer("owner/model", weights="owner/model")
    assert [each.text for each in report.under_trained] == TEXTS
    assert list(tmp_path.rglob("*.safetensors")) == [published / "model.safetensors"]


def test_a_visitor_reaches_neither_a_folder_nor_the_users_token(published, site, monkeypatch):
    from huggingface_hub import constants

    Path(constants.HF_TOKEN_PATH).write_text("hf_made_up")
    assert open_public_model("owner/model").read_small("config.json")
    monkeypatch.chdir(published.parent.parent)
    for name in str(published), f"{published.parent.name}/model":
        with pytest.raises(TokcoreError, match=r"not a Hub id|not on the Hub"):
            open_public_model(name)
    assert {token for _, token in site.requests} == {None}
