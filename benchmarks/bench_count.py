"""The whole `tokcore count` command beside a bare script, on 90 MB of JSON Lines."""

import json
import re
import sys
import tempfile
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import MODEL_COPIES, SHARED_DATA, TOKCORE, Ratio, run_in_turns

CORPUS_BYTES = 90 * 10**6
PEER = Path(__file__).with_name("count_peer.py")
# The peers read a typed special token as that token, and tokcore as text.
MARKER = re.compile(
    r"<[|｜]|</?s>|<(unk|pad|mask|bos|eos|image_soft_token)>|<(start|end)_of_"
    r"|\[(UNK|CLS|SEP|PAD|MASK)\]"
)
SCRIPTS = {
    "gigatoken": "a gigatoken script",
    "tokenizers": "an encode_batch_fast script",
    "splintr": "a splintr script",
}


def contests():
    """Each tokenizer's name, file, number of runs, and the goal against each of its peers."""
    for name, folder in [
        ("Qwen 3", "qwen3"),
        ("Gemma 3", "gemma3"),
        ("DeepSeek V3", "deepseek_v3"),
    ]:
        yield name, MODEL_COPIES / folder / "tokenizer.json", 5, {"gigatoken": 0.67}
    yield "o200k_base", SHARED_DATA / "tiktoken" / "o200k_base.tiktoken", 5, {"gigatoken": None}
    for name, repository in [
        ("XLM-R", "FacebookAI/xlm-roberta-base"),
        ("multilingual BERT", "google-bert/bert-base-multilingual-cased"),
    ]:
        path = harness.hub_folder(repository) / "tokenizer.json"
        yield name, path, 3, {"tokenizers": 4, "splintr": None}


def write_corpus(path):
    """FLORES in 204 languages, a sentence a record, and then source code, a file a record."""
    sentences = (line for code in harness.flores_codes() for line in harness.flores_lines(code))
    more_code = sorted(Path(find_spec("transformers").origin).parent.rglob("*.py"))
    texts = chain(sentences, harness.source_files(), (p.read_text("utf-8") for p in more_code))
    with path.open("wb") as file:
        for text in texts:
            if file.tell() >= CORPUS_BYTES:
                break
            if text.strip() and not MARKER.search(text):
                file.write(json.dumps({"text": text}, ensure_ascii=False).encode() + b"\n")
    return path


def run():
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_corpus(Path(folder, "corpus.jsonl"))
        size = f"{corpus.stat().st_size / 1e6:.0f} MB"
        for name, path, runs, goals in contests():
            command = [*TOKCORE, "count", corpus, "-t", path, "--json"]
            scripts = [[sys.executable, PEER, peer, path, corpus] for peer in goals]
            ours, *others = run_in_turns([command, *scripts], runs)
            tokens = json.loads(ours.stdout)["counts"][0]["tokens"]
            for (peer, goal), theirs in zip(goals.items(), others, strict=True):
                # splintr alone differs from the reference on a few characters.
                missed = abs(tokens - int(theirs.stdout))
                assert not missed or (peer == "splintr" and missed < tokens / 1000), name
                times = ours.seconds, SCRIPTS[peer], theirs.seconds
                note = f"the peer's total is off by {missed:,}" if missed else ""
                yield Ratio(
                    f"count {size}, {name}", *times, goal, ours.peak_mb, theirs.peak_mb, note
                )
