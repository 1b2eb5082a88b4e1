"""Chat templates are programs: they run in Jinja's sandbox, in a process that can be killed."""

from collections.abc import Mapping, Sequence

from tokcore.chat.messages import Chat
from tokcore.errors import TokcoreError
from tokcore.util.text import MAX_TEXT_BYTES
from tokcore.util.worker import Worker
from tokcore.util.worker_pool import WorkerPool

_SECONDS_TO_START = 60.0
_SECONDS = 3.0
_SECONDS_A_MESSAGE = 0.002
_MAX_CHARACTERS_A_CHAT = 2 * MAX_TEXT_BYTES
_MAX_CHARACTERS = 20 * MAX_TEXT_BYTES


def render_chats(
    templates: Mapping[str, str],
    special_tokens: Mapping[str, str],
    chats: Sequence[Chat],
    generation_prompt: bool,
) -> list[str | TokcoreError]:
    """Each chat's text, or why the template refused it."""
    from tokcore.chat.template_sandbox import TASK, render_all

    requests = [(template_for(templates, chat), chat.messages, chat.tools) for chat in chats]
    variables = {**special_tokens, "add_generation_prompt": generation_prompt}
    limits = _MAX_CHARACTERS_A_CHAT, _MAX_CHARACTERS
    seconds = _SECONDS + _SECONDS_A_MESSAGE * sum(len(chat.messages) for chat in chats)
    return _workers.call(TASK, render_all, requests, variables, *limits, seconds=seconds)


def template_for(templates: Mapping[str, str], chat: Chat) -> str:
    if chat.tools and "tool_use" in templates:
        return templates["tool_use"]
    return templates.get("default") or next(iter(templates.values()))


def _import_sandbox(worker: Worker) -> None:
    """Starting the process does not count against a template's time limit."""
    from tokcore.chat.template_sandbox import TASK, render_all

    worker.call(TASK, render_all, [], {}, 0, 0, seconds=_SECONDS_TO_START)


_workers = WorkerPool(_import_sandbox, memory_bytes=2 * 2**30)
