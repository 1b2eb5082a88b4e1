"""What visitors leave behind on a server: six waves of twelve, each with one tokenizer upload."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.browser import Server
from benchmarks.harness import Timing
from benchmarks.socket_visitor import SocketVisitor
from tokcore import load
from tokcore.ui.shell.tabs import RECONNECT_SECONDS

WAVES, VISITORS = 6, 12
MAX_GROWTH = 1.3
QUIET_SECONDS = 6


def visit(url, tokenizer_json):
    visitor = SocketVisitor(url)
    visitor.open()
    visitor.finish()
    visitor.upload("AnalyzeState.tokenizers.upload-0", "mine.json", tokenizer_json)
    visitor.wait_for(lambda element: element.text_input.label.startswith("Name of mine"))
    visitor.finish()
    assert not visitor.errors, visitor.errors
    return visitor


def megabytes(process):
    return sum(each.memory_info().rss for each in [process, *process.children()]) / 2**20


def settle(process):
    """Until the last tab has expired, and the server has finished freeing it."""
    time.sleep(RECONNECT_SECONDS + QUIET_SECONDS)
    while process.cpu_percent(QUIET_SECONDS) > 1:
        pass


def run():
    with tempfile.TemporaryDirectory() as folder:
        load("llama3").save(Path(folder, "saved"))
        tokenizer_json = Path(folder, "saved", "tokenizer.json").read_bytes()
    left_behind = []
    with Server() as server, ThreadPoolExecutor(os.cpu_count()) as threads:
        process = psutil.Process(server.process.pid)
        for wave in range(WAVES):
            # Trailing spaces give each file its own digest, so that no two share a load.
            files = (tokenizer_json + b" " * (wave * VISITORS + n) for n in range(VISITORS))
            started = time.perf_counter()
            visitors = list(threads.map(lambda file: visit(server.url, file), files))
            seconds, present = time.perf_counter() - started, megabytes(process)
            for visitor in visitors:
                visitor.close()
            settle(process)
            left_behind.append(megabytes(process))
            size = f"wave {wave + 1} ({left_behind[-1]:,.0f} MB after it left)"
            yield Timing(f"{VISITORS} visitors upload Llama 3", "page", size, seconds, present)
            assert not process.children(), "A worker process outlived its visitor."
    assert left_behind[-1] <= MAX_GROWTH * left_behind[0], left_behind
