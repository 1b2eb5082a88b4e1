"""Opens every page of an installed `tokcore serve`, given the path of that command."""

import sys

from benchmarks.browser import Server, Visitor, chromium

PAGES = ["corpus", "languages", "compare", "inspect", "edit", "build", "learn"]


def check(command):
    with Server({"PYTHONPATH": None}, installed=command) as server, chromium() as browser:
        visitor = Visitor(browser, server.url).open().type("Text", "hello world")
        assert visitor.token_counts()["Llama 3"] == 2
        for page in PAGES:
            assert page.title() in visitor.open(f"/{page}").text()
        assert not visitor.outside_requests
    print(f"{command} serves every page")


if __name__ == "__main__":
    check(sys.argv[1])
