"""A dashboard server and visitors in Chromium, for the browser tests and the benchmarks."""

from __future__ import annotations

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 90
NOWHERE = "http://127.0.0.1:0"
"""No server can listen on port 0."""

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

# A page does not look busy until the server answers, which takes a while when it is warming up.
_NOTE_UNANSWERED = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  window.unansweredSince = performance.now();
  this.addEventListener('message', () => (window.unansweredSince = undefined), { once: true });
  send.call(this, data);
};"""

# Idle for a moment without a break: typing pauses and chained reruns leave short gaps. Polls are
# counted, not time, which also passes while a busy machine stalls the page.
_IDLE = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  const busy = app?.dataset.testScriptState !== 'notRunning'
    || performance.now() - window.unansweredSince < 10000
    || !document.querySelector('h1, [data-testid=stException]')
    || document.querySelector(
      '[class*="st-key-loading-"], [data-testid=stSkeleton], [data-testid=stAppSkeleton]')
    || [...document.querySelectorAll('[class*="st-key-tokens-"]')].some(
      (view) => ![...view.querySelectorAll('*')].some((part) => part.shadowRoot?.tokenView));
  window.idlePolls = busy ? 0 : (window.idlePolls ?? 0) + 1;
  return window.idlePolls > 9;
}"""
SETTLING_SECONDS = 0.45
"""How long a visitor waits to be sure that the page is idle."""

