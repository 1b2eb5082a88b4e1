"""Under a chat's counts: cheaper tool results, and the table of models."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from tokcore.analysis.tool_results import tool_result_rewrites
from tokcore.chat.request import Request
from tokcore.render.reports.analysis_waste import rewrite_blocks
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.models import ModelComparison, show_models
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.background import task_for
from tokcore.ui.widgets.document import heading, show


def show_request_costs(
    state: AnalyzeState, request: Request, tokenizers: Sequence[TokenCounter]
) -> None:
    markers = state.markers
    with st.container(key="tool-results"):
        if any(message.role == "tool" for message in (*request.messages, *request.reply)):
            key = request, [(each.name, each.digest) for each in tokenizers], markers
            task = task_for(
                "tool results", key, lambda _: tool_result_rewrites(request, tokenizers, markers)
            )
            if task.is_ready("Trying other formats for tool results") and task.result():
                heading("Cheaper tool results")
                show(rewrite_blocks(task.result()))
    with st.container(key="chat-models"):
        if st.toggle("Compare all current models", **bind(state, "chat_models")):
            show_models(ModelComparison(state, request, tokenizers), state.report)
