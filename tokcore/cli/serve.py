"""`tokcore serve`."""

import errno
import json
import os
import runpy
import socket
import sys
import threading
import time
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

import tokcore
from tokcore.errors import TokcoreError, refusing
from tokcore.sharing.address import (
    PUBLIC_URL_VARIABLE,
    clean_public_url,
    host_of,
    is_this_machine,
    is_wildcard,
)

DEFAULT_PORT = 8501


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 serves the network.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help=f"By default the first free one from {DEFAULT_PORT}."),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar=PUBLIC_URL_VARIABLE,
            help="The address that colleagues type. Links start with it, and the app is served "
            "under its path.",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the address as JSON.")] = False,
) -> None:
    """Run the dashboard."""
    if public_url:
        public_url = os.environ[PUBLIC_URL_VARIABLE] = clean_public_url(public_url)
    port = _free_port(host, port)
    reached = "localhost" if is_wildcard(host) else host
    path = urlsplit(public_url or "").path
    local_url = f"http://{f'[{reached}]' if ':' in reached else reached}:{port}{path}"

    def announce() -> None:
        _wait_for(reached, port)
        typer.echo(_welcome(host, local_url, public_url, as_json))
        if browser and not public_url and _has_display():
            typer.launch(local_url)

    threading.Thread(target=announce, daemon=True).start()
    sys.argv = ["streamlit", "run", str(_app_script()), *streamlit_flags(host, port, public_url)]
    runpy.run_module("streamlit", run_name="__main__")


def streamlit_flags(host: str, port: int, public_url: str | None) -> list[str]:
    """Flags override the environment and all config files. Other settings are in config.toml."""
    public_host = host_of(public_url or "")
    # Only known names are answered, or a web page could reach this server by rebinding its own.
    names = ["localhost", "127.0.0.1", "::1", public_host]
    if not is_wildcard(host):
        names.append(host)
    if not public_url and _serves_others(host):
        names = ["*"]
    settings = [
        ("server.address", host),
        ("server.port", port),
        ("server.baseUrlPath", urlsplit(public_url or "").path.strip("/")),
        *[("server.allowedHosts", name) for name in dict.fromkeys(names) if name],
        # For a proxy that does not pass the Host header on.
        *([("server.corsAllowedOrigins", public_url)] if public_url else []),
        ("server.headless", "true"),
        ("browser.gatherUsageStats", "false"),
        # The welcome asks an outside service for this machine's address.
        ("logger.hideWelcomeMessage", "true"),
    ]
    return [f"--{name}={value}" for name, value in settings]


def _serves_others(host: str) -> bool:
    return is_wildcard(host) or not is_this_machine(host)


def _app_script() -> Path:
    package = Path(tokcore.__file__).parent
    packed = package / "_app" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(DEFAULT_PORT, DEFAULT_PORT + 100):
        with refusing(f"tokcore cannot listen on {host}"):
            try:
                socket.create_server((host, port), family=family).close()
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
                raise
        return port
    raise TokcoreError(f"Port {wanted or DEFAULT_PORT} is in use; choose another with --port.")


def _wait_for(host: str, port: int) -> None:
    while True:
        time.sleep(0.1)
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            continue
        return


def _welcome(host: str, local_url: str, public_url: str | None, as_json: bool) -> str:
    if as_json:
        return json.dumps({"url": public_url or local_url, "local_url": local_url})
    if public_url:
        return f"tokcore is at {public_url}, served from {local_url}. Ctrl+C stops it."
    who = "anyone who can reach this machine" if _serves_others(host) else "this machine only"
    return f"tokcore is at {local_url}, for {who}. Ctrl+C stops it."


def _has_display() -> bool:
    """Without a display, opening a browser would start a text browser in the terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
