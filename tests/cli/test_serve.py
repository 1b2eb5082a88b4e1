import socket

import pytest

from tokcore.cli.serve import streamlit_flags
from tokcore.sharing.address import is_this_machine
from tokcore.ui.shell.sign_in import is_allowed

LOOPBACK = ["localhost", "127.0.0.1", "::1"]


def setting(flags, name):
    return [flag.partition("=")[2] for flag in flags if flag.startswith(f"--{name}=")]


@pytest.mark.parametrize(
    ("host", "public_url", "names", "path"),
    [
        ("127.0.0.1", None, LOOPBACK, ""),
        ("127.0.0.1", "https://Tools.example/a/b", [*LOOPBACK, "tools.example"], "a/b"),
        ("0.0.0.0", "http://box.example:8501", [*LOOPBACK, "box.example"], ""),
        ("0.0.0.0", None, ["*"], ""),
        ("192.0.2.7", None, ["*"], ""),
    ],
)
def test_the_names_and_path_that_are_served(host, public_url, names, path):
    flags = streamlit_flags(host, 8501, public_url)
    assert setting(flags, "server.address") == [host]
    assert setting(flags, "server.allowedHosts") == names
    assert setting(flags, "server.baseUrlPath") == [path]
    assert setting(flags, "browser.gatherUsageStats") == ["false"]


@pytest.mark.parametrize(
    "url", ["tools.example", "ftp://a", "http://a/?b", "http://a:x", "http://["]
)
def test_a_public_url_that_no_link_can_start_with_is_refused(cli, url):
    result = cli("serve", "--public-url", url)
    assert result.exit_code == 2
    assert "is not a valid public URL" in result.stderr


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = cli("serve", "--port", port)
    assert result.exit_code == 2
    assert f"Port {port} is in use" in result.stderr


def test_which_links_work_on_one_machine_only():
    assert all(map(is_this_machine, [*LOOPBACK, "127.0.1.1", "app.localhost", "0.0.0.0"]))
    assert not any(map(is_this_machine, ["192.0.2.7", "localhost.example", "box"]))


@pytest.mark.parametrize(
    ("claims", "allowed"),
    [
        ({"email": "A@Example.com", "email_verified": True}, True),
        ({"email": "a@example.com", "email_verified": False}, False),
        ({"email": "a@example.com.other.example"}, False),
        ({}, False),
    ],
)
def test_who_may_sign_in(claims, allowed):
    assert is_allowed(claims, ["*@example.com"]) is allowed
    assert is_allowed(claims, "*@example.com") is allowed
