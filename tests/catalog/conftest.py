import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "a" * 40


class Site:
    """A reply is `(status, headers, body)`, or a function of the token and method that gives it."""

    def __init__(self):
        self.routes, self.requests = {}, []

    def publish(self, repository, files, commit=COMMIT, guard=lambda reply: reply):
        """Serve a repository as the Hub does. `guard` wraps the reply for each file."""
        siblings = [{"rfilename": name} for name in files]
        listing = json.dumps({"id": repository, "sha": commit, "siblings": siblings}).encode()
        for path in ("", f"/revision/{commit}", "/revision/main"):
            self.routes[f"/api/models/{repository}{path}"] = 200, {}, listing
        for name, data in files.items():
            headers = {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'}
            self.routes[f"/{repository}/resolve/{commit}/{name}"] = guard((200, headers, data))


@pytest.fixture
def only_loopback(monkeypatch):
    """Refuses any other host before it is looked up, and then fails the test."""
    strays, resolve = [], socket.getaddrinfo

    def checked(host, *arguments, **options):
        if host != "127.0.0.1":
            strays.append(host)
            raise socket.gaierror(f"{host} is not the test server")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", checked)
    monkeypatch.setenv("no_proxy", "*")
    yield
    assert strays == []


@pytest.fixture
def site(monkeypatch, tmp_path, only_loopback):
    """A local server in place of OpenAI's, Google's and the Hub, with empty caches and no token."""
    from huggingface_hub import close_session, constants

    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            token = self.headers.get("authorization")
            site.requests.append((self.path, token))
            reply = site.routes.get(self.path.partition("?")[0], (404, {}, b""))
            status, headers, body = reply(token, self.command) if callable(reply) else reply
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TOKCORE_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("TOKCORE_TOKENIZERS", "")
        monkeypatch.setenv("TOKCORE_OPENAI_URL", url)
        monkeypatch.setenv("TOKCORE_GOOGLE_URL", url)
        monkeypatch.delenv("HF_TOKEN", raising=False)
        # The Hub's client reads its environment once, on import.
        for name, value in {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "users-cache"),
            "HF_TOKEN_PATH": str(tmp_path / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        close_session()
        yield site
        close_session()
        server.shutdown()
