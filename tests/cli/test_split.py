import json
import subprocess
import sys

import pytest


def test_ids_from_standard_input(cli):
    assert cli("split", "-t", "llama3", "--ids", stdin="hello world").stdout == "15339 1917\n"


def test_json_has_spans_in_characters(cli):
    (split,) = json.loads(cli("split", "-t", "llama3", "--json", "--text", "çok yeşil").stdout)[
        "splits"
    ]
    assert (split["ids"], split["starts"], split["ends"]) == ([105431, 126773], [0, 3], [3, 9])


def test_typed_markers_are_noted_and_can_be_special(cli):
    assert "counts as text" in cli("split", "-t", "llama3", stdin="<|eot_id|>").stdout
    special = cli("split", "-t", "llama3", "--ids", "--markers", "special", stdin="<|eot_id|>")
    assert special.stdout == "128009\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_in_another_encoding(cli, tmp_path, encoding):
    text, path = "山水\r\n", tmp_path / "poem.txt"
    path.write_bytes(text.encode(encoding))
    result = cli("split", path, "-t", "llama3", "--ids", "--encoding", "gb18030")
    assert result.stdout == cli("split", "-t", "llama3", "--ids", "--text", text).stdout


def test_a_file_that_is_not_utf8_asks_for_its_encoding(cli):
    result = cli("split", "-t", "llama3", stdin="你好，世界".encode("gb18030"))
    assert result.exit_code == 2 and "--encoding" in result.stderr


def test_text_past_the_limit_is_refused(cli):
    result = cli("split", "-t", "llama3", stdin=b"a" * (10 * 2**20 + 1))
    assert result.exit_code == 2 and "10 MB" in result.stderr


def test_importing_and_help_load_nothing_heavy():
    program = (
        "import sys, tokcore.cli\n"
        "try: tokcore.cli.main(['--help'])\n"
        "finally: print({'pandas', 'transformers', 'streamlit'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert "compare" in done.stdout and done.stdout.endswith("set()\n")


@pytest.mark.parametrize("text", ["Hello", "Hello, world. How are you?", "word " * 100])
def test_a_text_in_place_of_a_file_points_to_the_option(cli, text):
    result = cli("split", "-t", "llama3", text)
    assert result.exit_code == 2 and "use --text" in result.stderr
