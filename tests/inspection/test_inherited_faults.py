import json

import pytest

from tests.sharing.pages import Tab
from tokcore import Editor, inspect_tokenizer
from tokcore.inspection.edit_base import saved_base
from tokcore.ui.shell.registry import registry


@pytest.fixture
def faulty(spec, loaded, without):
    """It lacks a byte, and has a token that no merge makes."""
    described = without(spec("bpe"), {"~"})
    described["model"]["vocab"]["QX"] = len(described["model"]["vocab"])
    return described


def edited(base):
    editor = Editor(base)
    editor.delete_tokens([" cat"])
    return editor


def test_an_edit_knows_which_faults_it_inherited(faulty, loaded):
    report = inspect_tokenizer(edited(loaded(faulty, "base")).tokenizer)
    checks = {check.name: check for check in report.health}
    assert (checks["missing_bytes"].inherited, checks["unreachable"].inherited) == (1, 1)
    assert (report.ok, report.has_new_failures) == (False, False)
    assert report.headline.endswith("inherited from base; the edit added none.")


def test_new_faults_come_first_and_fail_the_check(cli, faulty, without, tmp_path):
    base, other = tmp_path / "base.json", tmp_path / "other.json"
    base.write_text(json.dumps(faulty))
    other.write_text(json.dumps(without(faulty, {"Ġcat"})))
    assert cli("inspect", other, "--check").exit_code == 1
    assert cli("inspect", other, "--check", "--base", base).exit_code == 0
    other.write_text(json.dumps(without(faulty, {"ÿ"})))
    check = inspect_tokenizer(other, base=base).health[1]
    assert (check.examples, check.inherited) == (["0xFF", "0x7E"], 1)
    # UTF-8 never uses 0xFF, so the check fails on the inherited byte alone.
    assert cli("inspect", other, "--check", "--base", base).exit_code == 0
    other.write_text(json.dumps(without(faulty, {"^"})))
    done = cli("inspect", other, "--check", "--base", base)
    assert done.exit_code == 1
    assert "does not have: missing bytes" in " ".join(done.stderr.split())


def test_a_saved_edit_names_a_public_base_and_never_a_local_one(cli, faulty, loaded, tmp_path):
    local = edited(loaded(faulty, "private-name")).save_tokenizer(tmp_path / "local")
    assert "private-name" not in (local / "id_map.json").read_text()
    assert inspect_tokenizer(local).base is None
    public = edited("llama3").save_tokenizer(tmp_path / "public")
    assert json.loads(cli("inspect", public, "--json").stdout)["base"] == "llama3"
    (public / "id_map.json").write_text("[1")
    assert saved_base(public) is None


def test_the_page_finds_the_base_and_its_link_keeps_it(faulty, loaded, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKCORE_HOME", str(tmp_path))
    tab, base = Tab("inspect"), loaded(faulty, "base")
    refs = tab.do(lambda: [registry().add(each) for each in (base, edited(base).tokenizer)])
    assert "inherited from base" in tab.set(tokenizer=refs[1]).run().visible()
    assert tab.receiver().answers() == tab.answers()
    assert "inherited" not in tab.set(tokenizer=refs[0]).run().visible()
