import gzip
import json
import signal
import subprocess
import sys

import pytest


def test_files_and_standard_input_give_the_published_total(cli, shared_data, tmp_path):
    english = shared_data / "flores200-dev/eng_Latn.dev"
    outputs = [tmp_path / name for name in ("each.csv", "uses.json", "report.md")]
    options = ["--export", outputs[0], "--frequencies", outputs[1], "-o", outputs[2]]
    result = cli(["count", str(english), "-t", "llama3", *map(str, options)])
    assert result.exit_code == 0
    assert "997 documents take 25,792 tokens with Llama 3" in result.stdout
    assert len(outputs[0].read_text().splitlines()) == 998
    assert sum(json.loads(outputs[1].read_text())["tables"][0]["counts"]) == 25_792
    assert "25,792" in outputs[2].read_text()
    piped = cli(["count", "-t", "llama3", "--json"], stdin=gzip.compress(english.read_bytes()))
    assert json.loads(piped.stdout)["counts"][0]["tokens"] == 25_792


def test_a_bad_record_stops_the_run_or_is_counted(cli, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text('{"q": "a", "a": "b"}\n{"q": \n')
    asked = cli(["count", str(log), "-t", "llama3"])
    assert (asked.exit_code, asked.stdout) == (2, "")
    assert "'q', 'a'" in asked.stderr
    assert "--field" in asked.stderr
    stopped = cli(["count", str(log), "-t", "llama3", "--field", "q"])
    assert stopped.exit_code == 2
    assert "log.jsonl, line 2" in stopped.stderr
    skipped = cli(["count", str(log), "-t", "llama3", "--field", "q", "--skip-bad", "--json"])
    assert json.loads(skipped.stdout)["skipped"] == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_leaves_no_output(stop, tmp_path):
    options = ["--export", "each.parquet", "--frequencies", "uses.json", "-o", "report.json"]
    with subprocess.Popen(
        [sys.executable, "-m", "tokcore", "count", "-t", "llama3", *options],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        # The write returns once the command has read most of it, so it is at work.
        process.stdin.write(b"A line of text.\n" * 400_000)
        process.stdin.flush()
        assert list(tmp_path.iterdir())
        process.send_signal(stop)
        process.wait(30)
        assert (process.returncode, process.stdout.read()) == (130, b"")
        assert b"Traceback" not in process.stderr.read()
    assert not list(tmp_path.iterdir())
