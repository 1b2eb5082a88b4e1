"""Building on request, with a way to stop; until then, the example."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from tokcore.documents import Corpus
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.train.build import open_bpe
from tokcore.train.recipe import Recipe
from tokcore.train.report import BuildReport, build_and_measure, describe
from tokcore.ui.build.inputs import CORPUS_KEY, example_corpus, has_upload
from tokcore.ui.build.state import BuildState
from tokcore.ui.build.trial_text import trial_for
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.caching import cached, fingerprint
from tokcore.ui.shell.registry import MAX_TOKENIZERS, registry
from tokcore.ui.shell.state import bind, per_visitor, shown
from tokcore.ui.widgets.corpus_upload import files_of
from tokcore.ui.widgets.messages import guard, notice, progress


@dataclass(frozen=True)
class Result:
    tokenizer: Tokenizer
    report: BuildReport
    corpus: Corpus | None
    """What it was built from, if that is still at hand."""


@dataclass
class _LastBuild:
    unfinished: bool = False
    inputs: Hashable = None


def build_on_request(
    state: BuildState, corpus: Corpus | None, recipe: Recipe | None
) -> Result | None:
    last = per_visitor("build.last", _LastBuild)
    inputs = fingerprint([files_of(CORPUS_KEY), recipe, state.size, state.opens_files])
    with st.container(horizontal=True, vertical_alignment="center"):
        ready = state.opens_files or (corpus is not None and recipe is not None)
        label = "Open" if state.opens_files else "Build"
        asked = st.button(label, type="primary", disabled=not ready, key="build-start")
        stop_slot = st.empty()
        if not state.opens_files:
            st.toggle("Compare all modes", help=help_for("held-out text"), **bind(state, "compare"))
    # One container whatever is said in it, so that what follows keeps its place.
    with st.container():
        if last.unfinished and not asked:
            notice("The build was stopped, and nothing was changed.", "note")
        last.unfinished = asked
        if asked:
            # Pressing it reruns the page, which ends this run at its next report of progress.
            stop_slot.button("Stop", icon=":material/stop_circle:")
            with guard():
                _keep(state, *_build(state, corpus, recipe))
                last.inputs = inputs
            last.unfinished = False
            stop_slot.empty()
        with guard():
            if state.report and state.built in registry():
                if last.inputs not in (None, inputs):
                    notice(
                        f"The inputs have changed. Press {label} to update the result below.",
                        "note",
                    )
                shown().add(state, "built")
                shown().add_result(state, "report", state.report)
                at_hand = corpus if last.inputs == inputs else None
                return Result(registry().tokenizer(state.built), state.report, at_hand)
            if recipe and not has_upload():
                with progress("Building the example") as bar:
                    built = _example(recipe, state.size, state.compare, progress=bar)
                return Result(*built, example_corpus())
            if corpus and recipe and not asked:
                notice(f"Press Build to make the vocabulary from {corpus.name}.", "note")
    return None


def _build(
    state: BuildState, corpus: Corpus | None, recipe: Recipe | None
) -> tuple[Tokenizer, BuildReport]:
    if corpus is None or recipe is None:
        encoder, merges = (files[0] if files else None for files in (state.encoder, state.merges))
        tokenizer = open_bpe(encoder, merges)
        return tokenizer, describe(tokenizer, "bpe")
    if len(registry().refs()) >= MAX_TOKENIZERS:
        raise TokcoreError(
            f"You have reached the limit of {MAX_TOKENIZERS} tokenizers of your own. Remove one "
            "under Upload, next to any tokenizer list, and build again."
        )
    with progress(corpus.name) as bar:
        return build_and_measure(corpus, recipe, state.size, compare=state.compare, progress=bar)


def _keep(state: BuildState, tokenizer: Tokenizer, report: BuildReport) -> None:
    state.built = registry().add(tokenizer)
    state.report = report.model_copy(update={"tokenizer": state.built})
    state.trial = trial_for(tokenizer, state.trial)


@cached(entries=6)
def _example(
    recipe: Recipe, size: int, compare: bool, *, progress: Progress
) -> tuple[Tokenizer, BuildReport]:
    return build_and_measure(example_corpus(), recipe, size, compare=compare, progress=progress)
