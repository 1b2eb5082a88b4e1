"""The Chat tab, from a paste to the split of what the model receives."""

import json
import time

import tokcore
from benchmarks.browser import PASTE, Server, Visitor, chromium
from benchmarks.harness import Timing, prose

MESSAGES = (2, 200, 2000)
CHARACTERS_A_MESSAGE = 300


def run():
    with Server() as server, chromium() as browser:
        visitor = Visitor(browser, server.url).open()
        start = time.perf_counter()
        visitor.page.get_by_text("Chat", exact=True).click()
        yield Timing("Chat, a server's first", "page", "the sample", _until(visitor, bool) - start)
        for count in MESSAGES:
            messages = _conversation(count)
            expected = f"{tokcore.count_chat(messages, 'llama3').tokens:,}"
            pasted = json.dumps(messages, ensure_ascii=False)
            area = visitor.idle().page.get_by_label("Chat as JSON", exact=True)
            start = time.perf_counter()
            area.evaluate(PASTE, pasted)
            seconds = _until(visitor, lambda counts, one=expected: one in counts) - start
            yield Timing("Chat, default line-up", "page", f"{count:,} messages", seconds)


def _conversation(count):
    text = prose(4 * count * CHARACTERS_A_MESSAGE)
    parts = (text[n * CHARACTERS_A_MESSAGE :][:CHARACTERS_A_MESSAGE] for n in range(count))
    return [
        {"role": "assistant" if n % 2 else "user", "content": part.strip()}
        for n, part in enumerate(parts)
    ]


def _until(visitor, wanted):
    """The time at which the cards show the wanted counts."""
    counts, deadline = visitor.page.locator(".st-key-tokens-chat .count"), time.monotonic() + 120
    while not wanted(counts.all_text_contents()):
        assert time.monotonic() < deadline, visitor.text()
        time.sleep(0.02)
    return time.perf_counter()
