"""Compare against trimbed as whole processes, and Compare and Inspect through each interface."""

import json
import tempfile
from pathlib import Path

from benchmarks.browser import SETTLING_SECONDS, Server, Visitor, chromium, find_chromium
from benchmarks.harness import TOKCORE, Ratio, Timing, hub_folder, prose, run_process, timed
from benchmarks.peers import peer_python
from tokcore import compare_tokenizers, inspect_tokenizer, load
from tokcore.formats import read

TEXTS = ["Prices rose 4.5% in 2026.", "Die Straßenbahn fährt über die Brücke.", "the cat sat"]
XLMR, T5 = "FacebookAI/xlm-roberta-base", "google-t5/t5-small"
BERT = "google-bert/bert-base-cased"
PAIRS = {
    "XLM-R and T5": (XLMR, T5, 5),
    "GPT-2 and SmolLM2": ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct", 3),
    "mBERT and BERT": ("google-bert/bert-base-multilingual-cased", BERT, 3),
}
INSPECTED = {"T5": T5, "Llama 3": "llama3", "XLM-R": XLMR}
TEXT_SIZES = {"2 KB": 2_000, "100 KB": 100_000, "1 MB": 1_000_000}


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The peer's modules are compiled when it is installed, so ours are too, by a first run.
        env = {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
        run_process([*TOKCORE, "compare", hub_folder(BERT), hub_folder(T5), "--text=a"], env=env)
        yield from _against_trimbed(folder, env)
        yield from _library_and_command(folder, env)
    if find_chromium():
        yield from _pages()


def _against_trimbed(folder, env):
    trimbed = peer_python("trimbed").with_name("trimbed")
    texts = [f"--text={text}" for text in TEXTS]
    for name, (base, other, target) in PAIRS.items():
        arguments = [
            "compare",
            hub_folder(base),
            hub_folder(other),
            *texts,
        ]
        cold = env | {"TOKCORE_HOME": str(folder / "empty")}
        ours = run_process([*TOKCORE, *arguments, "-o", folder / "ours.json"], 3, env=cold)
        theirs = run_process([trimbed, *arguments, "-o", folder / "theirs.json"])
        _assert_same(*(json.loads((folder / f).read_bytes()) for f in ("ours.json", "theirs.json")))
        share = ours.peak_mb / theirs.peak_mb
        note = f"{share:.0%} of its memory" + ("; MISSES the limit of half" if share > 0.5 else "")
        peaks = ours.peak_mb, theirs.peak_mb
        yield Ratio(
            f"compare, {name}", ours.seconds, "trimbed", theirs.seconds, target, *peaks, note
        )


def _assert_same(ours, theirs):
    for section in ("vocabulary", "encoding"):
        assert ours[section] == theirs[section], section
    assert ours["profile"]["removed_by_decile"] == theirs["profile"]["removed_by_decile"]


def _fresh(source):
    """With nothing worked out yet."""
    return read(load(source).source)


def _library_and_command(folder, env):
    for size, length in TEXT_SIZES.items():
        lines, path = prose(length).splitlines(), folder / "texts.txt"
        path.write_text("\n".join(lines), "utf-8")
        label = f"Llama 3 and 4, {size}"
        seconds, _ = timed(
            lambda t=lines: compare_tokenizers(_fresh("llama3"), _fresh("llama4"), t), 1
        )
        yield Timing("compare", "library", label, seconds)
        done = run_process([*TOKCORE, "compare", "llama3", "llama4", "--text-file", path], env=env)
        yield Timing("compare", "command", label, done.seconds, done.peak_mb)
    for label, name in INSPECTED.items():
        source = hub_folder(name) if "/" in name else name
        seconds, _ = timed(lambda s=source: inspect_tokenizer(_fresh(s), TEXTS[0]), 1)
        yield Timing("inspect", "library", label, seconds)
        done = run_process([*TOKCORE, "inspect", source, "--text", TEXTS[0]], env=env)
        yield Timing("inspect", "command", label, done.seconds, done.peak_mb)


def _pages():
    # The browser starts first, so that the server has had no time to warm up.
    with chromium() as browser, Server() as server, tempfile.TemporaryDirectory() as scratch:
        app = Visitor(browser, server.url)

        def step(feature, size, act):
            seconds, _ = timed(act, 1)
            return Timing(feature, "page", size, seconds - SETTLING_SECONDS)

        def verdict():
            app.page.goto(f"{server.url}/compare")
            app.page.get_by_text("Rebuilt:").wait_for()

        answered, _ = timed(verdict, 1)
        drawn, _ = timed(app.idle, 1)
        yield Timing("compare", "page", "Llama 3 and 4, cold server, verdict", answered)
        whole = answered + drawn - SETTLING_SECONDS
        yield Timing("compare", "page", "Llama 3 and 4, cold server, whole page", whole)
        for size, length in TEXT_SIZES.items():
            path = Path(scratch, "text.txt")
            path.write_text(prose(length), "utf-8")
            app.click("Upload text")
            label = f"Llama 3 and 4, {size}"
            yield step("compare", label, lambda p=path: app.upload("Text file, up to 10 MB", p))
            app.page.keyboard.press("Escape")
        app.click("Prose")
        # The page opens on Llama 3. The others' rows include loading them.
        opened = step("inspect", "Llama 3", lambda: app.go("Inspect"))
        for label, source in INSPECTED.items():
            chosen = step("inspect", label, lambda s=source: app.choose("Tokenizer", s))
            assert "tokenizer of" in app.text()
            yield opened if label == opened.size else chosen
            yield step("search", label, lambda: app.type("Text or id", "token"))
            yield step("explain", label, lambda: app.type("Word or phrase", "antidisestablishment"))
            app.type("Text or id", "").type("Word or phrase", "")
