import os
from contextlib import ExitStack

import pytest

from benchmarks.browser import Server, Visitor, chromium, find_chromium


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def downloaded_lineup(tokenizer):
    """For a test that expects OpenAI's or the Hub's tokenizers, which are not installed."""
    for name in os.environ["TOKCORE_LINEUP"].split(","):
        tokenizer(name)


@pytest.fixture(scope="session")
def server(browser):
    with Server({"TOKCORE_HOME": os.environ["TOKCORE_HOME"]}) as running:
        yield running


@pytest.fixture
def start_server(browser):
    """A server for this test alone."""
    with ExitStack() as servers:
        yield lambda env=None, args=(), script=None: servers.enter_context(
            Server(env, args, script)
        )


@pytest.fixture
def visit(browser, request):
    """A new visitor, to the shared server unless another is given."""
    visitors = []

    def arrive(server=None, width=1440, dark=False):
        server = server or request.getfixturevalue("server")
        visitors.append(Visitor(browser, server.url, width, dark))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.close()
    assert not [url for visitor in visitors for url in visitor.outside_requests]


@pytest.fixture
def app(visit):
    return visit()


@pytest.fixture(params=[(1440, False), (390, True)], ids=["desktop-light", "phone-dark"])
def screen(request):
    """What each of the guide's jobs is walked on."""
    return dict(zip(("width", "dark"), request.param, strict=True))
