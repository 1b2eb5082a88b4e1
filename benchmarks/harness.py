"""What the benchmarks share: rows, clocks, peak memory and texts."""

import base64
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
MODEL_COPIES = Path(sys.prefix, "model-copies")
TOKCORE = [sys.executable, "-m", "tokcore"]

os.environ.setdefault("TOKCORE_TOKENIZERS", str(SHARED_DATA / "tiktoken"))


@dataclass(frozen=True)
class Ratio:
    """Our time beside a peer's or a baseline's, for the same work."""

    name: str
    seconds: float
    baseline: str
    baseline_seconds: float
    target: float | None = None
    """The least `speedup` that meets the goal: 2 is twice as fast, 0.5 at most twice as slow."""
    peak_mb: float | None = None
    baseline_peak_mb: float | None = None
    note: str = ""

    @property
    def speedup(self):
        return self.baseline_seconds / self.seconds


@dataclass(frozen=True)
class Timing:
    """One feature through one interface (library, command or page) at one size."""

    feature: str
    interface: str
    size: str
    seconds: float
    peak_mb: float | None = None


def timed(work, repeats=3):
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mb: float
    stdout: str


# A child's peak starts at its parent's size, so a small process stands between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run_process(command, repeats=1, stdin=b"", env=None, statuses=(0,)):
    """A whole process: the run with the median time, and its peak resident memory."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as figures:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _MEASURE, figures.name, *map(str, command)],
                input=stdin,
                capture_output=True,
                env=os.environ | (env or {}),
            )
            assert done.returncode in statuses, done.stderr.decode()[-2000:]
            seconds, peak = map(float, figures.read().split())
        peak_mb = peak / (2**20 if sys.platform == "darwin" else 2**10)
        runs.append(Finished(seconds, peak_mb, done.stdout.decode()))
    return _median(runs)


def run_in_turns(commands, repeats):
    """Each command's median run. They take turns, since a machine's speed drifts."""
    rounds = [[run_process(command) for command in commands] for _ in range(repeats)]
    return [_median(runs) for runs in zip(*rounds, strict=True)]


def _median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def flores_lines(code):
    text = (SHARED_DATA / "flores200-dev" / f"{code}.dev").read_bytes().decode()
    return text.removesuffix("\n").split("\n")


def flores_codes():
    return sorted(path.stem for path in (SHARED_DATA / "flores200-dev").glob("*.dev"))


def _first_bytes(texts, size):
    data = bytearray()
    for text in texts:
        data += text.encode()
        if len(data) >= size:
            break
    return data[:size].decode(errors="ignore")


def prose(size):
    """`size` bytes of FLORES that repeat nothing: English, then the widest-spoken, then all."""
    first = ["eng_Latn", "deu_Latn", "zho_Hans", "spa_Latn", "rus_Cyrl", "hin_Deva", "fra_Latn"]
    codes = dict.fromkeys([*first, *flores_codes()])
    return _first_bytes(("\n".join(flores_lines(code)) + "\n" for code in codes), size)


def source_files():
    """The texts of Python's standard library."""
    folder = Path(sysconfig.get_path("stdlib"))
    paths = sorted(path for path in folder.rglob("*.py") if "site-packages" not in path.parts)
    return (path.read_bytes().decode(errors="ignore") for path in paths)


def source_code(size):
    return _first_bytes(source_files(), size)


def hub_folder(repository):
    """A local folder with a Hub model's tokenizer files."""
    from huggingface_hub import snapshot_download

    patterns = ["*token*", "vocab.*", "merges.txt", "*.model", "config.json", "*.jinja"]
    return Path(snapshot_download(repository, allow_patterns=patterns, ignore_patterns=["*/*"]))


def openai_encoding(name):
    """tiktoken's own definition of an encoding, with its ranks read from the shared data."""
    import tiktoken
    from tiktoken_ext import openai_public

    lines = (SHARED_DATA / "tiktoken" / f"{name}.tiktoken").read_bytes().splitlines()
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    with mock.patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
        return tiktoken.Encoding(**getattr(openai_public, name)())
