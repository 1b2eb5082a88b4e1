"""Editing, against TokenizerChanger, and through the library, the command and the page."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import tokcore
from benchmarks.browser import SETTLING_SECONDS, Server, Visitor, chromium
from benchmarks.harness import TOKCORE, Ratio, Timing, hub_folder, prose, run_process, timed
from benchmarks.peers import peer_python

GPT2, BERT = "openai-community/gpt2", "google-bert/bert-base-uncased"
XLMR, SMOL = "FacebookAI/xlm-roberta-base", "HuggingFaceTB/SmolLM2-135M-Instruct"
SIZES = {"10 KB": 10_000, "300 KB": 300_000, "3 MB": 3_000_000}
ADDED_WORDS, DELETED_TOKENS = (5, 50, 500), (50, 2_000, 20_000)

# Both sides start from a loaded `transformers` object and end with one that has encoded a text.
_SIDE = """
import json, sys, time
from transformers import AutoTokenizer
side, job, folder, other = sys.argv[1:]
source, vocab = AutoTokenizer.from_pretrained(folder), json.load(open(other))["model"]["vocab"]
if side == "peer":
    from TokenizerChanger import TokenizerChanger as Editor
else:
    from tokcore import Editor
start = time.perf_counter()
editor = Editor(source)
if job == "overlap":
    editor.delete_overlaps(vocab)
elif side == "peer":
    editor.delete_k_tail_tokens(1000, exclude=["<|endoftext|>"])
else:
    editor.delete_k_least_frequent_tokens(1000)
result = editor.updated_tokenizer()
result.encode("The result is usable.")
seconds = time.perf_counter() - start
print(json.dumps([seconds, sorted(source.get_vocab().keys() - result.get_vocab().keys())]))
"""


def run():
    yield from against_the_peer()
    yield from large_vocabularies()
    yield from long_word_lists()
    with tempfile.TemporaryDirectory() as folder:
        files = {size: Path(folder, f"{length}.txt") for size, length in SIZES.items()}
        for size, path in files.items():
            path.write_text(prose(SIZES[size]), encoding="utf-8")
        yield from on_a_corpus(files, Path(folder))
        yield from curves(files)
        yield from on_the_page(files)


def against_the_peer():
    def side(python, name, job, other):
        files = hub_folder(GPT2), hub_folder(other) / "tokenizer.json"
        done = run_process([python, "-c", _SIDE, name, job, *files])
        seconds, removed = json.loads(done.stdout)
        return seconds, set(removed), done.peak_mb

    # The peer's time grows with the overlap: most of GPT-2 with SmolLM2, a tenth with BERT.
    for job, title, other, target in (
        ("tail", "1,000 tokens", BERT, 5),
        ("overlap", "the overlap with SmolLM2", SMOL, 20),
        ("overlap", "the overlap with BERT", BERT, None),
    ):
        theirs, they_removed, their_peak = side(peer_python("TokenizerChanger"), "peer", job, other)
        ours, we_removed, our_peak = side(sys.executable, "ours", job, other)
        # The peer also deletes single bytes, and leaves stranded tokens behind.
        assert {token for token in they_removed if len(token) > 1} <= we_removed
        assert job == "overlap" or they_removed == we_removed
        name = f"Delete {title} from GPT-2"
        yield Ratio(name, ours, "TokenizerChanger", theirs, target, our_peak, their_peak)


def large_vocabularies():
    steps = {
        "Delete 1,000 tokens": lambda editor: editor.delete_k_least_frequent_tokens(1000),
        "Delete the overlap with BERT": lambda editor: editor.delete_overlaps(BERT),
    }
    for name, source in (("Llama 3", "llama3"), ("XLM-R", XLMR)):
        for feature, step in steps.items():
            yield Timing(feature, "library", name, _library(tokcore.load(source), step))


def long_word_lists():
    import wordfreq

    rare = [word for word in wordfreq.top_n_list("en", 150_000)[100_000:] if word.isascii()]
    words = [word for word in rare if word.isalpha()]
    for name, source in (("Llama 3", "llama3"), ("GPT-2", GPT2), ("BERT", BERT)):
        for count in (2_000, 20_000):
            add = partial(tokcore.Editor(source).add_tokens, words[:count], as_words=True)
            yield Timing(f"Add to {name}", "library", f"{count:,} words", timed(add, repeats=1)[0])


def curves(files):
    feature = "Extend's curve for Llama 3"
    for size, path in files.items():
        curve = partial(tokcore.Editor("llama3").extend_curve, path)
        yield Timing(feature, "library", size, timed(curve, repeats=1)[0])
        done = run_process(
            [*TOKCORE, "edit", "-t", "llama3", "--corpus", path, "--curve", "extend"]
        )
        yield Timing(feature, "command", size, done.seconds, done.peak_mb)


def _library(source, step):
    def work():
        editor = tokcore.Editor(source)
        step(editor)
        return editor.updated_tokenizer().encode("The result is usable.")

    return timed(work, repeats=1)[0]


def on_a_corpus(files, folder):
    jobs = {
        "Trim XLM-R": (XLMR, ["--trim"], lambda path: lambda e: e.trim_to_corpus(path)),
        "Extend Llama 3": (
            "llama3",
            ["--extend", 500],
            lambda path: lambda e: e.extend_from_corpus(path, 500),
        ),
    }
    for feature, (source, options, step) in jobs.items():
        loaded = tokcore.load(source)
        for size, path in files.items():
            yield Timing(feature, "library", size, _library(loaded, step(path)))
            saved = folder / f"{feature} {size}"
            done = run_process(
                [*TOKCORE, "edit", "-t", source, "--corpus", path, *options, "-o", saved]
            )
            yield Timing(feature, "command", size, done.seconds, done.peak_mb)


def on_the_page(files):
    with Server() as server, chromium() as browser:
        app = Visitor(browser, server.url)

        def step(feature, size, expected, act, *arguments):
            seconds, _ = timed(lambda: act(*arguments), repeats=1)
            assert expected in app.text()
            return Timing(feature, "page", size, seconds - SETTLING_SECONDS)

        yield step("Edit, first example", "Llama 3", "This step adds", app.open, "/edit")
        words = sorted(
            {word for word in prose(400_000).split() if word.isalpha() and word.isascii()}
        )
        for count in ADDED_WORDS:
            typed = "\n".join(words[:: len(words) // count][:count])
            label = "Words, one per line"
            yield step("Add to Llama 3", f"{count:,} words", "This step", app.type, label, typed)
        app.click("Delete").choose("What to delete", "The rarest tokens")
        for count in DELETED_TOKENS:
            size, expected = f"{count:,} tokens", f"removes {count:,} tokens"
            yield step("Delete from Llama 3", size, expected, app.type, "How many", str(count))
        for action in ("Trim to a corpus", "Extend from a corpus"):
            app.click(action)
            feature = f"{action.split()[0]} Llama 3, with its curve"
            for size, path in files.items():
                yield step(feature, size, "Pick a point", app.upload, "Corpus files", path)
                app.page.get_by_role("button", name=path.name).click()
                app.idle()
