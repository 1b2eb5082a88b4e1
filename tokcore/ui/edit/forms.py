"""The inputs of the next step."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

import streamlit as st

from tokcore.edit import Editor
from tokcore.edit.marks import scripts_with_marks
from tokcore.edit.steps import LATEST_REVISION, Form, read_recipe
from tokcore.ui.edit import corpus_forms
from tokcore.ui.edit.model_panel import under_trained_form
from tokcore.ui.edit.proposal import Proposal, choose, token_lines
from tokcore.ui.edit.session import EditSession
from tokcore.ui.edit.state import EditState
from tokcore.ui.glossary import help_for
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.uploads import upload_files
from tokcore.vocabulary.group_titles import script_title
from tokcore.vocabulary.token_labels import SPACE

_ACTIONS = {
    "add": "Add",
    "extend": "Extend from a corpus",
    "delete": "Delete",
    "trim": "Trim to a corpus",
    "marks": "Keep a script's marks",
    "recipe": "Replay a recipe",
}
_ADDITIONS = {"words": "Whole words", "tokens": "Tokens as written", "merges": "Merges"}
_DELETIONS = {
    "tokens": "These tokens",
    "containing": "Tokens that contain a text",
    "script": "Tokens in a script",
    "pattern": "Tokens that match a pattern",
    "rarest": "The rarest tokens",
    "under_trained": "Tokens that the model barely learned",
    "overlap": "Tokens that another tokenizer also has",
    "merges": "Merges outside another vocabulary",
}
_SPELLING = "Tokens, one per line"
_ADD_HELP = "A leading space is part of the token, and can be typed as ␣. `Ġthe` works too."
_DELETE_HELP = (
    r"Write a token as tables show it (`␣the`, `\n`), as plain text, or as stored (`Ġthe`). "
    r"For a backslash followed by n, write `\\n`."
)


def next_step(session: EditSession, editor: Editor) -> Proposal | None:
    """None until the inputs make a step."""
    proposal = _form(session, editor)
    _update_revision(session)
    return proposal


def _update_revision(session: EditSession) -> None:
    """An old link previews its step under the old rules, until the visitor changes the form."""
    state = session.state
    form = (state.tokenizer, state.action, state.addition, state.deletion)
    inputs = (*form, state.to_add, state.to_delete, state.exclude, state.count)
    session.first_inputs = session.first_inputs or inputs
    if inputs != session.first_inputs:
        state.revision = LATEST_REVISION
    shown().add(state, "revision")
    if state.revision != LATEST_REVISION and state.action in ("add", "extend"):
        notice(
            "This link shows the step as an earlier version of tokcore made it. Change any input "
            "to use the current rules, which affect fewer other words.",
            "caption",
        )


def _form(session: EditSession, editor: Editor) -> Proposal | None:
    state = session.state
    st.pills(
        "Next step",
        list(_ACTIONS),
        format_func=_ACTIONS.__getitem__,
        wrap=True,
        **bind(state, "action"),
    )
    match state.action:
        case "add":
            return _add(state)
        case "extend":
            return corpus_forms.extend(session, editor)
        case "delete":
            return _delete(session, editor)
        case "trim":
            return corpus_forms.trim(session, editor)
        case "marks":
            return _marks(state)
        case "recipe":
            return _recipe(state)
    return None


def _add(state: EditState) -> Proposal | None:
    choose("What to add", state, "addition", _ADDITIONS)
    if state.addition == "merges":
        merges = token_lines(
            "Merges, one per line: two tokens with a space between them",
            state,
            "to_add",
            "Ġmy ocard",
        )
        return Proposal(merges, lambda trial, _: trial.add_merges(merges)) if merges else None
    as_words = state.addition == "words"
    label = "Words, one per line" if as_words else _SPELLING
    tokens = token_lines(label, state, "to_add", "myocardial")
    if state.revision > 1:
        tokens = tuple(token.replace(SPACE, " ") for token in tokens)
    if not as_words:
        st.caption(_ADD_HELP)
    skip = st.checkbox("Skip those that cannot be added", **bind(state, "skip_refused"))
    if not tokens:
        return None
    return Proposal(
        (tokens, as_words, skip),
        lambda trial, _: trial.add_tokens(tokens, as_words=as_words, skip_refused=skip),
        way_out=partial(_offer_single_words, state, tokens),
    )


def _offer_single_words(state: EditState, tokens: Sequence[str]) -> None:
    def take_apart() -> None:
        # As a token, a word inside a phrase has the space before it.
        word = r"\S+" if state.addition == "words" else r" ?\S+"
        state.to_add = "\n".join(dict.fromkeys(re.findall(word, "\n".join(tokens))))

    if any(len(token.split()) > 1 for token in tokens):
        st.button("Add each word separately", type="primary", on_click=take_apart)


def _delete(session: EditSession, editor: Editor) -> Proposal | None:
    state = session.state
    st.selectbox(
        "What to delete",
        list(_DELETIONS),
        format_func=_DELETIONS.__getitem__,
        **bind(state, "deletion"),
    )
    match state.deletion:
        case "tokens" | "containing":
            tokens = token_lines(_SPELLING, state, "to_delete", "␣the")
            st.caption(_DELETE_HELP)
            exact = state.deletion == "tokens"
            delete = Editor.delete_tokens if exact else Editor.delete_unwanted_tokens
            form: Form = "label" if state.revision > 1 else "auto"
            return Proposal(tokens, lambda t, _: delete(t, tokens, form=form)) if tokens else None
        case "script":
            options = dict.fromkeys([*corpus_forms.scripts_in(editor), *state.scripts])
            st.multiselect(
                "Scripts",
                options,
                format_func=script_title,
                help=help_for("script"),
                **bind(state, "scripts"),
            )
            scripts = tuple(state.scripts)
            return Proposal(scripts, lambda t, _: t.delete_scripts(scripts)) if scripts else None
        case "pattern":
            st.text_input(
                "Regular expression, matched against each token's text without its leading space",
                placeholder=r"^\d{3,}$",
                **bind(state, "pattern"),
            )
            pattern = state.pattern
            return Proposal(pattern, lambda t, _: t.delete_pattern(pattern)) if pattern else None
        case "under_trained":
            return under_trained_form(state, editor.source)
        case "rarest":
            return corpus_forms.rarest(session, editor)
    if (other := pick_tokenizer(state, "other", "Other tokenizer", must_split=False)) is None:
        return None
    overlap = state.deletion == "overlap"
    against = Editor.delete_overlaps if overlap else Editor.delete_inappropriate_merges
    return Proposal(other.digest, lambda trial, _: against(trial, other))


def _marks(state: EditState) -> Proposal | None:
    st.multiselect(
        "Scripts whose vowel signs and other marks should stay in their words",
        dict.fromkeys([*sorted(scripts_with_marks(), key=script_title), *state.mark_scripts]),
        format_func=script_title,
        help=help_for("script"),
        **bind(state, "mark_scripts"),
    )
    scripts = tuple(state.mark_scripts)
    return Proposal(scripts, lambda trial, _: trial.keep_marks(scripts)) if scripts else None


def _recipe(state: EditState) -> Proposal | None:
    files = upload_files(state, "recipe", "Recipe from an earlier edit", multiple=False)
    if not files:
        return None
    file = files[0]
    return Proposal(file.digest, lambda trial, _: trial.replay(read_recipe(file.data, file.name)))
