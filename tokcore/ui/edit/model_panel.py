"""The Edit page's parts about the model: its size, its command, and its under-trained tokens."""

from __future__ import annotations

import shlex
import time

import streamlit as st

from tokcore.documents.files import Upload
from tokcore.edit import Editor
from tokcore.edit.under_trained import step_for
from tokcore.errors import TokcoreError
from tokcore.render.reports.model_size import size_sentence
from tokcore.report import Progress
from tokcore.tokenizer import Tokenizer
from tokcore.ui.edit.proposal import Proposal
from tokcore.ui.edit.state import EditState
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.loading import RETRY_SECONDS, offered
from tokcore.ui.shell.state import bind
from tokcore.ui.widgets.document import file_name, heading, show_code
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.model_weights import model_input, under_trained
from tokcore.ui.widgets.uploads import upload_files
from tokcore.weights.configs import CONFIG_FILE, parse_config, read_json
from tokcore.weights.estimate import TableLayout, table_layout
from tokcore.weights.sources import open_public_model, own_hub_id

_TOKENIZER, _MODEL = "TOKENIZER_FOLDER", "MODEL_FOLDER"


def under_trained_form(state: EditState, source: Tokenizer) -> Proposal | None:
    model = model_input(state, source) or own_hub_id(source)
    st.number_input("At most this many, the likeliest first", 1, 10**9, **bind(state, "k"))
    if not model:
        notice("Name a model that uses this tokenizer.", "caption")
        return None
    limit = state.k

    def make(trial: Editor, progress: Progress) -> None:
        candidates = under_trained(source, model, progress=progress)
        trial.apply(step_for(trial.version, candidates, limit))

    return Proposal((model, limit), make)


def show_model(state: EditState, editor: Editor, trial: Editor | None) -> None:
    """What the steps do to the model's size, and the command that applies them to its weights."""
    source = editor.source
    if not editor.changes:
        # Before a step is applied the panel's inputs are not shown, so they are not used.
        if (
            trial
            and (own := own_hub_id(source))
            and isinstance(known := _layout(source, own), TableLayout)
        ):
            notice(_size(known, trial, f"With this step, {own}"), "plain")
        return
    heading("Apply it to the model")
    answer = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        in_form = state.action == "delete" and state.deletion == "under_trained"
        typed = state.weights.strip() if in_form else model_input(state, source)
    with right:
        files = upload_files(state, "weights_config", "Or its config.json", multiple=False)
    model = typed or ("" if files else own_hub_id(source))
    with answer:
        _show_size(editor, trial, files[0] if files else model)
        _show_command(state, editor, model)


def _show_size(editor: Editor, trial: Editor | None, config: Upload | str | None) -> None:
    if not config:
        notice("Name the model or upload its config below to see how its size changes.", "plain")
    elif isinstance(layout := _layout(editor.source, config), TableLayout):
        name = config if isinstance(config, str) else "the model"
        notice(_size(layout, editor, f"By its config, {name}"), "lead")
        if trial:
            notice(_size(layout, trial, "With the previewed step too, it"), "plain")
    else:
        notice(f"The change in size is unknown. {layout}", "warning")


def _size(layout: TableLayout, editor: Editor, subject: str) -> str:
    return size_sentence(layout.resized_to(int(editor.version.draft.ids[-1]) + 1), subject)


def _show_command(state: EditState, editor: Editor, model: str | None) -> None:
    is_public = editor.source.source.origin or state.tokenizer in offered()
    tokenizer, name = state.tokenizer if is_public else _TOKENIZER, editor.version.name
    words = ["tokcore", "edit", "-t", tokenizer, "--recipe", recipe_file(editor)]
    words += ["--weights", model or _MODEL, "--save-model", file_name(f"{name}-model")]
    paths = " and ".join(each for each in (_TOKENIZER, _MODEL) if each in words)
    own_paths = f" Put your own path in place of {paths}." if paths else ""
    notice(f"Download the Recipe above, and run this where you saved it.{own_paths}", "caption")
    show_code(shlex.join(words))


def recipe_file(editor: Editor) -> str:
    return file_name(f"{editor.version.name}-recipe.json")


def _layout(source: Tokenizer, config: Upload | str) -> TableLayout | str:
    with st.spinner("Reading the model's config"):
        return _layout_or_error(source, config, int(time.monotonic() // RETRY_SECONDS))


@cached(entries=4)
def _layout_or_error(source: Tokenizer, config: Upload | str, period: int) -> TableLayout | str:
    """An error is kept for the `period` too, so that a Hub that is down delays only one run."""
    try:
        if isinstance(config, Upload):
            return table_layout(config.name, parse_config(config.data, config.name), source)
        return table_layout(config, read_json(open_public_model(config), CONFIG_FILE), source)
    except TokcoreError as error:
        return str(error)
