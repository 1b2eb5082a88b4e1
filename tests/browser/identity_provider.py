"""An OpenID provider on loopback that signs in whoever `email` says."""

import json
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            query = dict(parse_qsl(address.query))
            provider.nonce = query["nonce"]
            answer = urlencode({"code": "granted", "state": query["state"]})
            self.send_response(302)
            self.send_header("Location", f"{query['redirect_uri']}?{answer}")
            self.end_headers()
        elif address.path == "/keys":
            self.reply(keys=[provider.key.as_dict(private=False)])
        else:
            self.reply(
                issuer=provider.url,
                authorization_endpoint=f"{provider.url}/authorize",
                token_endpoint=f"{provider.url}/token",
                jwks_uri=f"{provider.url}/keys",
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        provider, now = self.server, int(time.time())
        claims = {"iss": provider.url, "aud": "tokcore", "sub": "1", "iat": now, "exp": now + 600}
        claims |= {"nonce": provider.nonce, "email": provider.email, "email_verified": True}
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, provider.key)
        self.reply(access_token="unused", token_type="Bearer", id_token=token)

    def reply(self, **fields):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())

    def log_message(self, *_):
        pass


@contextmanager
def identity_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        provider.url = f"http://127.0.0.1:{provider.server_port}"
        provider.key = RSAKey.generate_key(2048, {"kid": "test"})
        Thread(target=provider.serve_forever, daemon=True).start()
        yield provider
        provider.shutdown()
