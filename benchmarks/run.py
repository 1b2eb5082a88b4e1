"""Runs the benchmarks, or those that are named, and prints their tables as Markdown."""

import compileall
import os
import pickle
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import ROOT, Ratio, Timing


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def with_peak(seconds, peak_mb):
    return duration(seconds) + (f", {peak_mb:,.0f} MB" if peak_mb else "")


def table(columns, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows])


def ratio_row(row):
    verdict = "met" if row.target and row.speedup >= row.target else "**missed**"
    return [
        f"{row.name} ({row.note})" if row.note else row.name,
        with_peak(row.seconds, row.peak_mb),
        row.baseline,
        with_peak(row.baseline_seconds, row.baseline_peak_mb),
        f"{row.speedup:.2f}",
        f"{row.target:.2g}, {verdict}" if row.target else "",
    ]


def timing_rows(timings):
    cells = {}
    for row in timings:
        cell = f"{row.size}: {with_peak(row.seconds, row.peak_mb)}"
        cells.setdefault((row.feature, row.interface), []).append(cell)
    return [[*key, "; ".join(sizes)] for key, sizes in cells.items()]


def measure(topic, path):
    rows = []
    try:
        for row in import_module(f"benchmarks.bench_{topic}").run():
            print(row, file=sys.stderr, flush=True)
            rows.append(row)
    finally:
        Path(path).write_bytes(pickle.dumps(rows))


def main(topics):
    modules = sorted((ROOT / "benchmarks").glob("bench_*.py"))
    rows, failed = [], []
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    # The peers are installed with their bytecode, and this may be a checkout without any.
    compileall.compile_dir(ROOT / "tokcore", quiet=1)
    for topic in topics or [path.stem.removeprefix("bench_") for path in modules]:
        # A process each, so that none is warmed or weighed down by another.
        with tempfile.NamedTemporaryFile() as results:
            program = f"from benchmarks.run import measure; measure({topic!r}, {results.name!r})"
            if subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode:
                failed.append(topic)
            rows += pickle.load(results)
    ratios = [ratio_row(row) for row in rows if isinstance(row, Ratio)]
    print(table(["Work", "tokcore", "Against", "Its time", "Ratio", "Goal"], ratios), end="\n\n")
    timings = timing_rows(row for row in rows if isinstance(row, Timing))
    print(table(["Feature", "Through", "Time and peak memory, by size"], timings))
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
