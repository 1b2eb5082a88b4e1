from types import SimpleNamespace

import pytest

from tokcore.catalog.families import family_named, family_of_model
from tokcore.ui.shell import default_tokenizers
from tokcore.ui.shell.default_tokenizers import Defaults, opening_lineup

TODAY = ["gpt-5", "gemma3", "qwen3", "llama4"]


@pytest.fixture
def at_hand(monkeypatch):
    names = {"llama3", "llama4"}
    monkeypatch.setattr(
        default_tokenizers, "public_loading", lambda ref: SimpleNamespace(failed=ref not in names)
    )
    return names


def test_a_default_that_fails_gives_its_place_to_one_at_hand(at_hand):
    at_hand |= {"gpt-5", "bert"}
    defaults = Defaults(TODAY)
    assert defaults.settle(TODAY) == ["gpt-5", "llama3", "bert", "llama4"]
    assert defaults.missing == ["gemma3", "qwen3"]


def test_a_spare_that_fails_later_is_replaced_and_not_reported(at_hand):
    at_hand |= {"gpt-5", "gemma3"}
    defaults = Defaults(TODAY)
    chosen = defaults.settle(TODAY)
    at_hand.remove("llama3")
    assert defaults.settle(chosen) == ["gpt-5", "gemma3", "llama4"]
    assert defaults.missing == ["qwen3"]


def test_what_the_visitor_chose_is_never_replaced(at_hand):
    defaults = Defaults(TODAY)
    chosen = defaults.settle(TODAY)
    assert defaults.settle([*chosen, "qwen3", "me/model"]) == [*chosen, "qwen3", "me/model"]


def test_the_operator_may_choose_the_opening_lineup(monkeypatch):
    monkeypatch.setenv("TOKCORE_LINEUP", " qwen3, me/model,")
    assert opening_lineup() == ["qwen3", "me/model"]
    monkeypatch.delenv("TOKCORE_LINEUP")
    families = [family_named(ref) or family_of_model(ref) for ref in opening_lineup()]
    assert len({family.maker for family in families}) == 4
    assert any(family.package for family in families)
