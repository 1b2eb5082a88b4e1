"""A visitor with no browser, who speaks Streamlit's protocol: for more than Chromium can play."""

import time
from collections.abc import Callable
from contextlib import ExitStack

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE_SECONDS = 180


class SocketVisitor:
    """One session on the Analyze page. `errors` gathers every exception and refusal shown."""

    def __init__(self, url: str, query: str = "") -> None:
        self._url, self._query = url, query
        connection = connect(
            f"ws{url.removeprefix('http')}/_stcore/stream",
            subprotocols=["streamlit"],
            max_size=None,
            max_queue=None,
            ping_interval=None,
            open_timeout=PATIENCE_SECONDS,
            proxy=None,
        )
        self._open = ExitStack()
        self._socket = self._open.enter_context(connection)
        self._fragments: dict[str, str] = {}
        """By widget id; empty for a widget outside any fragment."""
        self._running = False
        self._is_waiting, self._timer = False, None
        """The browser's timer for a fragment that waits for background work."""
        self._session_id = ""
        self.errors: list[str] = []

    def open(self) -> Element:
        """Gives the text area."""
        self._send(self._request())
        return self.wait_for(lambda element: element.HasField("text_area"))

    def type(self, text: str) -> None:
        self._set("AnalyzeState.text", string_value=text)

    def open_section(self, title: str) -> None:
        self._set("AnalyzeState.section", string_array_value={"data": [title]})

    def press(self, key: str) -> None:
        self._set(key, trigger_value=True)

    def upload(self, key: str, name: str, data: bytes) -> None:
        """Send a file to the uploader with this key, in the browser's three steps."""
        message = BackMsg()
        message.file_urls_request.session_id = self._session_id
        message.file_urls_request.file_names.append(name)
        self._socket.send(message.SerializeToString())
        while not (reply := self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = reply.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False
            xsrf = http.get(f"{self._url}/_stcore/health").cookies["_streamlit_xsrf"]
            http.headers["X-Xsrftoken"] = xsrf
            sent = http.put(self._url + urls.upload_url, files={name: (name, data)})
        sent.raise_for_status()
        file = {"name": name, "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        self._set(key, file_uploader_state_value={"uploaded_file_info": [file]})

    def wait_for(self, wanted: Callable[[Element], bool]) -> Element:
        """The first such element of the latest run."""
        while True:
            message = self._receive()
            element = message.delta.new_element
            if self._running and message.delta.HasField("new_element") and wanted(element):
                return element

    def finish(self) -> None:
        """Wait for the latest run to end."""
        while True:
            message = self._receive()
            ended = message.HasField("script_finished") and self._running
            if ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    def finish_background_work(self) -> None:
        self.finish()
        while self._is_waiting:
            time.sleep(self._timer.interval)
            self._rerun(self._timer.fragment_id)
            self.finish()

    def close(self) -> None:
        self._open.close()

    def _set(self, key: str, **value: object) -> None:
        widget = next(each for each in self._fragments if each.endswith(f"-{key}"))
        message = self._request()
        message.rerun_script.widget_states.widgets.add(id=widget, **value)
        message.rerun_script.fragment_id = self._fragments[widget]
        self._send(message)

    def _send(self, message: BackMsg) -> None:
        # What has arrived so far belongs to earlier runs.
        try:
            while True:
                self._receive(timeout=0)
        except TimeoutError:
            self._running = False
        self._socket.send(message.SerializeToString())

    def _rerun(self, fragment: str) -> None:
        """As the browser does when a timer or the Share dialog asks for it."""
        message = self._request()
        message.rerun_script.fragment_id = fragment
        self._socket.send(message.SerializeToString())

    def _request(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string = self._query
        message.rerun_script.context_info.url = self._url
        return message

    def _receive(self, timeout: float = PATIENCE_SECONDS) -> ForwardMsg:
        message = ForwardMsg.FromString(self._socket.recv(timeout))
        self._running |= message.HasField("new_session")
        self._session_id = message.new_session.initialize.session_id or self._session_id
        element = message.delta.new_element
        if message.HasField("auto_rerun"):
            self._timer = message.auto_rerun
        elif message.HasField("new_session"):
            self._is_waiting = False
        elif element.HasField("progress") and self._timer:
            self._is_waiting = message.delta.fragment_id == self._timer.fragment_id
        if element.bidi_component.component_name == "tokcore_rerun":
            self._rerun(message.delta.fragment_id)
        for widget in (
            element.text_area,
            element.button,
            element.button_group,
            element.file_uploader,
        ):
            self._fragments[widget.id] = message.delta.fragment_id
        # A text that overflows a window is a result, though it is drawn as an alert.
        refusal = 'role="alert"' in element.html.body and "Overflows" not in element.html.body
        if refusal or element.HasField("exception"):
            self.errors.append(element.exception.type or element.html.body)
        return message


def is_split(element: Element) -> bool:
    return "token" in element.bidi_component.component_name


def is_link(element: Element) -> bool:
    return "?s=" in element.code.code_text
