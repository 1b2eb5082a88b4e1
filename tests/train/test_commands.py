import json

import pytest

from tokcore import build_vocab, load


@pytest.fixture
def corpus(chinese, tmp_path):
    path = tmp_path / "train.json"
    path.write_text(json.dumps(chinese[:300], ensure_ascii=False), encoding="utf-8")
    return path


def test_build_then_check(cli, corpus, tmp_path):
    (config := tmp_path / "config.json").write_text('{"vocab_size": 13317}')
    done = cli("build", corpus, "-o", tmp_path / "out", "--size", 900, "--measure", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, done.stderr, report["vocab_size"]) == (0, "", 900)
    assert report["held_out"]["curves"][0]["chosen"]["size"] == 900
    assert load(tmp_path / "out").digest == build_vocab(corpus, "char", 900).digest
    check = [
        "check",
        "-t",
        tmp_path / "out",
        config,
        "--sample",
        corpus,
    ]
    fits = cli(check)
    assert (fits.exit_code, "padded by 12,417 rows" in fits.stdout) == (0, True)
    clashes = cli(*check, "--mode", "word", "--json")
    assert (clashes.exit_code, json.loads(clashes.stdout)["ok"]) == (1, False)


def test_every_form_of_a_corpus_gives_the_same_vocabulary(cli, corpus, chinese, tmp_path):
    texts = chinese[:300]
    quoted = [text.replace('"', '""') for text in texts]
    forms = {
        "a.jsonl": "\n".join(json.dumps({"id": 1, "text": text}) for text in texts).encode(),
        "b.csv": "\r\n".join(["id;text", *(f'1;"{text}"' for text in quoted)]).encode("utf-8-sig"),
        "c.txt": "\r\n\r\n".join(texts).encode("utf-16"),
    }
    expected = build_vocab(corpus, "char", 900).digest
    for name, data in forms.items():
        (tmp_path / name).write_bytes(data)
        assert (
            cli("build", tmp_path / name, "--size", 900, "-o", tmp_path / f"{name}.zip").exit_code
            == 0
        )
        assert load(tmp_path / f"{name}.zip").digest == expected


def test_standard_input_in_another_encoding(cli, chinese, tmp_path):
    data = "\n".join(chinese[:100]).encode("gb18030")
    asked = cli("build", "-o", tmp_path / "out", stdin=data)
    assert (asked.exit_code, "--encoding" in asked.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
    done = cli("build", "-o", tmp_path / "out", "--encoding", "gb18030", "--measure", stdin=data)
    assert "too small for 20,000 tokens" in done.stdout
    assert "Held-out text by size" in done.stdout


def test_the_dictionary_has_its_own_encoding(cli, tmp_path):
    (corpus := tmp_path / "c.txt").write_text("大语言模型很有用", encoding="gb18030")
    (words := tmp_path / "words.txt").write_text("大语言模型\n", encoding="utf-8")
    build = ["build", corpus, "--encoding", "gb18030", "--mode", "word", "--dictionary", words]
    assert cli(*build, "-o", tmp_path / "out").exit_code == 0
    assert len(load(tmp_path / "out").encode("大语言模型")) == 1
    words.write_text("大语言模型\n", encoding="gb18030")
    assert "--dictionary-encoding" in cli(*build, "-o", tmp_path / "other").stderr


def test_a_bad_record_stops_the_build_or_is_counted(cli, tmp_path):
    (path := tmp_path / "c.jsonl").write_text('{"text": "a"}\n{oops\n{"text": "b"}\n')
    refused = cli("build", path, "-o", tmp_path / "out")
    assert (refused.exit_code, "line 2" in refused.stderr) == (2, True)
    assert "skipped: 1" in cli("build", path, "-o", tmp_path / "out", "--skip-bad").stdout


def test_another_vocabulary_is_never_overwritten(cli, corpus, tmp_path):
    cli("build", corpus, "-o", tmp_path / "out", "--size", 100)
    again = cli("build", corpus, "-o", tmp_path / "out", "--size", 200)
    assert (again.exit_code, "already contains" in again.stderr) == (2, True)
    assert load(tmp_path / "out").vocab_size == 100


def test_existing_bpe_files(cli, hub, tmp_path):
    folder = hub("openai-community/gpt2")
    opening = ["build", "--mode", "bpe", "--encoder", folder / "vocab.json", "-o", tmp_path / "out"]
    asked = cli(opening)
    assert (asked.exit_code, "merges are missing" in asked.stderr) == (2, True)
    assert cli(*opening, "--merges", folder / "merges.txt").exit_code == 0
    assert load(tmp_path / "out").encode("#### Notes") == [4242, 11822]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "config.json"], "with -t"),
        (["check", "-t", "llama3"], "config, a sample"),
        (["check", "-t", "llama3", "absent.json"], "cannot be read"),
        (["check", "-t", "llama3", "--text", "山", "--mode", "word"], "needs a vocab.txt"),
    ],
)
def test_bad_input_exits_with_two(cli, arguments, message):
    refused = cli(arguments)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert message in refused.stderr
