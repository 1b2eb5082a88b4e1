"""The efficiency report beside the splits that it is made from, and through each interface."""

import json
import tempfile
import time
from pathlib import Path

import tokcore
from benchmarks.harness import TOKCORE, Ratio, Timing, prose, run_process, source_code, timed
from tokcore.catalog import DEFAULT_LINEUP, load_all

MEGABYTE = 10**6
SIZES = {"1 KB": 1000, "100 KB": 100_000, "1 MB": MEGABYTE}
FASTEST_FOUR = ("cl100k_base", "o200k_base", "llama3", "llama4")


def against_splits(name, text, sources):
    tokenizers = load_all(sources)
    tokcore.analyze(text[:5000], tokenizers)
    baseline, splits = timed(lambda: [tokenizer.split(text) for tokenizer in tokenizers])
    seconds, report = timed(lambda: tokcore.analyze(text, tokenizers))
    assert [row.tokens for row in report.counts] == list(map(len, splits))
    return Ratio(name, seconds, "its four splits", baseline, target=1 / 3, note="splits included")


def on_the_page(files):
    from benchmarks.browser import Server, Visitor, chromium

    with Server() as server, chromium() as browser:
        app = Visitor(browser, server.url).open("/").click("Text profile")
        for size, path in files.items():
            app.click("Upload text")
            start = time.perf_counter()
            app.upload("Text file, up to 10 MB", path)
            characters = len(path.read_bytes().decode())
            app.page.get_by_text(f"The text has {characters:,} characters").wait_for()
            yield Timing("efficiency report", "page", size, time.perf_counter() - start)
            app.page.keyboard.press("Escape")


def models_and_payloads():
    models = ("gpt-5", "gpt-oss-120b", "llama3", "llama4")
    for size, length in SIZES.items():
        text = prose(length)
        seconds, _ = timed(lambda text=text: tokcore.compare_models(text, models))
        yield Timing("four models", "library", size, seconds)
        done = run_process([*TOKCORE, "models", *(f"-m{m}" for m in models)], stdin=text.encode())
        yield Timing("four models", "command", size, done.seconds, done.peak_mb)
        orders = [{"id": n, "item": f"lamp {n}", "total": n / 4} for n in range(length // 70)]
        payload = json.dumps(orders, indent=2)
        seconds, _ = timed(lambda payload=payload: tokcore.analyze(payload))
        yield Timing("report on JSON, with YAML and CSV", "library", size, seconds)


def run():
    yield from models_and_payloads()
    for kind, text in {"prose": prose(MEGABYTE), "code": source_code(MEGABYTE)}.items():
        yield against_splits(f"report, 1 MB of {kind}, default line-up", text, DEFAULT_LINEUP)
        yield against_splits(f"report, 1 MB of {kind}, four rank files", text, FASTEST_FOUR)
    with tempfile.TemporaryDirectory() as folder:
        files = {size: Path(folder, f"{length}.txt") for size, length in SIZES.items()}
        for size, path in files.items():
            text = prose(SIZES[size])
            path.write_bytes(text.encode())
            seconds, _ = timed(lambda text=text: tokcore.analyze(text))
            yield Timing("efficiency report", "library", size, seconds)
            done = run_process([*TOKCORE, "analyze", path])
            yield Timing("efficiency report", "command", size, done.seconds, done.peak_mb)
        for size in ("100 KB", "1 MB"):
            done = run_process([*TOKCORE, "analyze", files[size], "--train"])
            yield Timing("report with training", "command", size, done.seconds, done.peak_mb)
        yield from on_the_page(files)
