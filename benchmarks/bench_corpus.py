"""A first `count_corpus` on unseen text, and a log of chats through every interface."""

import json
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import tokenizers

import tokcore
from benchmarks import harness
from benchmarks.bench_count import contests
from benchmarks.harness import TOKCORE, Ratio, Timing, run_process, timed
from tokcore.documents import Texts
from tokcore.util.cores import usable_cores

MB = 10**6
SAMPLE_BYTES = 8 * MB


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from first_calls(folder)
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


def first_calls(folder):
    """Each side loads its tokenizer and then sees its first text. Ours also reads and reports."""
    texts = flores_sample(SAMPLE_BYTES)
    corpus = write_jsonl(folder / "flores.jsonl", ({"text": text} for text in texts))
    # Imports are timed by the rows for whole commands.
    tokcore.count_corpus(Texts(["hello"]), "llama3")
    for name, path, _, _ in contests():

        def by_reference(name=name, path=path):
            if path.suffix == ".tiktoken":
                encoding = harness.openai_encoding(name)
                return encoding.encode_ordinary_batch(texts, num_threads=usable_cores())
            library = tokenizers.Tokenizer.from_file(str(path))
            return library.encode_batch_fast(texts, add_special_tokens=False)

        theirs, expected = timed(lambda: sum(map(len, by_reference())), 1)
        ours, report = timed(partial(tokcore.count_corpus, corpus, path), 1)
        assert report.counts[0].tokens == expected, name
        call = "encode_ordinary_batch" if path.suffix == ".tiktoken" else "encode_batch_fast"
        yield Ratio(f"a first count_corpus of 8 MB, with loading, {name}", ours, call, theirs)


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
