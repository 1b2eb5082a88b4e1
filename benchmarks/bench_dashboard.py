"""The Analyze page against a bare Streamlit page: keystroke to paint, and cold start."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.browser import PASTE, Server, Visitor, chromium
from benchmarks.harness import MODEL_COPIES, Ratio, Timing, openai_encoding, prose, timed

ECHO_PAGE = Path(__file__).with_name("echo_page.py")
COLD_STARTS = 3
WARM_UP_QUIET_SECONDS = 3
# Seconds between a paint and the next key: in a burst, and after a rest.
GAPS = (0.15, 0.15, 0.7)

# From the key going down to the frame after the answer has changed.
_TIME_NEXT_KEY = """() => {
  const view = [...document.querySelectorAll('.st-key-tokens-split *')]
    .find((element) => element.shadowRoot)?.shadowRoot.tokenView;
  const answer = () => view ? view.panes[0].split.source.text.length
    : document.querySelector('[data-testid=stText]').textContent.length;
  const before = answer();
  window.painted = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
    const done = () => resolve(performance.now() - timeStamp);
    const waiting = () => answer() === before && performance.now() - timeStamp < 60000;
    const look = () => waiting() ? requestAnimationFrame(look) : setTimeout(done);
    look();
  }, { once: true }));
}"""


def run():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        env = {"TOKCORE_HOME": folder}
        supplied = f"{os.environ.get('TOKCORE_TOKENIZERS', '')}{os.pathsep}{MODEL_COPIES}"
        today = env | {"TOKCORE_LINEUP": None, "TOKCORE_TOKENIZERS": supplied}
        with Server(today) as ours, Server(script=ECHO_PAGE) as bare:
            yield from _typing(browser, ours, bare)
        with Server(env) as ours:
            yield from _uploads(browser, ours, Path(folder))
        yield from _cold_start(browser, env)


def _typing(browser, ours, bare):
    references = _reference_encoders()
    while psutil.Process(ours.process.pid).cpu_percent(WARM_UP_QUIET_SECONDS) > 5:
        pass
    for name, size, keys in ("2 KB", 2_000, 60), ("1 MB", 1_000_000, 3):
        text = prose(size)
        baseline, _ = _keystroke(browser, bare, text, keys)
        seconds, counts = _keystroke(browser, ours, text, keys)
        typed = text + "7" * keys
        encoding, expected = timed(
            lambda typed=typed: {title: len(encode(typed)) for title, encode in references.items()},
            repeats=1,
        )
        assert counts == expected, (counts, expected)
        if size < 10_000:
            note = "four of today's tokenizers; both pages wait 60 ms for a pause in the typing"
            yield Ratio(
                f"keystroke to paint, {name}", seconds, "bare page", baseline, 1 / 1.4, note=note
            )
        else:
            yield Ratio(
                f"keystroke to paint, {name}",
                seconds,
                "2 × bare page + reference encoding",
                2 * baseline + encoding,
                target=1,
                peak_mb=_resident_mb(ours),
                note=f"bare page {baseline:.2f} s, encoding {encoding:.2f} s",
            )


def _keystroke(browser, server, text, keys):
    visitor = Visitor(browser, server.url).open()
    visitor.page.locator("textarea").first.evaluate(PASTE, text)
    visitor.page.wait_for_timeout(400)
    visitor.idle()
    seconds = []
    for key in range(keys):
        visitor.page.evaluate(_TIME_NEXT_KEY)
        visitor.page.keyboard.press("7")
        seconds.append(visitor.page.evaluate("window.painted") / 1000)
        time.sleep(GAPS[key % len(GAPS)])
    counts = visitor.idle().token_counts("split")
    visitor.close()
    return statistics.median(seconds), counts


def _reference_encoders():
    import llama_models.llama4.tokenizer as llama4
    import tokenizers

    def copy_of(name):
        library = tokenizers.Tokenizer.from_file(str(MODEL_COPIES / name / "tokenizer.json"))
        return lambda text: library.encode(text, add_special_tokens=False).ids

    return {
        "gpt-5": openai_encoding("o200k_base").encode_ordinary,
        "Gemma 3": copy_of("gemma3"),
        "Qwen 3": copy_of("qwen3"),
        "Llama 4": llama4.Tokenizer.get_instance().model.encode_ordinary,
    }


def _uploads(browser, server, folder):
    for name, size in ("10 KB", 10_000), ("1 MB", 1_000_000), ("10 MB", 10_000_000):
        path = folder / "text.txt"
        path.write_bytes(prose(size).encode())
        visitor = Visitor(browser, server.url).open().click("Upload text")
        count = visitor.page.locator(".st-key-tokens-split .count").first
        before, start = count.text_content(), time.perf_counter()
        visitor.page.locator("[class*=st-key-text-upload] input").set_input_files(path)
        while count.text_content(timeout=120_000) == before:
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        yield Timing("split, four tokenizers", "page", name, seconds, _resident_mb(server))
        visitor.close()


def _cold_start(browser, env):
    """From launching the process. The tokenizers' files are on disk, as at any later start."""
    first, whole, bare = [], [], []
    for _ in range(COLD_STARTS):
        bare += _seconds_until(browser, Server(script=ECHO_PAGE), "[data-testid=stText]")
        times = _seconds_until(browser, Server(env), ".pane .token", ".pane:nth-child(4) .token")
        first.append(times[0])
        whole.append(times[1])
    baseline = statistics.median(bare)
    yield Ratio("cold start, first split", statistics.median(first), "bare page", baseline, 0.5)
    yield Ratio("cold start, all four splits", statistics.median(whole), "bare page", baseline)


def _seconds_until(browser, server, *selectors):
    visitor, times = Visitor(browser, server.url), []
    start = time.perf_counter()
    with server:
        visitor.page.goto(server.url, wait_until="commit")
        for selector in selectors:
            # Playwright's own waiting backs off to half a second.
            while not visitor.page.locator(selector).count():
                assert time.perf_counter() - start < 120, server.log()
                time.sleep(0.03)
            times.append(time.perf_counter() - start)
        visitor.close()
    return times


def _resident_mb(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20
