"""`tokcore count .` as a token budget."""

import json
from pathlib import Path

import pytest

from tokcore import TokcoreError, count_corpus

FILES = {
    ".git/info/exclude": "scratch.md\n",
    ".gitignore": "build/\n*.log\n/data\n",
    "LICENSE": "one\ntwo\n",
    "package.json": '{"name": "a", "button": {"text": "OK"}}\n',
    "scratch.md": "no",
    "logo.png": "\x89PNG\0\0\0",
    "build/out.js": "no",
    "data/train.jsonl": '{"text": "a"}\n{"text": "b"}\n',
    "prompts/system.md": "- Answer briefly.\n" * 300,
    "prompts/examples.jsonl": '{"text": "a"}\n{"text": "b"}\n',
    "src/.gitignore": "!keep.log\nlocal.py\n",
    "src/a.py": "x = 1\ny = 2\n",
    "src/keep.log": "one\ntwo\n",
    "src/local.py": "no",
    "src/run.log": "no",
}


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def documents(path, **options):
    report = count_corpus(path, "llama3", by="file", **options)
    return {Path(row.group).as_posix(): row.documents for row in report.groups}


def test_a_repository_is_read_as_git_sees_it():
    whole = ["LICENSE", "package.json", "prompts/system.md", "src/a.py", "src/keep.log"]
    assert documents(".") == dict.fromkeys(whole, 1) | {"prompts/examples.jsonl": 2}
    report = count_corpus(".", "llama3")
    assert report.characters == sum(len(FILES[name]) for name in whole) + 2
    assert [row.group for row in report.groups] == [".", "prompts", "src"]
    assert report.left_out == {"binary": 1, "ignored": 5}
    assert "Left out: 1 binary file and 5 ignored" in " ".join(report.render().split())


def test_a_folder_of_code_follows_the_rules_above_it_and_named_data_is_read():
    assert list(documents("src")) == ["src/a.py", "src/keep.log"]
    assert documents("data") == {"data/train.jsonl": 2}
    assert documents("src/local.py") == {"src/local.py": 1}


def test_exclude():
    assert list(documents(".", exclude=["src/", "*.json*", "LICENSE"])) == ["prompts/system.md"]
    assert list(documents("src", exclude=["src/a.py"])) == ["src/keep.log"]
    with pytest.raises(TokcoreError, match="Every file is excluded"):
        documents(["src/a.py"], exclude=["*.py"])


def test_overflow_fails_and_names_the_files(cli):
    check = ["count", ".", "-t", "llama3", "--window", "1000"]
    assert cli(check).exit_code == 0
    failed = cli([*check, "--fail-on", "overflow"])
    assert failed.exit_code == 1
    assert "system.md" in failed.stderr and "a.py" not in failed.stderr
    assert cli([*check, "--fail-on", "overflow", "--exclude", "prompts"]).exit_code == 0


def test_an_unknown_window_does_not_pass(cli):
    Path("vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nx\n")
    result = cli("count", "src", "-t", "vocab.txt", "--fail-on", "overflow")
    assert result.exit_code == 2 and "--window" in result.stderr


def test_the_bare_number(cli):
    report = json.loads(cli("count", ".", "-t", "llama3", "--json").stdout)
    assert (
        cli("count", ".", "-t", "llama3", "--total").stdout == f"{report['counts'][0]['tokens']}\n"
    )


def test_a_hidden_folder_is_reported_and_is_read_when_named():
    for name in (".github/prompts/review.md", ".cache/old.md"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("Review this.")
    Path(".git/info/exclude").write_text(".cache/\n")
    report = count_corpus(".", "llama3")
    assert report.left_out["hidden"] == 1 and "1 hidden folder" in report.render()
    assert documents([".", ".github"])[".github/prompts/review.md"] == 1
    assert "hidden" not in count_corpus([".", ".github"], "llama3").left_out
