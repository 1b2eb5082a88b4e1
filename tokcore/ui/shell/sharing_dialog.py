"""The Share dialog: the link, what it holds, who can open it, and how to take it back."""

import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st

from tokcore.errors import TokcoreError
from tokcore.render.document import Facts
from tokcore.sharing.address import (
    PUBLIC_URL_VARIABLE,
    clean_public_url,
    host_of,
    is_this_machine,
)
from tokcore.sharing.bundle import digest_of
from tokcore.sharing.links import Link, delete_link, make_link, stored_id
from tokcore.sharing.snapshot import Snapshot
from tokcore.sharing.store import Store
from tokcore.sharing.summary import contents, readers
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.sharing import OPEN_DIALOG
from tokcore.ui.shell.sign_in import needs_sign_in
from tokcore.ui.shell.snapshot import take_snapshot
from tokcore.ui.shell.state import per_visitor
from tokcore.ui.widgets.document import LazyReport, page_report, report_download, show
from tokcore.ui.widgets.messages import guard, notice

_LINK_SLOT = "share-link-slot"

_copy_button = st.components.v2.component(
    "tokcore_copy",
    html='<input readonly tabindex="-1" aria-hidden="true"><button aria-live="polite"></button>',
    css=read_asset("sharing/copy.css"),
    js=read_asset("sharing/copy.js"),
)
_rerun_dialog = st.components.v2.component(
    "tokcore_rerun", js="export default (part) => { part.setTriggerValue('drawn', true); }"
)


@dataclass
class _Share:
    link: Link
    page: str
    contents: str
    deleted: bool = False


def _close() -> None:
    st.session_state.pop(OPEN_DIALOG, None)


@st.dialog("Share this page", width="medium", on_dismiss=_close)
def show_dialog(draws: Iterator[int]) -> None:
    """`draws` counts from 0 in each run of the page; later ones are the dialog's own reruns."""
    slot = st.session_state[_LINK_SLOT] = st.empty()
    if st.session_state.get(OPEN_DIALOG) is True:
        if next(draws) == 0:
            with slot.container(key="loading-link"):
                notice("Making the link, once the page has its results…", "caption")
            # A page writes results, such as a corpus report, into its state after this is drawn.
            # A rerun of the dialog alone waits until the page's run has ended.
            _rerun_dialog(data=time.time(), key="share-rerun", on_drawn_change=lambda: None)
            return
        st.session_state[OPEN_DIALOG] = _share_page(), page_report()
    if OPEN_DIALOG in st.session_state:
        outcome, report = st.session_state[OPEN_DIALOG]
        with slot.container():
            _show_outcome(outcome)
        _offer_more(outcome, report)


def show_link_early() -> None:
    outcome = _share_page()
    with st.session_state[_LINK_SLOT].container():
        _show_outcome(outcome)


def _show_outcome(outcome: _Share | str) -> None:
    if isinstance(outcome, str):
        notice(f"No link was made. {outcome}", "bad")
    elif outcome.deleted:
        notice("The share is deleted, and its link no longer works.", "good")
    else:
        _show_link(outcome)


def _offer_more(outcome: _Share | str, report: tuple[LazyReport, str] | None) -> None:
    if report:
        report_download("Download as one HTML file", *report, "HTML", key="share-html")
    if isinstance(outcome, _Share) and outcome.link.delete_url and not outcome.deleted:
        with st.expander("Delete this share"):
            _show_deletion(outcome)
    earlier = [each for each in _stored().values() if each is not outcome and not each.deleted]
    if earlier:
        with st.expander(f"Your earlier stored shares ({len(earlier)})"):
            for share in earlier:
                notice(f"{share.page.title()}: {share.contents}", "plain")
                st.code(share.link.url, language=None)
                _delete_button(share)


def _stored() -> dict[str, _Share]:
    """This visitor's stored shares, so that sharing the same page twice stores it once."""
    return per_visitor("shares", dict)


def _share_page() -> _Share | str:
    """The share, or why there is none."""
    stored = _stored()
    try:
        snapshot = take_snapshot()
        key = _fingerprint(snapshot)
        if key in stored and Store().holds(stored_id(stored[key].link.url)):
            return stored[key]
        share = _Share(make_link(snapshot, _base_url()), snapshot.page, contents(snapshot))
    except TokcoreError as error:
        return str(error)
    if share.link.delete_url:
        stored[key] = share
    return share


def _fingerprint(snapshot: Snapshot) -> str:
    digests = [tokenizer.digest for tokenizer in snapshot.tokenizers.values()]
    return digest_of(json.dumps([snapshot.page, snapshot.state, digests]).encode())


def _base_url() -> str:
    if public_url := os.environ.get(PUBLIC_URL_VARIABLE):
        return clean_public_url(public_url)
    typed = urlsplit(st.context.url or f"http://localhost:{st.get_option('server.port')}")
    host = typed.netloc.rpartition("@")[2]
    return f"{typed.scheme}://{host}/{st.get_option('server.baseUrlPath').strip('/')}"


def _show_link(share: _Share) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.code(share.link.url, language=None)
        _copy_button(data={"label": "Copy link", "text": share.link.url}, width="content")
    if is_this_machine(host_of(share.link.url)):
        notice(
            "This link works on this machine only. To show someone else, send a report's HTML "
            "file, or start `tokcore serve --host … --public-url …`.",
            "warning",
        )
    show([Facts([("It holds", share.contents), *readers(share.link, needs_sign_in())])])


def _show_deletion(share: _Share) -> None:
    _delete_button(share)
    notice("To delete it after you close this tab, keep this second link to yourself:", "caption")
    st.code(share.link.delete_url, language=None)


def _delete_button(share: _Share) -> None:
    key = f"delete-{stored_id(share.link.url)}"
    if st.button("Delete now", icon=":material/delete:", key=key):
        with guard():
            delete_link(share.link.delete_url or "")
            share.deleted = True
            st.rerun(scope="fragment")
