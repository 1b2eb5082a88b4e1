"""The table of models for a text or a request. It fills in as tokenizers arrive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import suppress
from copy import copy
from typing import cast

import streamlit as st

from tokcore.analysis.model_comparison import Outcome, count_models, distinct_models, price_models
from tokcore.analysis.models_report import ModelsReport
from tokcore.catalog.current_models import default_models
from tokcore.catalog.families import family_of
from tokcore.catalog.models import Model
from tokcore.catalog.prices import price_for
from tokcore.chat.request import Request
from tokcore.errors import TokcoreError
from tokcore.render.reports import model_table, models
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.ui.analyze.efficiency.controls import ask_volume
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.analyze.state import AnalyzeState
from tokcore.ui.shell.loading import public_loading
from tokcore.ui.widgets.background import task_for
from tokcore.ui.widgets.document import show
from tokcore.ui.widgets.model_rows import show_model_rows

_DOWNLOAD_SECONDS = 30
"""A file waits this long for tokenizers, and then lists the rest as pending."""


class _Counts:
    """The current models and the page's own, counted in the background."""

    def __init__(
        self, subject: str | Request, own: list[Model], markers: Markers, prompt: bool
    ) -> None:
        self._subject, self._own, self._markers, self._prompt = subject, own, markers, prompt
        self.outcomes: dict[str, Outcome] = {}

    def __call__(self, progress: Progress) -> None:
        listed = [model for model in _with_current(self._own) if model.family]
        for counted in count_models(self._subject, listed, self._markers, self._prompt, _load):
            self.outcomes = self.outcomes | counted
            progress(len(self.outcomes) / len(listed), f"{len(self.outcomes)} of {len(listed)}")


class ModelComparison:
    """Holds one run's inputs. Its methods use no Streamlit, so a download can call them."""

    def __init__(
        self, state: AnalyzeState, subject: str | Request, tokenizers: Sequence[TokenCounter]
    ) -> None:
        options, self._subject = state.report, subject
        is_output = isinstance(subject, str) and options.use_case == "generation"
        self.needs = options.needs if is_output else options.request_needs
        self._own = list(_models_of(tokenizers, options))
        prompt = isinstance(subject, Request) and state.generation_prompt
        key = subject, [model.name for model in self._own], state.markers, prompt
        self.task = task_for("models", key, _Counts(subject, self._own, state.markers, prompt))

    def report(self) -> ModelsReport:
        """With the counts that are ready."""
        counts = cast(_Counts, self.task.work)
        return price_models(self._subject, _with_current(self._own), counts.outcomes, self.needs)

    def final_report(self) -> ModelsReport:
        wait([self.task.start()], _DOWNLOAD_SECONDS)
        return self.report()


def show_models(comparison: ModelComparison, options: ReportOptions) -> None:
    with st.container(horizontal=True):
        ask_volume(options, with_reply=comparison.needs.use_case == "inference")
    with st.container():
        if comparison.task.is_ready("Counting models", rerun_on_progress=True):
            comparison.task.result()
    report = comparison.report()
    priced, budget = models.priced(report), report.needs.budget
    show([model_table.lead(report.rows, priced, budget)])
    show_model_rows(report.rows, priced, budget)
    show(models.notes(report))


def _models_of(tokenizers: Sequence[TokenCounter], options: ReportOptions) -> Iterator[Model]:
    """The listed model that each built-in tokenizer on the page is priced as."""
    for tokenizer in tokenizers:
        with suppress(TokcoreError):
            family = family_of(tokenizer)
            price = price_for(tokenizer, options.models.get(tokenizer.name))
            if family and price.key and price.output_rates:
                yield Model(price.key, family, price)


def _with_current(own: list[Model]) -> list[Model]:
    return distinct_models([*default_models(), *own])


def _load(name: str) -> TokenCounter:
    loading = public_loading(name)
    if error := loading.exception():
        # Raising the kept error itself would chain this visitor's frames to it.
        raise copy(error)
    return loading.result()
