"""An agent's log, whose requests repeat their history, against rendering and encoding each one."""

import json
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.browser import Server, Visitor, chromium
from benchmarks.harness import MODEL_COPIES, TOKCORE, Ratio, Timing, flores_lines, run_process

REQUESTS, STEPS = 3000, 20
# Both load their tokenizer before the clock starts. The peer gets its imports for free too.
OURS = """
import sys, time, tokcore
tokenizer = tokcore.load(sys.argv[1])
tokenizer.encode("")
start = time.perf_counter()
print(tokcore.count_corpus(sys.argv[2], tokenizer).counts[0].tokens, time.perf_counter() - start)
"""
PEER = """
import itertools, json, sys, time, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
start, total, records = time.perf_counter(), 0, map(json.loads, open(sys.argv[2], "rb"))
while batch := list(itertools.islice(records, 250)):
    texts = [
        tokenizer.apply_chat_template(each["messages"], tools=each["tools"], tokenize=False)
        for each in batch
    ]
    encoded = tokenizer.backend_tokenizer.encode_batch_fast(texts, add_special_tokens=False)
    total += sum(map(len, encoded))
print(total, time.perf_counter() - start)
"""


def agent_log(path, requests):
    """Sessions of 20 steps, five at a time. Each step adds a tool call and its result."""
    chance, lines = random.Random(1), flores_lines("eng_Latn")
    system = {"role": "system", "content": " ".join(lines[:30])}
    tools = [_tool(f"tool_{n}", lines[30 + n]) for n in range(8)]
    sessions, start = [[] for _ in range(5)], datetime(2026, 3, 1, tzinfo=UTC)
    with path.open("w", encoding="utf-8") as file:
        for number in range(requests):
            history = sessions[number % len(sessions)]
            if not history or len(history) > 2 * STEPS:
                history[:] = [system, {"role": "user", "content": f"{number}: {lines[99]}"}]
            else:
                query = json.dumps({"query": chance.choice(lines)})
                function = {"name": f"tool_{chance.randrange(8)}", "arguments": query}
                call = {"id": f"c{number}", "type": "function", "function": function}
                result = " ".join(chance.sample(lines, 11))
                history.append({"role": "assistant", "content": "", "tool_calls": [call]})
                history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            sent = (start + timedelta(seconds=10 * number)).isoformat()
            record = {"timestamp": sent, "model": "qwen3-32b", "messages": history, "tools": tools}
            file.write(json.dumps(record) + "\n")
    return f"{requests:,} requests, {path.stat().st_size / 1e6:.0f} MB"


def _tool(name, description):
    parameters = {"type": "object", "properties": {"query": {"type": "string"}}}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def run():
    qwen = MODEL_COPIES / "qwen3"
    env = {"TOKCORE_TOKENIZERS": str(MODEL_COPIES)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.jsonl")
        size = agent_log(path, REQUESTS)
        ours = run_process([sys.executable, "-c", OURS, "qwen3", path], env=env)
        peer = run_process([sys.executable, "-c", PEER, qwen, path])
        (total, seconds), (their_total, theirs) = ours.stdout.split(), peer.stdout.split()
        assert total == their_total, (total, their_total)
        yield Ratio(
            f"Agent log with Qwen 3: {size}",
            float(seconds),
            "apply_chat_template, then a batch encode",
            float(theirs),
            3,
            ours.peak_mb,
            peer.peak_mb,
            "with the bill, parts and caching",
        )
        for requests in (30, REQUESTS, 10 * REQUESTS):
            size = agent_log(path, requests)
            done = run_process([*TOKCORE, "count", path, "-t", "qwen3"], env=env)
            yield Timing("Count an agent log", "command", size, done.seconds, done.peak_mb)
        with Server() as server, chromium() as browser:
            visitor = Visitor(browser, server.url).open("/corpus")
            for requests in (30, REQUESTS):
                size = agent_log(path, requests)
                visitor.open("/corpus")
                start = time.perf_counter()
                visitor.upload("Data set or request log", path)
                yield Timing("Count an agent log", "page", size, time.perf_counter() - start)
