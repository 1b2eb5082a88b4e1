"""The Edit page's figure for the model, and its command."""

import json
import shlex

from tests.sharing.pages import Tab
from tokcore import Editor
from tokcore.documents.files import Upload
from tokcore.render.document import Verbatim

LLAMA_8B = {
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": 128_256,
    "hidden_size": 4096,
    "eos_token_id": 128_001,
    "tie_word_embeddings": False,
    "torch_dtype": "bfloat16",
}


def test_the_figure_comes_from_an_uploaded_config():
    editor = Editor("llama3")
    editor.delete_k_least_frequent_tokens(1000)
    tab = Tab("edit").set(steps=list(editor.recipe().steps), action=None).run()
    assert "upload its config" in tab.visible()
    (command,) = [block.text for block in tab.document().blocks if isinstance(block, Verbatim)]
    assert shlex.split(command) == [
        *("tokcore", "edit", "-t", "llama3", "--recipe", "llama3-edited-recipe.json"),
        *("--weights", "MODEL_FOLDER", "--save-model", "llama3-edited-model"),
    ]
    tab.set(weights_config=[Upload(name="config.json", data=json.dumps(LLAMA_8B).encode())]).run()
    assert "saves 8,192,000 parameters (16.4 MB)" in tab.visible()
    tab.set(weights_config=[Upload(name="config.json", data=b"[]")]).run()
    assert "The change in size is unknown. config.json is not a JSON object." in tab.visible()
