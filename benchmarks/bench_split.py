"""`split` against each format's own call for ids with offsets, and loading and chats by size."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import sentencepiece
import tokenizers
from llama_models.llama3.tokenizer import Tokenizer as MetaTokenizer

import tokcore
from benchmarks import harness
from benchmarks.harness import MODEL_COPIES, TOKCORE, Ratio, Timing, hub_folder, run_process, timed

SIZES = {"2 KB": 2_000, "1 MB": 1_000_000, "10 MB": 10_000_000}
GOAL = 5
HUB = [
    ("GPT-2", "openai-community/gpt2"),
    ("SmolLM2", "HuggingFaceTB/SmolLM2-135M-Instruct"),
    ("BERT", "google-bert/bert-base-uncased"),
    ("XLM-R", "FacebookAI/xlm-roberta-base"),
    ("T5", "google-t5/t5-small"),
]
COPIES = {"Qwen 3": "qwen3", "Gemma 3": "gemma3", "DeepSeek V3": "deepseek_v3", "gpt-oss": "gptoss"}
LOAD_BY_LIBRARY = "import tokenizers; tokenizers.Tokenizer.from_file({!r}).encode('hello')"


def with_tiktoken(encoding):
    def reference(text):
        ids = encoding.encode_ordinary(text)
        return ids, encoding.decode_with_offsets(ids)[1]

    return reference


def with_tokenizers(path):
    library = tokenizers.Tokenizer.from_file(str(path))
    library.encode_special_tokens = True

    def reference(text):
        encoding = library.encode(text, add_special_tokens=False)
        return encoding.ids, encoding.offsets

    return reference


def with_sentencepiece(path):
    library = sentencepiece.SentencePieceProcessor(str(path))

    def reference(text):
        found = library.encode(text, return_type="offset_mapping")
        return found["ids"], found["offsets"]

    return reference


def contests():
    yield "Llama 3", "llama3", "tiktoken", with_tiktoken(MetaTokenizer.get_instance().model)
    for name in ("cl100k_base", "o200k_base"):
        yield name, name, "tiktoken", with_tiktoken(harness.openai_encoding(name))
    folders = {name: MODEL_COPIES / folder for name, folder in COPIES.items()}
    for name, folder in (folders | {name: hub_folder(each) for name, each in HUB}).items():
        path = folder / "tokenizer.json"
        yield name, path, "tokenizers", with_tokenizers(path)
    path = hub_folder("google-t5/t5-small") / "spiece.model"
    yield "T5's .model", path, "sentencepiece", with_sentencepiece(path)


def megabytes(count):
    """Texts that share no passage, each half prose and half code."""
    prose, code = (
        harness.prose(count * 500_000).encode(),
        harness.source_code(count * 500_000).encode(),
    )
    cuts = [slice(n * 500_000, (n + 1) * 500_000) for n in range(count)]
    return [(prose[cut] + code[cut]).decode(errors="ignore") for cut in cuts]


def ratios():
    """Each text is new to both sides. Our first call, which may set up an engine, is apart."""
    first, *texts = megabytes(6)
    for name, source, library, reference in contests():
        tokenizer = tokcore.load(source)
        set_up, _ = timed(partial(tokenizer.split, first), 1)
        times = []
        for text in texts:
            ours, split = timed(partial(tokenizer.split, text), 1)
            theirs, (ids, _) = timed(partial(reference, text), 1)
            assert np.array_equal(split.ids, ids), name
            times.append((ours, theirs))
        ours, theirs = np.median(times, axis=0).tolist()
        note = f"the first call: {set_up:.2f} s"
        yield Ratio(f"Split 1 MB: {name}", ours, library, theirs, GOAL, note=note)


def loading():
    for name in ("Gemma 3", "gpt-oss"):
        path = str(MODEL_COPIES / COPIES[name] / "tokenizer.json")
        programs = (
            f"import tokcore; tokcore.load({path!r}).split('hello')",
            LOAD_BY_LIBRARY.format(path),
        )
        ours, theirs = harness.run_in_turns([[sys.executable, "-c", each] for each in programs], 7)
        work = f"Load {name} and split a word"
        yield Ratio(
            work, ours.seconds, "tokenizers", theirs.seconds, None, ours.peak_mb, theirs.peak_mb
        )


def timings(folder):
    llama = tokcore.load("llama3")
    for label, size in SIZES.items():
        text = harness.prose(size)
        path = Path(folder, "text.txt")
        path.write_bytes(text.encode())
        yield Timing("Split, Llama 3", "library", label, timed(lambda t=text: llama.split(t))[0])
        done = run_process([*TOKCORE, "split", path, "-t", "llama3", "--json"])
        assert json.loads(done.stdout)["splits"][0]["ids"] == llama.encode(text)
        yield Timing("Split, Llama 3", "command", label, done.seconds, done.peak_mb)
    for count in (2, 200, 2000):
        messages = [{"role": "user", "content": harness.prose(500)}] * count
        seconds, _ = timed(lambda m=messages: tokcore.count_chat(m, llama))
        yield Timing("Chat, Llama 3", "library", f"{count:,} messages", seconds)
    for count in (20_000, 200_000, 2_000_000):
        path = Path(folder, "vocab.txt")
        path.write_text("[UNK]\n" + "".join(f"w{number:x}\n" for number in range(count - 1)))
        program = f"import tokcore; tokcore.load({str(path)!r}).split('w1')"
        done = run_process([sys.executable, "-c", program])
        yield Timing(
            "Load and first split", "library", f"{count:,} tokens", done.seconds, done.peak_mb
        )


def run():
    yield from ratios()
    yield from loading()
    with tempfile.TemporaryDirectory() as folder:
        yield from timings(folder)
