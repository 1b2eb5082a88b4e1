"""Peak memory of `tokcore count`: on a growing corpus, and on one very long document."""

import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import MODEL_COPIES, TOKCORE, Ratio, Timing, run_process

MB = 10**6


def growing_corpus(folder):
    """Every line differs, and so do its words, as in a real corpus: nothing may grow with them."""
    lines, runs = harness.flores_lines("eng_Latn"), []
    letters = str.maketrans("0123456789", "qzxjkvwyfg")
    for size in (100 * MB, 1000 * MB):
        path, export = folder / "large.txt", folder / "each.parquet"
        with path.open("w", encoding="utf-8") as file:
            for number, line in enumerate(islice(cycle(lines), size // 134)):
                file.write(f"{line} {str(number).translate(letters)}\n")
        tokenizer = MODEL_COPIES / "qwen3"
        runs.append(run_process([*TOKCORE, "count", path, "-t", tokenizer, "--export", export]))
    small, large = runs
    growth = large.peak_mb / small.peak_mb
    note = f"peak memory is {growth:.2f} times that at 100 MB, at most 1.5"
    assert growth <= 1.5, note
    times = large.seconds, "ten times 100 MB", 10 * small.seconds
    return Ratio("count 1 GB, Qwen 3", *times, None, large.peak_mb, small.peak_mb, note)


def long_documents(folder):
    prose, path = harness.prose(40 * MB), folder / "long.jsonl"
    texts = {"19 MB": harness.prose(19 * MB), "39 million characters": (prose * 2)[:39_000_000]}
    for size, text in texts.items():
        path.write_text(json.dumps({"text": text}, ensure_ascii=False), "utf-8")
        for name, model in [("DeepSeek V3", "deepseek_v3"), ("Gemma 3", "gemma3")]:
            done = run_process([*TOKCORE, "count", path, "-t", MODEL_COPIES / model])
            yield Timing(f"count one document, {name}", "command", size, done.seconds, done.peak_mb)


def run():
    with tempfile.TemporaryDirectory() as folder:
        yield from long_documents(Path(folder))
        yield growing_corpus(Path(folder))
