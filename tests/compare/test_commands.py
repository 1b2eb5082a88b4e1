import csv
import json
import subprocess
import sys

import pytest


@pytest.fixture
def files(spec, without, tmp_path):
    described = {
        "base": spec("wordpiece"),
        "trimmed": without(spec("wordpiece"), {"cat"}),
        "broken": without(spec("wordpiece"), {"[SEP]"}),
    }
    for name, each in described.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(each))
    return {name: tmp_path / f"{name}.json" for name in described}


def test_compare_takes_trimbeds_arguments(cli, files, tmp_path):
    texts, saved = tmp_path / "texts.txt", tmp_path / "out" / "diff.json"
    texts.write_bytes("the cat\r\n\r\nкошка\r\n".encode("utf-16"))
    options = ["--preset", "script:Cyrillic", "--text", "sat", "--text-file", texts]
    result = cli("compare", files["base"], files["trimmed"], *options, "--examples", 0, "-o", saved)
    report = json.loads(saved.read_bytes())
    assert (report["encoding"]["checked"], report["encoding"]["examples"]) == (3, ["the cat"])
    assert "script:Cyrillic" in [preset["name"] for preset in report["profile"]["presets"]]
    assert report["profile"]["removed_examples"] == []
    lines = result.stdout.splitlines()[3:]
    assert lines[0].startswith("verdict") and "A clean trim" in lines[0]
    column = lines[0].index("A clean")
    assert all(line[column - 2 : column] == "  " and line[column] != " " for line in lines)


@pytest.mark.parametrize(
    ("other", "if_broken", "if_changed"), [("base", 0, 0), ("trimmed", 0, 1), ("broken", 1, 1)]
)
def test_fail_on(cli, files, other, if_broken, if_changed):
    pair = "compare", files["base"], files[other]
    assert cli(*pair).exit_code == 0
    assert cli(*pair, "--fail-on", "broken").exit_code == if_broken
    result = cli(*pair, "--fail-on", "changed", "--json")
    assert result.exit_code == if_changed
    assert json.loads(result.stdout)["encoding"] is None


def test_id_map(cli, files, tmp_path):
    old, new = (json.loads(files[n].read_bytes())["model"]["vocab"] for n in ("base", "trimmed"))
    for name in ("map.json", "map.csv"):
        cli("compare", "-t", files["base"], "-t", files["trimmed"], "--id-map", tmp_path / name)
    assert json.loads((tmp_path / "map.json").read_bytes()) == {str(old[t]): new[t] for t in new}
    rows = list(csv.DictReader((tmp_path / "map.csv").read_text("utf-8-sig").splitlines()))
    assert rows[old["cat"]] == {"old_id": str(old["cat"]), "new_id": "", "token": "cat"}


@pytest.mark.parametrize("content", [b"", b'{"model": {"vocab"', b"Dear reader, this is a letter."])
def test_a_bad_file_is_named(cli, files, tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    for arguments in (["compare", files["base"]], ["inspect"]):
        result = cli(*arguments, tmp_path / "bad.json")
        assert (result.exit_code, result.stdout) == (2, "")
        assert "bad.json" in result.stderr


def test_reports_save_as_html_with_tokens_as_text(cli, spec, files, tmp_path):
    described = spec("wordpiece")
    described["model"]["vocab"]["<img src=x>\x1b[2J"] = len(described["model"]["vocab"])
    files["trimmed"].write_text(json.dumps(described))
    for arguments in (["compare", files["base"]], ["inspect", "--search", "img"]):
        result = cli(*arguments, files["trimmed"], "--text", "cat", "-o", tmp_path / "out.html")
        page = (tmp_path / "out.html").read_text("utf-8")
        assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page
        assert "\x1b" not in result.stdout


def test_inspect(cli, files):
    answer = cli("inspect", files["base"], "--search", "mother", "--explain", "These").stdout
    assert "1 token found" in answer and "the │ ##se" in answer and "Health" not in answer
    report = json.loads(
        cli("inspect", files["base"], "--json", "--text-file", "-", stdin="a b").stdout
    )
    assert report["health"][-1]["value"] > 0
    assert cli("inspect", files["base"], "--check").exit_code == 0
    assert cli("inspect", files["broken"], "--check").exit_code == 1
    assert cli("inspect").exit_code == cli("compare", files["base"]).exit_code == 2


def test_compare_imports_nothing_heavy(files):
    command = [sys.executable, "-X", "importtime", "-m", "tokcore", "compare"]
    done = subprocess.run(
        [*command, files["base"], files["trimmed"]], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in imported
    assert imported.isdisjoint({"pandas", "pyarrow", "plotly", "transformers", "huggingface_hub"})
