"""204 languages beside the reference libraries' batch encoding; the Languages and Learn pages."""

import tempfile
from functools import partial
from pathlib import Path

import tokenizers

import tokcore
from benchmarks import harness
from benchmarks.harness import TOKCORE, Ratio, Timing, run_process, timed
from tokcore.tokenizer.saving import zip_files
from tokcore.util.cores import usable_cores

FLORES = harness.SHARED_DATA / "flores200-dev"
LINEUP = ["cl100k_base", "o200k_base", "bert", "llama3"]


def run():
    yield from all_languages()
    with tempfile.TemporaryDirectory() as folder:
        codes = [code for code in harness.flores_codes() if code != "eng_Latn"]
        archives = {
            f"{count} languages": archive(Path(folder), ["eng_Latn", *codes[::4][: count - 1]])
            for count in (4, 40)
        }
        yield from library_and_command({"the passage": None} | archives)
        yield from pages(archives)


def references():
    """Each tokenizer, its source, and the name and function of its library's batch call."""
    encoding = harness.openai_encoding("o200k_base")
    by_rank = partial(encoding.encode_ordinary_batch, num_threads=usable_cores())
    yield "o200k_base", "o200k_base", "encode_ordinary_batch", by_rank
    for name, folder in [
        ("Qwen 3", harness.MODEL_COPIES / "qwen3"),
        ("multilingual BERT", harness.hub_folder("google-bert/bert-base-multilingual-cased")),
        ("XLM-R", harness.hub_folder("FacebookAI/xlm-roberta-base")),
    ]:
        library = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        encode = partial(library.encode_batch_fast, add_special_tokens=False)
        yield name, folder, "encode_batch_fast", encode


def all_languages():
    """Ours reads the files, measures loss and makes the report; the reference only encodes."""
    texts = [harness.flores_lines(code) for code in harness.flores_codes()]
    for kind, source, call, encode in references():
        tokenizer = tokcore.load(source)
        tokcore.measure_languages(tokenizer, languages=["de"])
        theirs, expected = timed(partial(list, (sum(map(len, encode(t))) for t in texts)), 1)
        ours, report = timed(partial(tokcore.measure_languages, tokenizer, FLORES), 1)
        assert [row.tokens for row in report.rows] == expected, kind
        yield Ratio(f"{len(texts)} languages, {kind}", ours, call, theirs, target=1)


def archive(folder, codes):
    path = folder / f"{len(codes)}.zip"
    files = (FLORES / f"{code}.dev" for code in codes)
    path.write_bytes(zip_files({file.name: file.read_bytes() for file in files}))
    return path


def library_and_command(corpora):
    tokcore.measure_languages(LINEUP, languages=["de"])
    for size, path in corpora.items():
        seconds, _ = timed(partial(tokcore.measure_languages, LINEUP, path), 1)
        yield Timing("languages", "library", size, seconds)
        done = run_process([*TOKCORE, "languages", *([path] if path else [])])
        yield Timing("languages", "command", size, done.seconds, done.peak_mb)


def pages(archives):
    from benchmarks.browser import Server, Visitor, chromium

    with Server() as server, chromium() as browser:
        app = Visitor(browser, server.url).open("/languages")
        yield Timing(
            "languages", "page", "the passage", timed(partial(app.open, "/languages"), 1)[0]
        )
        for size, path in archives.items():
            app.open("/languages").click("My own")
            seconds, _ = timed(partial(app.upload, "Parallel text files", path), 1)
            assert f"997 sentences in {size}" in app.text()
            yield Timing("languages", "page", size, seconds)
        app.open("/learn").click("Byte-pair encoding")
        for size in (200, 2000, 20_000):
            seconds, _ = timed(partial(app.type, "Your text", harness.prose(size)), 1)
            yield Timing("learn: BPE steps", "page", f"{size:,} bytes", seconds)
