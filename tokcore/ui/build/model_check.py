"""Checking a tokenizer against a model's config and a sample."""

from hashlib import sha256

import streamlit as st

from tokcore.documents.files import Upload
from tokcore.documents.sampling import first_texts
from tokcore.tokenizer import Tokenizer
from tokcore.train.check import check_model
from tokcore.train.findings import CheckReport
from tokcore.train.model_config import ConfigSource
from tokcore.train.style_check import in_mode
from tokcore.ui.build.build_button import Result
from tokcore.ui.build.state import CheckInputs
from tokcore.ui.shell.caching import cached
from tokcore.ui.shell.state import bind, shown
from tokcore.ui.widgets import document
from tokcore.ui.widgets.messages import notice
from tokcore.ui.widgets.pickers import pick_tokenizer
from tokcore.ui.widgets.text_input import live_text_area, wait_for_pause
from tokcore.ui.widgets.uploads import guard_encoding, upload_files

_SUBJECTS = {"built": "The one above", "other": "Another tokenizer"}
_SPLITTINGS = {"saved": "As saved", "char": "Characters", "word": "Words", "spaces": "Spaces"}


def show_check(inputs: CheckInputs, result: Result | None) -> None:
    document.heading("Check against a model", major=True)
    left, right = st.columns(2)
    with left:
        if result:
            st.radio(
                "Check",
                list(_SUBJECTS),
                format_func=_SUBJECTS.__getitem__,
                horizontal=True,
                **bind(inputs, "subject"),
            )
        own = result if inputs.subject == "built" else None
        tokenizer = (
            own.tokenizer
            if own
            else pick_tokenizer(inputs, "other", "Tokenizer to check", must_split=False)
        )
        listed = tokenizer is not None and tokenizer.pipeline.model_type == "WordPiece"
        if listed:
            st.radio(
                "Split text by",
                list(_SPLITTINGS),
                format_func=_SPLITTINGS.__getitem__,
                horizontal=True,
                help="How your training code splits text before it looks up tokens in vocab.txt.",
                **bind(inputs, "splitting"),
            )
        corpus = result.corpus if result else None
        hint = (
            f"Paste some text, or leave this empty to use the start of {corpus.name}"
            if own and corpus
            else "Paste some text"
        )
        live_text_area("Sample", inputs, "sample", height=90, placeholder=hint)
    with right:
        config = _choose_config(inputs)
    if tokenizer is None:
        return
    with guard_encoding(inputs, "config_encoding"):
        sample = [inputs.sample] if inputs.sample.strip() else None
        seen = corpus if sample is None and own else None
        if seen:
            sample = first_texts(seen)
        splitting = inputs.splitting if listed else "saved"
        key = _digest(tokenizer, splitting, config)
        shared = inputs.on_corpus.get(key) if sample is None and own else None
        if sample is None and config is None and not shared:
            notice("Add the model's config, a sample, or both.", "note")
            return
        wait_for_pause()
        report = shared or _check(tokenizer, splitting, config, sample, inputs.config_encoding)
        inputs.on_corpus = {key: report} if seen or shared else {}
        shown().add(inputs, "on_corpus")
        document.show(report.document().blocks)
        if seen or shared:
            notice(
                "This sample comes from the training corpus, so new text may be covered less.",
                "caption",
            )
        if config is None:
            notice("Add the model's config to check the ids as well.", "caption")


def _digest(tokenizer: Tokenizer, splitting: str, config: ConfigSource | None) -> str:
    stated = config.data if isinstance(config, Upload) else config
    return sha256(repr((tokenizer.digest, splitting, stated)).encode()).hexdigest()


def _choose_config(inputs: CheckInputs) -> ConfigSource | None:
    if files := upload_files(
        inputs, "config", "Model config", multiple=False, help="Its config.json."
    ):
        return files[0]
    st.number_input(
        "Or its vocab_size",
        1,
        10**9,
        value=None,
        placeholder="Such as 21128",
        width=220,
        **bind(inputs, "vocab_size"),
    )
    return {"vocab_size": inputs.vocab_size} if inputs.vocab_size else None


@cached(entries=4)
def _check(
    tokenizer: Tokenizer,
    splitting: str,
    config: ConfigSource | None,
    sample: list[str] | None,
    encoding: str | None,
) -> CheckReport:
    if splitting == "char":
        tokenizer = in_mode(tokenizer, "char")
    elif splitting != "saved":
        tokenizer = in_mode(tokenizer, "word", "spaces" if splitting == "spaces" else None)
    return check_model(tokenizer, config, sample, encoding=encoding)
