import json

import pytest
from tokenizers import Tokenizer

from tokcore import load


@pytest.fixture
def source(small, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small("byte-level").save("small.json")
    (tmp_path / "corpus.txt").write_text("\n".join(corpus * 2), encoding="utf-8")
    return ["edit", "-t", "small.json"]


def test_without_a_folder_it_only_previews(cli, source, tmp_path):
    done = cli(*source, "--delete", " the", "--text", "over the mat")
    assert done.exit_code == 0 and "preview" in done.stderr
    assert "Stranded" in done.stdout and "Your text goes from" in done.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.txt", "small.json"]


def test_a_recipe_replays_without_its_corpus(cli, source, tmp_path):
    steps = ["--delete-script", "Cyrillic", "--corpus", "corpus.txt", "--size", 300, "--extend", 5]
    steps += ["--add", "zebra", "--as-words"]
    done = cli(*source, *steps, "-o", "first", "--save-recipe", "recipe.json", "--json")
    report = json.loads(done.stdout)
    assert [change["size_after"] for change in report["changes"]][1:3] == [300, 305]
    assert Tokenizer.from_file("first/tokenizer.json").encode(" zebra").tokens[1] == "Ġzebra"
    (tmp_path / "corpus.txt").unlink()
    assert cli(*source, "--recipe", "recipe.json", "-o", "second").exit_code == 0
    assert load("./first").digest == load("./second").digest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_tokens_as_people_save_it(cli, source, tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("\r\n zebra \r\n\r\n größe\r\n".encode(encoding))
    assert cli(*source, "--add-file", "words.txt", "-o", "out").exit_code == 0
    assert len(load("./out").encode(" zebra größe")) == 2


def test_refused_tokens_can_be_left_out(cli, source):
    steps = [*source, "--add", "a b", "--add", " zebra", "--add", "c d"]
    assert cli(*steps).exit_code == 2 and "'c d' cannot be added either" in cli(*steps).stderr
    change = json.loads(cli(*steps, "--skip-refused", "--json").stdout)["changes"][0]
    assert "Ġzebra" in change["added"] and "pre-tokenizer" in change["warnings"][0]


def test_the_curve(cli, source):
    curve = json.loads(cli(*source, "--corpus", "corpus.txt", "--curve", "trim", "--json").stdout)
    assert curve["points"][0]["tokens"] > curve["points"][-1]["tokens"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--delete", "nosuchtoken"], "no token 'nosuchtoken'"),
        (["--delete-rarest", 9999], "at most"),
        (["--size", 300], "needs --corpus"),
        (["--corpus", "missing.txt", "--trim"], "missing.txt"),
        (["--recipe", "corpus.txt"], "corpus.txt is not a recipe"),
        (["--recipe", "small.json"], "small.json is not a recipe"),
        (["--add", "xy", "--save-recipe", "small.json"], "also an input"),
        (["--add", "xy", "--save-recipe", "corpus.txt"], "cannot be written as .txt"),
        (["--keep", "digits"], "goes with a trim"),
        ([], "Give a step"),
        (["--corpus", "corpus.txt"], "such as --trim or --extend"),
        (["--extend", 5], "--extend needs --corpus"),
        (["--corpus", "corpus.txt", "--coverage", 95], "give 0.95"),
        (["--add", "xy", "--add", "a b"], "--skip-refused"),
    ],
)
def test_bad_input_writes_nothing(cli, source, tmp_path, arguments, message):
    done = cli(*source, *arguments, "-o", "out")
    assert done.exit_code == 2 and message in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"op": "nope"}, "for step 1, the op 'nope' is not one of 'delete_tokens'"),
        ({"tokens": ["a"]}, "for step 1, the op is missing"),
        ({"op": "delete_pattern"}, "for pattern in step 1, a value is required"),
    ],
)
def test_a_faulty_recipe_names_the_step(cli, source, tmp_path, step, message):
    (tmp_path / "recipe.json").write_text(json.dumps({"steps": [step]}))
    assert message in cli(*source, "--recipe", "recipe.json").stderr


def test_byte_level_tokens_are_listed_as_their_text(cli, source):
    assert "␣心肌" in cli(*source, "--add", " 心肌", "-o", "out").stdout
    assert "␣心肌" in cli("compare", "small.json", "./out").stdout
