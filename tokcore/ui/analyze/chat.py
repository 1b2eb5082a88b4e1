"""Messages or a whole request, counted as a model receives it."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.catalog import title
from tokcore.chat.readers.pasted import read_chat
from tokcore.chat.report import ChatReport, can_frame, count_chat
from tokcore.chat.request import Request
from tokcore.render.reports import chat_counts
from tokcore.tokenizer import Markers, TokenCounter, Tokenizer
from tokcore.ui.analyze.context import show_context
from tokcore.ui.analyze.markers import offer_markers
from tokcore.ui.analyze.request_costs import show_request_costs
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.folders import read_sample
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import heading, show, show_code
from tokcore.ui.widgets.messages import guard, notice
from tokcore.ui.widgets.pickers import MAX_CHOSEN
from tokcore.ui.widgets.splits import split_text
from tokcore.ui.widgets.text_input import live_text_area
from tokcore.ui.widgets.token_view import Pane, show_tokens

_SAMPLES = {"Messages": "chat", "With tools": "chat-tools", "An agent": "chat-agent"}
_PROMPT_HELP = (
    "The tokens that open the reply. An estimate for OpenAI or Claude always includes them "
    "when the request names a model."
)
_WITH_TEMPLATE = "smollm2"


def draw_input(state: AnalyzeState) -> None:
    placeholder = "A JSON list of messages, or a request to OpenAI, Anthropic, Gemini or Bedrock"
    live_text_area("Chat as JSON", state, "chat", placeholder=placeholder, hide_label=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, name in _SAMPLES.items():
            st.button(
                label, on_click=setattr, args=(state, "chat", read_sample(name)), size="small"
            )
        st.toggle(
            "Add the generation prompt", help=_PROMPT_HELP, **bind(state, "generation_prompt")
        )


def show_results(state: AnalyzeState, tokenizers: Sequence[TokenCounter]) -> None:
    if not state.chat.strip():
        notice("Paste a JSON list of messages, or a whole request, above.", "lead")
        return
    request = _read(state.chat)
    framing = [tokenizer for tokenizer in tokenizers if can_frame(tokenizer, request)]
    reports: dict[TokenCounter, ChatReport] = {}
    with st.container():
        for tokenizer in framing:
            with guard(), st.spinner("Counting…"):
                reports[tokenizer] = _count(
                    tokenizer, state.chat, state.generation_prompt, state.markers
                )
        counted = list(reports.values())
        if counted:
            show(chat_counts.summary(counted))
        offer_markers(state, state.chat, framing)
        if bare := [title(each.name) for each in tokenizers if each not in framing]:
            _explain_missing(state, bare)
    if counted:
        show_context(state, list(reports), list(map(chat_counts.named_count, counted)))
        heading("Where the tokens go")
        show(chat_counts.details(counted))
        show_request_costs(state, request, list(reports))
    _show_written(state, reports)


@cached(entries=1)
def _read(text: str) -> Request:
    return read_chat(text)


@cached(entries=MAX_CHOSEN)
def _count(tokenizer: TokenCounter, text: str, prompt: bool, markers: Markers) -> ChatReport:
    return count_chat(_read(text), tokenizer, None, prompt, markers)


def _explain_missing(state: AnalyzeState, names: Sequence[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="beside-no-template"):
        notice(
            f"No chat template, so no count: {', '.join(names)}. "
            "Type the Hub id of a chat model, or upload its tokenizer with its config."
        )
        if _WITH_TEMPLATE not in state.tokenizers:
            more = [*state.tokenizers[: MAX_CHOSEN - 1], _WITH_TEMPLATE]
            st.button(
                f"Add {title(_WITH_TEMPLATE)}", on_click=setattr, args=(state, "tokenizers", more)
            )


def _show_written(state: AnalyzeState, reports: dict[TokenCounter, ChatReport]) -> None:
    written = {
        tokenizer: report.text
        for tokenizer, report in reports.items()
        if report.text and isinstance(tokenizer, Tokenizer)
    }
    if not written:
        return
    heading("What the model receives")
    if any(reports[tokenizer].estimated for tokenizer in written):
        notice(
            "A part that a template has no place for is counted above, but not shown here.",
            "caption",
        )
    panes = []
    for tokenizer, text in written.items():
        split, report = split_text(tokenizer, text, "special"), reports[tokenizer]
        keeps_typed = not state.special_markers and tokenizer.markers_in(state.chat)
        if len(split) == report.tokens or (report.estimated and not keeps_typed):
            panes.append(Pane(tokenizer, text, split))
        else:
            # A split of the whole would give other ids: it cannot keep a typed special token as
            # text, nor encode a message apart from its header.
            notice(title(tokenizer.name), "caption")
            show_code(text)
    show_tokens(panes, "chat")
