"""`split` against each format's own call for ids with offsets, and loading and chats by size."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import sentencepiece
import tokenizers
from llama_models.llama3.tokenizer import Tokenizer as MetaTokenizer

import tokcore
from benchmarks import harness
from benchmarks.harness import TOKCORE, Ratio, Timing, hub_folder, run_process, timed

SIZES = {"2 KB": 2_000, "1 MB": 1_000_000, "10 MB": 10_000_000}
HUB = [
    ("GPT-2", "openai-community/gpt2", 2),
    ("SmolLM2", "HuggingFaceTB/SmolLM2-135M-Instruct", 2),
    ("BERT", "google-bert/bert-base-uncased", 1),
    ("XLM-R", "FacebookAI/xlm-roberta-base", 1),
]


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
    yield "Llama 3", "llama3", "tiktoken", with_tiktoken(MetaTokenizer.get_instance().model), 2
    for name in ("cl100k_base", "o200k_base"):
        yield name, name, "tiktoken", with_tiktoken(harness.openai_encoding(name)), 2
    for name, repository, target in HUB:
        path = hub_folder(repository) / "tokenizer.json"
        yield name, path, "tokenizers", with_tokenizers(path), target
    path = hub_folder("google-t5/t5-small") / "spiece.model"
    yield "T5's .model", path, "sentencepiece", with_sentencepiece(path), 1


def ratios():
    text = harness.prose(500_000) + harness.source_code(500_000)
    for name, source, library, reference, target in contests():
        tokenizer = tokcore.load(source)
        seconds, split = timed(lambda t=tokenizer: t.split(text), 5)
        theirs, (ids, _) = timed(lambda r=reference: r(text), 5)
        assert np.array_equal(split.ids, ids), name
        yield Ratio(f"Split 1 MB: {name}", seconds, library, theirs, target)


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
    with tempfile.TemporaryDirectory() as folder:
        yield from timings(folder)
