"""Counting a log of chats through every interface."""

import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

import tokcore
from benchmarks import harness
from benchmarks.harness import TOKCORE, Timing, run_process, timed

MB = 10**6
SAMPLE_BYTES = 8 * MB


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from interfaces(folder)


def flores_sample(size):
    """The same share of each language, so that no script is favoured."""
    codes = harness.flores_codes()
    lines = size // (180 * len(codes))
    return [line for code in codes for line in harness.flores_lines(code)[:lines] if line.strip()]


def write_jsonl(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def chat_log(path, requests):
    lines = cycle(flores_sample(SAMPLE_BYTES))
    roles = ("system", "user", "assistant")
    chats = (
        {"messages": [{"role": role, "content": " ".join(islice(lines, 2))} for role in roles]}
        for _ in range(requests)
    )
    return write_jsonl(path, chats)


def interfaces(folder):
    from benchmarks.browser import Server, Visitor, chromium

    names = ["o200k_base", "llama3"]
    logs = {f"{n:,} chats": chat_log(folder / f"{n}.jsonl", n) for n in (10, 1000, 10_000)}
    tokcore.count_corpus(logs["10 chats"], names)
    for size, path in logs.items():
        seconds, _ = timed(lambda: tokcore.count_corpus(path, names), 1)  # noqa: B023
        yield Timing("count", "library", size, seconds)
        done = run_process([*TOKCORE, "count", path, "-t", names[0], "-t", names[1]])
        yield Timing("count", "command", size, done.seconds, done.peak_mb)
    with Server() as server, chromium() as browser:
        for size, path in logs.items():
            app = Visitor(browser, server.url).open("/corpus")

            def upload(app=app, path=path):
                app.upload("Data set or request log", path)
                app.page.get_by_text(f"{int(path.stem):,} requests take").wait_for()

            yield Timing("count", "page", size, timed(upload, 1)[0])
