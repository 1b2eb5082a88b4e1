"""Chat templates are programs: they run in Jinja's sandbox, in a process that can be killed."""

from collections.abc import Mapping, Sequence

from tokcore.chat.messages import Chat
from tokcore.errors import TokcoreError, refusing
from tokcore.util.text import MAX_TEXT_BYTES
from tokcore.util.worker import Worker

_TASK = "The chat template"
_SECONDS_TO_START = 60.0
_SECONDS = 3.0
_SECONDS_A_MESSAGE = 0.002
_MAX_CHARACTERS = 20 * MAX_TEXT_BYTES

_worker = Worker(memory_bytes=2 * 2**30)


def render_chats(
    templates: Mapping[str, str],
    special_tokens: Mapping[str, str],
    chats: Sequence[Chat],
    generation_prompt: bool,
) -> list[str | TokcoreError]:
    """Each chat's text, or why the template refused it."""
    if not _worker.running:
        _worker.call(_TASK, _render, {}, {}, [], False, seconds=_SECONDS_TO_START)
    seconds = _SECONDS + _SECONDS_A_MESSAGE * sum(len(chat.messages) for chat in chats)
    arguments = dict(templates), dict(special_tokens), chats, generation_prompt
    return _worker.call(_TASK, _render, *arguments, seconds=seconds)


def template_for(templates: Mapping[str, str], chat: Chat) -> str:
    if chat.tools and "tool_use" in templates:
        return templates["tool_use"]
    return templates.get("default") or next(iter(templates.values()))


def _render(
    templates: dict[str, str], special_tokens: dict[str, str], chats: list[Chat], prompt: bool
) -> list[str | TokcoreError]:
    from transformers.utils.chat_template_utils import render_jinja_template

    results: list[str | TokcoreError] = []
    characters = 0
    for chat in chats:
        try:
            with refusing(f"{_TASK} refused this chat"):
                (text,), _ = render_jinja_template(
                    [chat.messages],
                    tools=chat.tools,
                    chat_template=template_for(templates, chat),
                    add_generation_prompt=prompt,
                    **special_tokens,
                )
        except TokcoreError as error:
            results.append(error)
            continue
        characters += len(text)
        if len(text) > 2 * MAX_TEXT_BYTES or characters > _MAX_CHARACTERS:
            raise TokcoreError(f"{_TASK} wrote more text than can be counted at once.")
        results.append(text)
    return results
