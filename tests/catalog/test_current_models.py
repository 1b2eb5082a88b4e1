import pytest

from tokcore.catalog import current_models as module
from tokcore.catalog.current_models import current_models, default_models
from tokcore.catalog.price_list import price_list


def test_current_models_are_the_newest_of_their_lines():
    listed = current_models()
    names = {model.price.model for model in listed}
    makers = {model.family.maker for model in listed if model.family}
    assert {"OpenAI", "Anthropic", "Google", "Meta", "DeepSeek"} <= makers
    assert all(model.price.current and model.price.output_price for model in listed)
    assert not names & {"gpt-4o", "gpt-5", "o1", "claude-sonnet-4-5", "gemini-2.5-flash"}
    assert not [name for name in names if "mixtral" in name or "healthcare" in name]


@pytest.fixture
def add_to_the_list(monkeypatch):
    rows = price_list()["providers"]["openai"]["rows"]
    template = next(row for row in rows if row["model"] == "gpt-4o")

    def add(*names):
        added = [template | {"model": name, "match": ["equals", name]} for name in names]
        monkeypatch.setitem(price_list()["providers"]["openai"], "rows", [*rows, *added])
        module._current_on.cache_clear()

    yield add
    module._current_on.cache_clear()


def test_a_new_release_replaces_its_predecessor_and_needs_no_known_tokenizer(add_to_the_list):
    add_to_the_list("gpt-5.9-mini", "gpt-9-mini", "gpt-9.1-mini")
    minis = {m.price.model: m for m in current_models() if m.name.startswith("openai/gpt-")}
    minis = {name: model for name, model in minis.items() if name.endswith("-mini")}
    assert set(minis) == {"gpt-5.9-mini", "gpt-9.1-mini"}
    assert minis["gpt-9.1-mini"].family is None
    assert minis["gpt-9.1-mini"].price.input_price > 0


def test_an_operator_can_name_the_models(monkeypatch):
    monkeypatch.setenv("TOKCORE_MODELS", "gpt-4o-mini, llama3")
    assert [model.family.name for model in default_models()] == ["o200k_base", "llama3"]
    assert all(model.price.input_price for model in default_models())
