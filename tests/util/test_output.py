import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokcore.errors import TokcoreError
from tokcore.util.input_guard import guarding_inputs
from tokcore.util.output import STOP_SIGNALS, replacing, write_file, write_folder
from tokcore.util.suffixes import REPORT_SUFFIXES, output_suffix


def run_python(code, folder):
    prelude = "import os, resource, signal\nfrom tokcore.util.output import *\n"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-B", "-c", prelude + code]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@given(st.binary(), st.sampled_from([0o600, 0o640, 0o664, 0o755]))
def test_a_replaced_file_keeps_its_permissions(tmp_path, data, mode):
    path = write_file(tmp_path / "report.json", b"earlier")
    path.chmod(mode)
    write_file(path, data)
    assert (contents(tmp_path), path.stat().st_mode & 0o777) == ({"report.json": data}, mode)


def test_a_new_file_has_the_usual_permissions_and_may_have_the_longest_name(tmp_path):
    (tmp_path / "usual").touch()
    written = write_file(tmp_path / "new" / ("x" * 255), b"")
    assert written.stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_symlink_stays_one(tmp_path):
    (tmp_path / "latest").symlink_to("report")
    write_file(tmp_path / "latest", b"new")
    assert (tmp_path / "latest").is_symlink()
    assert (tmp_path / "report").read_bytes() == b"new"


def test_an_error_leaves_the_earlier_file(tmp_path):
    path = write_file(tmp_path / "report", b"earlier")
    with pytest.raises(ZeroDivisionError), replacing(path) as file:
        file.write(b"half" * (1 // 0))
    assert contents(tmp_path) == {"report": b"earlier"}


@pytest.mark.parametrize(
    "call",
    [
        "write_file('report', bytes(99_000))",
        "write_file('report', bytes(2000))",
        "write_folder('new', {'a': b'1', 'b': bytes(2000)})",
        "write_folder('.', {'a': b'1', 'b': bytes(2000)})",
    ],
)
def test_running_out_of_room_changes_nothing(tmp_path, call):
    write_file(tmp_path / "report", b"earlier")
    done = run_python(f"resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n{call}", tmp_path)
    assert done.stderr.endswith("cannot be written (file too large).\n")
    assert contents(tmp_path) == {"report": b"earlier"}


@pytest.mark.parametrize("stop", STOP_SIGNALS)
@pytest.mark.parametrize("writer", ["replacing('report')", "staged_folder('new')"])
def test_a_signal_leaves_no_draft(tmp_path, stop, writer):
    write_file(tmp_path / "report", b"earlier")
    code = f"signal.signal({stop}, signal.SIG_DFL)\nwith {writer}: signal.raise_signal({stop})"
    assert run_python(code, tmp_path).returncode == -stop
    assert contents(tmp_path) == {"report": b"earlier"}


def test_nohup_still_works(tmp_path):
    code = "signal.signal(signal.SIGHUP, signal.SIG_IGN)\n"
    code += f"with replacing('report'): signal.raise_signal({signal.SIGHUP})"
    assert run_python(code, tmp_path).returncode == 0
    assert contents(tmp_path) == {"report": b""}


def test_a_folder_gets_all_files_or_none(tmp_path):
    write_folder(tmp_path, {"taken": b"1"})
    with pytest.raises(TokcoreError, match="already contains a different taken"):
        write_folder(tmp_path, {"a": b"", "taken": b"2"})
    # `a` has moved in by the time that `taken` proves to be no folder.
    with pytest.raises(TokcoreError, match="cannot be written"):
        write_folder(tmp_path, {"a": b"", "taken/b": b""})
    assert contents(tmp_path) == {"taken": b"1"}
    write_folder(tmp_path, {"taken": b"1", "sub/b": b"2"})
    assert contents(tmp_path) == {"taken": b"1", "sub": False, "b": b"2"}


def test_an_undeclared_output_cannot_replace_what_was_read(tmp_path):
    notes = write_file(tmp_path / "notes", b"only copy")
    with guarding_inputs():
        for data in b"first", b"second":
            write_file(tmp_path / "other", data)
        notes.read_bytes()
        with pytest.raises(TokcoreError, match="also an input"):
            write_file(notes, b"")
    assert contents(tmp_path) == {"notes": b"only copy", "other": b"second"}


def test_a_suffix_chooses_the_format():
    for name, suffix in ("a.MD", ".md"), ("report", ".json"), ("run.2027-01", ".json"):
        assert output_suffix(name, REPORT_SUFFIXES) == suffix
    for name in "a.pdf", "a.XLSX", "a.json.gz", "a.yaml", "a.txt":
        with pytest.raises(TokcoreError, match=r"use \.json, "):
            output_suffix(name, REPORT_SUFFIXES)
