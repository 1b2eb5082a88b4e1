import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import tokcore
from tokcore import build_vocab, inspect_tokenizer
from tokcore.cli import build_app
from tokcore.cli.outputs import GuardedCommand


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    build_vocab(["one two three"] * 5, "bpe", 270).save("tok")
    Path("data").mkdir()
    for name in "notes.md", "data/a.md", "outside.md":
        Path(name).write_text("one two\n")
    Path("texts.csv").write_text("text,id\none two,1\n")
    Path("config.json").write_text('{"vocab_size": 270}')
    Path("soft.md").symlink_to("notes.md")
    Path("hard.md").hardlink_to("notes.md")
    Path("data/b.md").symlink_to("../outside.md")


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def in_shell(line):
    command = f"{shlex.quote(sys.executable)} -m tokcore {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "analyze notes.md -t tok -o notes.md",
        "analyze notes.md -t tok -o data/../notes.md",
        "analyze notes.md -t tok -o missing/../notes.md",
        "count data -t tok -o missing/../data/a.md",
        "split notes.md -t tok -o notes.md/../tok/tokenizer.json",
        "analyze notes.md -t tok -o ~/notes.md",
        "analyze notes.md -t tok -o soft.md",
        "analyze soft.md -t tok -o hard.md",
        "analyze --text hi -t tok --english notes.md -o notes.md",
        "split notes.md -t tok -o tok/tokenizer.json",
        "split notes.md -t tok/tokenizer.json,tok/tokenizer_config.json -o tok/tokenizer.json",
        "inspect tok -o tok/tokenizer_config.json",
        "inspect tok --text-file notes.md -o notes.md",
        "compare tok tok --id-map tok/tokenizer.json",
        "compare tok tok --frequencies texts.csv --id-map texts.csv",
        "count data -t tok -o data/a.md",
        "count data -t tok -o outside.md",
        "count d*/*.md -t tok -o data/a.md",
        "count texts.csv -t tok --export texts.csv",
        "count notes.md -t tok --frequencies tok/tokenizer.json",
        "languages data -t tok -o data/a.md",
        "check . -t tok -o config.json",
        "build notes.md -o new --report hard.md",
        "build data --mode word --dictionary notes.md -o new --report notes.md",
        "edit -t tok --add xy -o tok",
        "edit -t tok --recipe config.json --save-recipe config.json",
    ],
)
def test_no_command_replaces_its_input(cli, line):
    before = snapshot()
    done = cli(line.split())
    assert (done.exit_code, done.stdout, snapshot()) == (2, "", before)
    assert "is also an input" in done.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count missing -t tok -o x.json --frequencies data/../x.json", "Two outputs"),
        ("compare tok missing -o x.json --id-map x.json", "Two outputs"),
        ("build missing -o x --report x", "Two outputs"),
        ("analyze missing -o x.pdf", "cannot be written as .pdf"),
        ("compare tok missing --id-map x.xlsx", "use .json or .csv"),
        ("count missing --frequencies x.csv", "use .json"),
        ("build missing -o x.tar.gz", "cannot be written as .gz"),
        ("edit -t missing -o x.zip", "cannot be written as .zip"),
        ("edit -t missing --save-recipe config.json", "other than a recipe"),
        ("shares backup x.json", "cannot be written as .json"),
        ("build missing -o notes.md", "not a folder"),
        ("split missing -o data", "not a regular file"),
        ("split missing -o notes.md/x.json", "not a folder"),
        ("split missing -o -", "--json"),
    ],
)
def test_a_bad_output_is_refused_before_any_input_is_read(cli, line, message):
    before = snapshot()
    done = cli(line.split())
    assert (done.exit_code, snapshot()) == (2, before)
    assert message in done.stderr


def test_an_earlier_report_is_replaced_even_if_the_text_looks_like_its_path(cli):
    for text in "first", ".", "*", "report.md":
        assert cli("split", "--text", text, "-t", "tok", "-o", "report.md").exit_code == 0
    assert "first" not in Path("report.md").read_text()


def test_a_report_cannot_replace_a_file_of_the_saved_folder(cli):
    done = cli("build", "notes.md", "-o", "new", "--report", "new/tokenizer.json")
    assert (done.exit_code, "Two outputs" in done.stderr) == (2, True)
    assert '"model"' in Path("new/tokenizer.json").read_text()


def test_a_report_may_go_beside_the_tokenizer(cli):
    assert cli("build", "notes.md", "-o", "new", "--report", "new/report.json").exit_code == 0
    assert {"report.json", "vocab.txt"} <= {path.name for path in Path("new").iterdir()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("split -t tok -o notes.md < notes.md", "also an input"),
        ("split --text hi -t tok -o notes.md >> notes.md", "Two outputs"),
        ("split notes.md -t tok >&-", "Standard output is closed"),
        ("split notes.md -t tok > /dev/full", "no space left"),
        ("split notes.md -t tok --ids > /dev/full", "no space left"),
        ("split --help > /dev/full", "no space left"),
    ],
)
def test_redirections(line, message):
    if "/dev/full" in line and not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    before = snapshot()
    done = in_shell(line)
    assert (done.returncode, snapshot()) == (2, before)
    assert re.fullmatch(f"tokcore: .*{message}.*\n", done.stderr)


def test_a_pipe_without_a_reader_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tokcore", "split", "notes.md", "-t", "tok", "--ids"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_every_command_is_guarded():
    def leaves(command):
        children = getattr(command, "commands", {}).values()
        return [leaf for child in children for leaf in leaves(child)] or [command]

    assert {type(each) for each in leaves(typer.main.get_command(build_app([])))} == {
        GuardedCommand
    }


def test_a_tilde_is_the_home_folder_in_outputs_as_in_inputs(cli):
    assert cli(["count", "notes.md", "-t", "tok", "--export=~/each.csv"]).exit_code == 0
    inspect_tokenizer("tok").save("~/report.json")
    assert cli(["build", "notes.md", "-o", "~/copy"]).exit_code == 0
    assert all(map(os.path.isfile, ["each.csv", "report.json", "copy/tokenizer.json"]))
    assert not Path("~").exists()


def test_the_librarys_saves_expand_a_home_folder():
    tokcore.load("tok").save("~/copy")
    tokcore.Editor("tok").save_tokenizer("~/edited")
    report = tokcore.count_corpus("notes.md", "tok", export="~/each.csv")
    report.frequencies.save("~/uses.json")
    assert all(Path(name).exists() for name in ("copy", "edited", "each.csv", "uses.json"))
    assert not Path("~").exists()
