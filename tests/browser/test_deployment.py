"""A team's server: killed, out of disk, behind a proxy, and with sign-in."""

import getpass
import grp
import os
import re
import resource
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import NOWHERE, ROOT, free_port
from benchmarks.socket_visitor import SocketVisitor, is_link
from tests.browser.identity_provider import identity_provider
from tests.browser.sharing_steps import (
    VOCABULARY,
    close_dialog,
    download,
    long_text,
    open_dialog,
    share,
    typed_text,
)
from tokcore.sharing.links import make_link
from tokcore.sharing.snapshot import Snapshot

OFFLINE = {"HF_ENDPOINT": NOWHERE}


def query_for(text, tokenizers=None):
    """The link to an Analyze page with only these tokenizers."""
    state = {"text": text, "tokenizers": list(tokenizers or ())}
    return make_link(Snapshot("analyze", state, tokenizers or {}), "").url.partition("?")[2]


def test_every_link_shown_before_a_kill_still_opens(start_server, visit):
    server, together, shown = start_server(OFFLINE), Barrier(100), {}

    def share_one(seed):
        visitor = SocketVisitor(server.url, query_for(""))
        visitor.open()
        visitor.type(long_text(seed))
        visitor.finish()
        together.wait(120)
        with suppress(ConnectionClosed):
            visitor.press("share")
            shown[seed] = visitor.wait_for(is_link).code.code_text
            if len(shown) >= 20:
                server.process.kill()
        visitor.close()

    with ThreadPoolExecutor(100) as pool:
        list(pool.map(share_one, range(100)))
    assert 20 <= len(shown) < 100
    server.restart()
    for seed, link in shown.items():
        visitor = SocketVisitor(server.url, link.partition("?")[2])
        assert visitor.open().text_area.value == long_text(seed)
        visitor.close()
    app = visit(server).open(link)
    assert typed_text(app) == long_text(seed)
    assert share(app.type("Text", long_text(100))) != link


def test_a_full_or_read_only_disk_gives_a_message_and_damages_nothing(start_server, visit):
    server = start_server(OFFLINE)
    app = visit(server).open(f"/?{query_for('')}")
    link = share(app.type("Text", long_text(1)))
    path = server.home / "shares.sqlite3"
    sound = path.read_bytes()
    app.type("Text", long_text(2))

    def refused(cause):
        before = path.read_bytes()
        assert re.search(f"No link was made.*{cause}", open_dialog(app).inner_text())
        close_dialog(app)
        assert typed_text(app) == long_text(2)
        assert typed_text(visit(server).open(link)) == long_text(1)
        assert path.read_bytes() == before

    # Mounting a disk takes privileges. Instead no file may grow, which fails a commit half-way;
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (len(sound) + 4096, limits[1]))
    refused("full")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    # and then the file's header says that it is read-only, which binds even root.
    path.write_bytes(sound[:18] + b"\x03" + sound[19:])
    refused("read-only")
    path.write_bytes(sound)
    assert share(app) != link


@pytest.fixture
def proxy(tmp_path):
    """nginx with the manual's own settings."""
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not on PATH")
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    processes = []

    def start(port, upstream):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            f"user {getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name};"
            + f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{"
            + "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
            + f"access_log off; server {{ listen 127.0.0.1:{port};"
            + f"{location.replace('8501', str(upstream))} }} }}"
        )
        processes.append(subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_behind_a_proxy_under_a_sub_path(proxy, start_server, visit, tmp_path):
    port = free_port()
    public = f"http://localhost:{port}/tokcore"
    server = start_server(OFFLINE, ["--public-url", public])
    proxy(port, server.port)
    (tmp_path / "mine.txt").write_text(VOCABULARY)
    app = visit(server)
    app.open(f"{public}/compare").upload_tokenizer("Other", tmp_path / "mine.txt")
    assert "mine" in download(app, "Markdown").read_text(encoding="utf-8")
    link = share(app)
    assert link.startswith(f"{public}/compare?s=s1.")
    answer = app.page.locator(".notice.lead, .notice.warning, .notice.bad").first.inner_text()
    assert answer in visit(server).open(link).text()

    text = long_text(1)[:9900]
    longest = f"{public}/?{query_for(text)}"
    assert 7500 < len(longest) <= 8000
    assert typed_text(app.open(longest)) == text


def test_only_its_own_names_are_answered(server):
    with (
        socket.create_connection(("127.0.0.1", server.port)) as own_server,
        pytest.raises(InvalidStatus, match="403"),
        connect("ws://rebound.invalid/_stcore/stream", sock=own_server, proxy=None),
    ):
        pass


def test_sign_in_guards_a_link_and_returns_to_it(start_server, visit, tmp_path):
    secrets = tmp_path / "secrets.toml"
    secrets.write_text("[auth")
    server = start_server(OFFLINE | {"STREAMLIT_SECRETS_FILES": secrets})
    link = f"{server.url}/?{query_for('for the team')}"
    app = visit(server)
    app.page.goto(link)
    app.page.get_by_text("secrets.toml cannot be read").wait_for()

    with identity_provider() as provider:
        secrets.write_text(f"""[auth]
            redirect_uri = "{server.url}/oauth2callback"
            cookie_secret = "{"test " * 10}"
            client_id = "tokcore"
            client_secret = "test"
            server_metadata_url = "{provider.url}/.well-known/openid-configuration"
            allowed_emails = ["*@team.example"]""")
        server.restart()
        provider.email = "someone@other.example"
        app.page.goto(link)
        app.page.get_by_role("button", name="Sign in").click()
        app.page.get_by_text("has no access here").wait_for()
        assert not app.page.locator("textarea").count()

        provider.email = "someone@team.example"
        app = visit(server)
        app.page.goto(link)
        app.page.get_by_role("button", name="Sign in").click()
        app.page.locator("textarea", has_text="for the team").wait_for()
        assert app.page.url == link
