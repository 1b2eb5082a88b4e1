"""Counting corpora: throughput beside the reference libraries, memory, and every interface."""

import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

import tokenizers

import tokcore
from benchmarks import harness
from benchmarks.harness import TOKCORE, Ratio, Timing, run_process, timed
from tokcore.documents import Texts
from tokcore.util.cores import usable_cores

MB = 10**6
THROUGHPUT_BYTES = 8 * MB
HUB = [
    ("byte-level BPE", "openai-community/gpt2", 2),
    ("WordPiece", "google-bert/bert-base-multilingual-cased", 2),
    ("Unigram", "FacebookAI/xlm-roberta-base", 0.9),
]


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from throughput(folder)
        yield from interfaces(folder)
        yield memory(folder)


def flores_sample(size):
    """The same share of each language, so that no script is favoured."""
    codes = harness.flores_codes()
    lines = size // (180 * len(codes))
    return [line for code in codes for line in harness.flores_lines(code)[:lines] if line.strip()]


def code_sample(size):
    files, total = [], 0
    # Typed markers are text to us and not to the reference, so files that hold one are left out.
    for text in harness.source_files():
        if total < size and not any(marker in text for marker in ("<s>", "</s>", "<unk>", "<pad>")):
            files.append(text)
            total += len(text)
    return files


def write_jsonl(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def references():
    """Each kind's name, tokenizer, target, reference call's name, and that call."""
    encoding = harness.openai_encoding("cl100k_base")

    def by_rank(texts):
        return sum(map(len, encoding.encode_ordinary_batch(texts, num_threads=usable_cores())))

    yield "rank file", "cl100k_base", 2, "encode_ordinary_batch", by_rank
    for kind, repository, target in HUB:
        folder = harness.hub_folder(repository)
        library = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))

        def by_library(texts, library=library):
            return sum(map(len, library.encode_batch_fast(texts, add_special_tokens=False)))

        yield kind, folder, target, "encode_batch_fast", by_library


def throughput(folder):
    """Ours reads the file and makes the whole report; the reference encodes texts in memory."""
    corpora = {"FLORES": flores_sample(THROUGHPUT_BYTES), "code": code_sample(THROUGHPUT_BYTES)}
    warm_up = [line for code in harness.flores_codes() for line in harness.flores_lines(code)[-90:]]
    for kind, source, target, call, reference in references():
        tokenizer = tokcore.load(source)
        # Neither side is timed while it sets up. The faster engines start after some text.
        tokcore.count_corpus(Texts(warm_up), tokenizer)
        reference(warm_up[::20])
        for name, texts in corpora.items():
            path = write_jsonl(folder / f"{name}.jsonl", ({"text": text} for text in texts))
            theirs, expected = timed(lambda: reference(texts))  # noqa: B023
            ours, report = timed(lambda: tokcore.count_corpus(path, tokenizer))  # noqa: B023
            assert report.counts[0].tokens == expected, (kind, name)
            rate = sum(len(text.encode()) for text in texts) / MB / ours
            yield Ratio(
                f"count {name}, {kind}", ours, call, theirs, target, note=f"{rate:.1f} MB/s"
            )


def chat_log(path, requests):
    lines = cycle(flores_sample(THROUGHPUT_BYTES))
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


def memory(folder):
    """Every line differs, and so do its words, as in a real corpus: nothing may grow with them."""
    lines, peaks, seconds = harness.flores_lines("eng_Latn"), [], []
    letters = str.maketrans("0123456789", "qzxjkvwyfg")
    for size in (100 * MB, 1000 * MB):
        path, export = folder / "large.txt", folder / "each.parquet"
        with path.open("w", encoding="utf-8") as file:
            for number, line in enumerate(islice(cycle(lines), size // 134)):
                file.write(f"{line} {str(number).translate(letters)}\n")
        done = run_process([*TOKCORE, "count", path, "-t", "cl100k_base", "--export", export])
        peaks.append(done.peak_mb)
        seconds.append(done.seconds)
    growth = peaks[1] / peaks[0]
    note = f"peak memory is {growth:.2f} times that at 100 MB (at most 1.5)"
    assert growth <= 1.5, note
    return Ratio(
        "count 1 GB",
        seconds[1],
        "ten times 100 MB",
        10 * seconds[0],
        None,
        peaks[1],
        peaks[0],
        note,
    )
