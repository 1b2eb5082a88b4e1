"""On Streamlit's real runtime, so these also fail if the parts of it that we use change."""

import asyncio
import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from unittest.mock import Mock

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from tokcore.ui.shell.memory import Sweeper
from tokcore.ui.shell.tabs import RECONNECT_SECONDS
from tokcore.util.worker import Worker

PAGE = f"""
import time
import streamlit as st
from {__name__} import Work
from tokcore.ui.shell.session import cancelled_on_leaving
from tokcore.ui.shell.state import per_visitor

with cancelled_on_leaving():
    work = per_visitor("work", Work)
    st.download_button("Report", lambda work=work: str(work))
    work.start_process()
"""


class Work:
    """In a cycle, with a process of its own, as an uploaded tokenizer can be."""

    latest = None

    def __init__(self):
        self.cycle, self.worker = self, Worker()

    def start_process(self):
        pid = self.worker.call("The test", os.getpid, seconds=60)
        Work.latest = weakref.ref(self), psutil.Process(pid)


@asynccontextmanager
async def serving(page, tmp_path, monkeypatch):
    monkeypatch.setattr(Runtime, "_instance", None)
    monkeypatch.setattr(Work, "latest", None)
    # Streamlit keeps the last main script's globals. The shell has nothing of a visitor's there.
    (tmp_path / "page.py").write_text(f"{page}del work")
    uploads, media = MemoryUploadedFileManager("/upload"), MemoryMediaFileStorage("/media")
    server = Runtime(RuntimeConfig(str(tmp_path / "page.py"), media, uploads))
    await server.start()
    session_id = server.connect_session(Mock(), {})
    server.handle_backmsg(session_id, BackMsg(rerun_script={}))
    await until(lambda: Work.latest)
    yield server, session_id
    server.stop()
    await server.stopped


def run(scenario):
    """In a thread, since the browser tests keep an event loop running in the main one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, scenario).result()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


@pytest.fixture
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


def test_the_objects_uploads_and_processes_of_a_visitor_who_left_are_freed(
    tmp_path, monkeypatch, no_automatic_collection
):
    async def scenario():
        async with serving(PAGE, tmp_path, monkeypatch) as (server, session_id):
            (work, process), sweeper = Work.latest, Sweeper(server)
            server.uploaded_file_mgr.add_file(session_id, UploadedFileRec("id", "a", "", b"a"))
            await until(lambda: server.get_app_session(session_id)._scriptrunner is None)
            server.disconnect_session(session_id)
            sweeper.sweep(1000)
            assert work() and process.is_running()
            for later in (0, 10):
                sweeper.sweep(1000 + RECONNECT_SECONDS + later)
                await asyncio.sleep(0.1)
            assert work() is None and not process.is_running()
            assert not server.uploaded_file_mgr.get_files(session_id, ["id"])

    run(scenario())


@pytest.mark.parametrize(
    "call",
    [
        "work.worker.call('The test', time.sleep, 600, seconds=90)",
        "from tokcore.util.cancellation import CancellableThreads as Threads\n"
        "    Threads(1).submit(work.worker.call, 'The test', time.sleep, 600, seconds=90).result()",
    ],
    ids=["in the run", "in a thread"],
)
def test_leaving_cancels_slow_work(call, tmp_path, monkeypatch):
    async def scenario():
        async with serving(f"{PAGE}    {call}\n", tmp_path, monkeypatch) as (server, session_id):
            await asyncio.sleep(0.2)
            server.disconnect_session(session_id)
            await until(lambda: not Work.latest[1].is_running())

    run(scenario())
