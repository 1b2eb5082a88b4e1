"""Twenty visitors beside a large job; making and opening links; reports as files."""

import random
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

import tokcore
from benchmarks.browser import Server
from benchmarks.harness import TOKCORE, Ratio, Timing, prose, run_process, timed
from benchmarks.socket_visitor import SocketVisitor, is_link, is_split
from tokcore.catalog import DEFAULT_LINEUP
from tokcore.sharing.links import make_link, read_link
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store

VISITORS = 20
LARGE_BYTES = 10 * 10**6
LARGE_JOBS = 3
QUIET_SECONDS = 12
SIZES = {"2 KB": 2_000, "1 MB": 10**6, "10 MB": LARGE_BYTES}


def run():
    with Server() as server:
        _warm_up(server)
        yield from _crowd(server)
        yield from _page(server)
    with tempfile.TemporaryDirectory() as folder:
        yield from _library(Path(folder))


def _arrive(server, query=""):
    visitor = SocketVisitor(server.url, query)
    visitor.open()
    return visitor


def _warm_up(server):
    for name in DEFAULT_LINEUP:
        # The link is read only once every tokenizer in it is loaded.
        snapshot = Snapshot("analyze", {"tokenizers": [name]}, {name: tokcore.load(name)})
        visitor = _arrive(server, make_link(snapshot, "").url.partition("?")[2])
        visitor.wait_for(is_split)
        visitor.finish()
        visitor.close()


def _type_until(stop, visitor, text, seed):
    """Bursts of keys, with rests both shorter and longer than the page's wait for a pause."""
    rests, seconds = random.Random(seed), []
    while not stop.wait(rests.uniform(0.2, 2.0)):
        text += rests.choice(["a", " the", "ing", " 42", ","])
        start = time.perf_counter()
        visitor.type(text)
        visitor.wait_for(is_split)
        seconds.append(time.perf_counter() - start)
    return seconds


def _replies_during(work, visitors, texts):
    stop = threading.Event()
    with ThreadPoolExecutor(len(visitors)) as pool:
        typing = [
            pool.submit(_type_until, stop, visitor, next(texts), seed)
            for seed, visitor in enumerate(visitors)
        ]
        try:
            work()
        finally:
            stop.set()
        return [seconds for typist in typing for seconds in typist.result()]


def _crowd(server):
    whole = prose(LARGE_BYTES)
    texts = (whole[start : start + 2000] for start in range(0, 10**6, 2000))
    visitors = [_arrive(server) for _ in range(VISITORS)]
    heavy = _arrive(server)
    heavy.finish()
    heavy.open_section("Inefficiencies")
    heavy.finish_background_work()
    memory, job_seconds = [], []

    def analyse():
        for job in range(LARGE_JOBS):
            start = time.perf_counter()
            heavy.type(whole[job:])
            heavy.wait_for(is_split)
            heavy.finish_background_work()
            job_seconds.append(time.perf_counter() - start)
            memory.append(_resident_mb(server))
            heavy.press("clear-text")
            heavy.finish()

    _replies_during(lambda: time.sleep(2), visitors, texts)
    quiet = _replies_during(lambda: time.sleep(QUIET_SECONDS), visitors, texts)
    quiet_mb = _resident_mb(server)
    busy = _replies_during(analyse, visitors, texts)
    for visitor in [*visitors, heavy]:
        assert not visitor.errors, visitor.errors
        visitor.close()
    assert "Traceback" not in server.log(), server.log()
    level = memory[-1] <= 1.1 * max(memory[:-1])
    yield Ratio(
        f"{VISITORS} visitors typing beside a 10 MB analysis, 95th-percentile reply",
        _percentile_95(busy),
        "the same visitors alone",
        _percentile_95(quiet),
        target=1 / 2,
        peak_mb=max(memory),
        baseline_peak_mb=quiet_mb,
        note=f"{len(busy)} and {len(quiet)} replies, no errors; memory after each job "
        f"{', '.join(f'{mb:,.0f}' for mb in memory)} MB ({'level' if level else 'STILL RISING'})",
    )
    yield Timing(
        f"Analyze beside {VISITORS} visitors", "page", "10 MB", statistics.median(job_seconds)
    )


def _percentile_95(seconds):
    return statistics.quantiles(seconds, n=20)[-1]


def _resident_mb(server):
    process = psutil.Process(server.process.pid)
    family = [process, *process.children(recursive=True)]
    return sum(member.memory_info().rss for member in family) / 2**20


def _page(server):
    """Up to the server's reply, without the browser's painting."""
    for size, length in SIZES.items():
        sharer = _arrive(server)
        sharer.type(prose(length))
        sharer.wait_for(is_split)
        start = time.perf_counter()
        sharer.press("share")
        link = sharer.wait_for(is_link).code.code_text
        yield Timing("Share", "page", size, time.perf_counter() - start)
        sharer.close()
        if length < LARGE_BYTES:
            start = time.perf_counter()
            reader = _arrive(server, link.partition("?")[2])
            reader.wait_for(is_split)
            yield Timing("Open a link, to its split", "page", size, time.perf_counter() - start)
            assert not reader.errors, reader.errors
            reader.close()


def _library(folder):
    store, llama = Store(folder / "shares.sqlite3"), tokcore.load("llama3")
    for size, length in SIZES.items():
        snapshot = Snapshot("analyze", {"text": prose(length)}, {"llama3": llama})
        seconds, link = timed(lambda shared=snapshot: make_link(shared, "", store), repeats=1)
        yield Timing("Share", "library", size, seconds)
        seconds, opened = timed(lambda url=link.url: read_link(url, store))
        assert opened.state == snapshot.state
        yield Timing("Open a link", "library", size, seconds)
    for arguments in (["list"], ["backup", folder / "backup.sqlite3"]):
        done = run_process([*TOKCORE, "shares", *arguments], env={"TOKCORE_HOME": str(folder)})
        yield Timing(f"shares {arguments[0]}", "command", "11 MB", done.seconds, done.peak_mb)
    report = tokcore.compare_tokenizers("llama3", "llama4")
    for suffix in ("html", "md"):
        seconds, _ = timed(lambda name=f"report.{suffix}": report.save(folder / name))
        yield Timing(f"Save a report as .{suffix}", "library", "llama3 against llama4", seconds)
