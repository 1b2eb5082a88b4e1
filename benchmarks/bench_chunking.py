"""`chunk` against the faster of semchunk and semantic-text-splitter: loading and a first call."""

import sys
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import TOKCORE, Ratio, Timing, hub_folder, run_process
from benchmarks.peers import peer_python

SIZE = 256
PEER_SCRIPT = Path(__file__).with_name("chunk_peer.py")
OURS = """
import sys, time, pathlib, tokcore, tokcore.chunking.chunks
text = pathlib.Path(sys.argv[2]).read_bytes().decode()
start = time.perf_counter()
chunks = tokcore.chunk(text, sys.argv[1], int(sys.argv[3]))
print(time.perf_counter() - start, len(chunks))
"""


def first_call(*command):
    seconds, chunks = run_process([*command, SIZE]).stdout.split()
    return float(seconds), int(chunks)


def run():
    models = {
        "Qwen 3": Path(sys.prefix, "model-copies", "qwen3"),
        "MiniLM": hub_folder("sentence-transformers/all-MiniLM-L6-v2"),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        for kind, text in (
            ("1 MB of prose", harness.prose(10**6)),
            ("1 MB of code", harness.source_code(10**6)),
            ("5 MB of prose", harness.prose(5 * 10**6)),
        ):
            path.write_bytes(text.encode())
            for name, model in models.items():
                spec = model / "tokenizer.json"
                seconds, chunks = first_call(sys.executable, "-c", OURS, spec, path)
                (theirs, their_chunks), peer = min(
                    (first_call(peer_python("chunkers"), PEER_SCRIPT, peer, spec, path), peer)
                    for peer in ("semchunk", "semantic-text-splitter")
                )
                note = f"{chunks:,} chunks against {their_chunks:,}"
                yield Ratio(f"Chunk {kind}: {name}", seconds, peer, theirs, 2, note=note)
        for label, size in (("2 KB", 2_000), ("1 MB", 10**6), ("10 MB", 10**7)):
            path.write_bytes(harness.prose(size).encode())
            for command in ("chunk", "truncate"):
                done = run_process([*TOKCORE, command, path, "-t", "llama3", "--size", SIZE])
                yield Timing(command.title(), "command", label, done.seconds, done.peak_mb)
