"""The whole `tokcore count` command beside a bare script, on 90 MB of JSON Lines."""

import json
import re
import sys
import tempfile
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import MODEL_COPIES, SHARED_DATA, TOKCORE, Ratio, run_process

CORPUS_BYTES = 90 * 10**6
PEER = Path(__file__).with_name("count_peer.py")
# The peers read a typed special token as that token, and tokcore as text.
MARKER = re.compile(
    r"<[|｜]|</?s>|<(unk|pad|mask|bos|eos|image_soft_token)>|<(start|end)_of_"
    r"|\[(UNK|CLS|SEP|PAD|MASK)\]"
)


def contests():
    """Each row's name, tokenizer file, peer, goal and number of runs."""
    for name, folder in [
        ("Qwen 3", "qwen3"),
        ("Gemma 3", "gemma3"),
        ("DeepSeek V3", "deepseek_v3"),
    ]:
        yield name, MODEL_COPIES / folder / "tokenizer.json", "gigatoken", 0.67, 3
    yield "o200k_base", SHARED_DATA / "tiktoken" / "o200k_base.tiktoken", "gigatoken", None, 1
    for name, repository in [
        ("XLM-R", "FacebookAI/xlm-roberta-base"),
        ("multilingual BERT", "google-bert/bert-base-multilingual-cased"),
    ]:
        yield name, harness.hub_folder(repository) / "tokenizer.json", "tokenizers", 4, 1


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
        for name, path, peer, goal, runs in contests():
            theirs = run_process([sys.executable, PEER, peer, path, corpus], runs)
            ours = run_process([*TOKCORE, "count", corpus, "-t", path, "--json"], runs)
            assert json.loads(ours.stdout)["counts"][0]["tokens"] == int(theirs.stdout), name
            yield Ratio(
                f"count {corpus.stat().st_size / 1e6:.0f} MB, {name}",
                ours.seconds,
                "a gigatoken script" if peer == "gigatoken" else "an encode_batch_fast script",
                theirs.seconds,
                goal,
                ours.peak_mb,
                theirs.peak_mb,
            )
