"""The error of each provider's estimate, against the input tokens billed for recorded requests.

Run `python -m benchmarks.request_estimates` on Python 3.12 or later, with Gemma 3 at hand.
"""

import json
import re
from dataclasses import replace
from functools import cache

import numpy as np

import tokcore
from benchmarks.harness import SHARED_DATA
from benchmarks.run import table
from tokcore.catalog.families import family_of_model
from tokcore.chat.readers.records import read_record

# The files, a pattern for their models, and the tokenizer if it is not each model's own.
GROUPS = {
    "GPT-4o and 4.1, Chat Completions": (["openai-chat"], r"gpt-4", "o200k_base"),
    "GPT-4o and 4.1, Responses": (["openai-responses"], r"gpt-4", "o200k_base"),
    "GPT-5 and o-series": (["openai-chat", "openai-responses"], r"gpt-5|o\d", "o200k_base"),
    "Claude": (["anthropic"], "claude", None),
    "Gemini": (["gemini"], "gemini", "gemma3"),
}
_INPUT_KEYS = ("prompt_tokens", "input_tokens", "promptTokenCount")
_INPUT_KEYS += ("cache_read_input_tokens", "cache_creation_input_tokens")


def errors(files, pattern, load):
    """For the requests without images whose count is complete. `load` takes a model's name."""
    for name in files:
        for line in (SHARED_DATA / "api-exchanges" / f"{name}.jsonl").read_bytes().splitlines():
            exchange = json.loads(line)
            logged = read_record(exchange)
            billed = sum((logged.usage or {}).get(key) or 0 for key in _INPUT_KEYS)
            if not billed or not re.match(pattern, logged.model or ""):
                continue
            request = replace(read_record(exchange | {"response": None}), model=logged.model)
            report = tokcore.count_chat(request, load(logged.model))
            if report.complete and not any(message.images for message in request.messages):
                yield abs(report.tokens / billed - 1)


def main():
    rows, load = [], cache(tokcore.load_counter)
    for title, (files, pattern, name) in GROUPS.items():
        found = [
            *errors(files, pattern, lambda m, name=name: load(name or family_of_model(m).name))
        ]
        figures = np.percentile(found, [50, 90, 100])
        over = sum(error > 0.25 for error in found)
        rows.append([title, str(len(found)), *(f"{each:.1%}" for each in figures), str(over)])
    print(table(["Models", "Requests", "Median", "90th percentile", "Worst", "Over 25%"], rows))


if __name__ == "__main__":
    main()
