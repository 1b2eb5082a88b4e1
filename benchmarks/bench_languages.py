"""204 languages beside the reference libraries' batch encoding; the Languages and Learn pages."""

import tempfile
from functools import partial
from pathlib import Path

import tokcore
from benchmarks import harness
from benchmarks.bench_corpus import references
from benchmarks.harness import TOKCORE, Ratio, Timing, run_process, timed
from tokcore.tokenizer.saving import zip_files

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


def all_languages():
    """Ours reads the files, measures loss and makes the report; the reference only encodes."""
    texts = [harness.flores_lines(code) for code in harness.flores_codes()]
    for kind, source, _, call, count in references():
        tokenizer = tokcore.load(source)
        tokcore.measure_languages(tokenizer, languages=["de"])
        theirs, expected = timed(partial(list, map(count, texts)), 1)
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