# Playwright's own fill inserts a long text line by line, which takes minutes.
PASTE = """(area, text) => {
  area.focus();
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, 'value').set.call(area, text);
  area.dispatchEvent(new Event('input', { bubbles: true }));
}"""


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[_LOOPBACK_ONLY])
        yield browser
        browser.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """`tokcore serve` with a home of its own; or, given a script, `streamlit run` on that.

    `installed` is a `tokcore` command to run away from the checkout. A variable that is None in
    `env` is unset.
    """

    def __init__(
        self,
        env: Mapping[str, str | None] | None = None,
        args: Sequence[str] = (),
        script: Path | None = None,
        installed: str | None = None,
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tokcore-server-")
        self._log = Path(self._folder.name) / "server.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        own = {"TOKCORE_HOME": f"{self._folder.name}/home"}
        own |= {"TOKCORE_OPENAI_URL": NOWHERE, "TOKCORE_GOOGLE_URL": NOWHERE}
        # The published figures are for these four.
        own["TOKCORE_LINEUP"] = "cl100k_base,o200k_base,bert,llama3"
        own["TOKCORE_MODELS"] = "llama4-scout-17b-instruct,llama3,gpt-5,gpt-6-luna"
        given = {**os.environ, **own, "TOKCORE_DEBUG": "1", **(env or {})}
        self._env = {name: str(value) for name, value in given.items() if value is not None}
        self.home = Path(self._env["TOKCORE_HOME"])
        if script:
            command = ["streamlit", "run", str(script), "--server.headless=true"]
            command += ["--logger.hideWelcomeMessage=true", f"--server.port={self.port}"]
        else:
            command = ["tokcore", "serve", "--no-browser", f"--port={self.port}"]
        program = [installed] if installed else [sys.executable, "-m", command[0]]
        self._command = [*program, *command[1:], *args]
        self._cwd = self._folder.name if installed else ROOT

    def start(self) -> Self:
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self._cwd, env=self._env, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
            except OSError:
                time.sleep(0.02)
            else:
                return self
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> Self:
        self.kill()
        return self.start()

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._folder.cleanup()


class Visitor:
    """One person in a browser of their own. Each action waits until the page has answered."""

    def __init__(
        self, browser: Browser, url: str, width: int = 1440, dark: bool = False, height: int = 900
    ) -> None:
        self.url = url
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme="dark" if dark else "light",
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000 / 2)
        self.context.add_init_script(_NOTE_UNANSWERED)
        self.page = self.context.new_page()
        self.outside_requests: list[str] = []
        self.script_errors: list[str] = []
        self.page.on("request", lambda request: self._note_request(request.url))
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error.stack)))

    def _note_request(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost"):
            self.outside_requests.append(url)

    def open(self, path: str = "/") -> Self:
        self.page.goto(path if "://" in path else self.url + path)
        return self.idle()

    def idle(self) -> Self:
        self.page.evaluate("window.idlePolls = 0")
        self.page.wait_for_function(_IDLE, polling=50, timeout=PATIENCE_SECONDS * 1000)
        exceptions = self.page.get_by_test_id("stException").all_inner_texts()
        assert not exceptions, f"The page shows an exception: {exceptions}"
        return self

    def text(self) -> str:
        """What the page says, apart from its token views."""
        return self.page.get_by_test_id("stMain").inner_text()

    def go(self, title: str) -> Self:
        link = self.page.get_by_role("link", name=title).filter(visible=True)
        if self.page.get_by_test_id("stExpandSidebarButton").is_visible():
            self.page.get_by_test_id("stExpandSidebarButton").click()
        elif not link.count():
            self.page.get_by_test_id("stTopNavSection").last.click()
        link.first.click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        return self.idle()

    def click(self, name: str) -> Self:
        """Press the button, switch or tab that shows this text."""
        self.page.get_by_text(name, exact=True).filter(visible=True).first.click()
        return self.idle()

    def type(self, label: str, text: str) -> Self:
        """Replace a field's text. A live text area reports by itself; others are left."""
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("textarea, input"))
        field.fill(text)
        if not field.evaluate("field => !!field.closest('[class*=st-key-live-]')"):
            field.blur()
        return self.idle()

    def choose(self, label: str, option: str) -> Self:
        """Type in a select box or multiselect, and take the best match or else the text itself."""
        box = self._widget("[data-testid=stSelectbox], [data-testid=stMultiSelect]", label)
        field = box.get_by_role("combobox")
        field.click()
        field.fill(option)
        options = self.page.get_by_role("option")
        options.filter(has_text=option).first.wait_for()
        whole = re.escape(option).replace("/", r"\/")
        exact = options.filter(has=self.page.get_by_text(re.compile(f"(^| · ){whole}$")))
        (exact if exact.count() else options.filter(has_text=option)).first.click()
        if options.count():
            self.page.keyboard.press("Escape")
        return self.idle()

    def upload(self, label: str, *paths: str | Path) -> Self:
        field = self._widget("[data-testid=stFileUploader]", label).locator("input[type=file]")
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            field.set_input_files(list(paths))
        return self.idle()

    def upload_tokenizer(self, picker: str, *paths: str | Path) -> Self:
        box = self._widget("[class*=st-key-picker-]", picker)
        if not box.locator("[class*=st-key-drop-zone-]").count():
            box.get_by_test_id("stPopoverButton").click()
        return self.idle().upload(f"{picker}: files", *paths)

    def token_counts(self, key: str = "") -> dict[str, int]:
        """Each pane's title and count, in the first token view whose key starts with `key`."""
        panes = self.page.locator(f"[class*='st-key-tokens-{key}']").first.locator(".pane")
        titles = panes.locator(".title").all_text_contents()
        counts = panes.locator(".count").all_text_contents()
        return {t: int(count.replace(",", "")) for t, count in zip(titles, counts, strict=True)}

    def screenshot(self, path: str | Path, whole: bool = True) -> None:
        """The page scrolls inside its frame, so the window is made as tall as the page."""
        size = self.page.viewport_size
        assert size
        if whole:
            height = self.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
            self.page.set_viewport_size({"width": size["width"], "height": min(height, 12_000)})
            self.page.wait_for_timeout(400)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)

    def close(self) -> None:
        self.context.close()

    def _widget(self, selector: str, label: str) -> Locator:
        named = self.page.get_by_text(label, exact=True).or_(
            self.page.get_by_label(label, exact=True)
        )
        return self.page.locator(selector).filter(has=named).first
