import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


@pytest.fixture
def site(monkeypatch, tmp_path):
    """A local server in place of OpenAI's and the Hub, and an empty cache."""
    routes, requests = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            token = self.headers.get("authorization")
            requests.append((self.path, token))
            reply = routes.get(self.path.partition("?")[0], (404, {}, b""))
            status, headers, body = reply(token) if callable(reply) else reply
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TOKCORE_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("TOKCORE_TOKENIZERS", "")
        monkeypatch.setenv("TOKCORE_OPENAI_URL", url)
        # The Hub's client builds its addresses from HF_ENDPOINT once, on import.
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", url)
        yield SimpleNamespace(routes=routes, requests=requests)
        server.shutdown()
