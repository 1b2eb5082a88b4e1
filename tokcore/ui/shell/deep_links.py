"""Prepares Compare's example while the browser is still loading Streamlit's own files."""

from contextlib import suppress
from importlib import import_module
from threading import Thread

from starlette.types import ASGIApp, Receive, Scope, Send

from tokcore.errors import TokcoreError
from tokcore.ui.shell.warm_up import importing, preparing_link


class PrepareOnRequest:
    """Middleware. The page's HTML is requested a second or two before its script first runs."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._started = app, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # With a query it is a shared link, which brings its own pair.
        is_example = scope.get("path", "").endswith("/compare") and not scope["query_string"]
        if is_example and not self._started:
            self._started = True
            Thread(target=_prepare, daemon=True).start()
        await self._app(scope, receive, send)


def _prepare() -> None:
    with preparing_link, suppress(TokcoreError):
        with importing:
            view = import_module("tokcore.ui.compare.view")
            for name in ("tokcore.ui.compare.sample", "plotly.graph_objects"):
                import_module(name)
        view.prepare_example()
