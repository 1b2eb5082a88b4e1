"""The Share dialog: the link, what it holds, who can open it, and how to take it back."""

import json
import os
import time
from dataclasses import dataclass
from threading import Event
from urllib.parse import urlsplit

import streamlit as st

from tokcore.catalog import full_title
from tokcore.errors import TokcoreError
from tokcore.render.document import Bullets, Facts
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
from tokcore.sharing.summary import content_items, readers
from tokcore.ui.shell.folders import read_asset
from tokcore.ui.shell.sharing import OPEN_DIALOG
from tokcore.ui.shell.sign_in import needs_sign_in
from tokcore.ui.shell.snapshot import take_snapshot
from tokcore.ui.shell.state import per_visitor, shown
from tokcore.ui.widgets.document import (
    page_download,
    show,
)
from tokcore.ui.widgets.messages import guard, notice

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
    contents: list[str]
    deleted: bool = False


def _close() -> None:
    st.session_state.pop(OPEN_DIALOG, None)
    # Only a run of the whole page removes the dialog. A fragment's run would show it again.
    st.rerun()


@st.dialog("Share this page", width="medium", on_dismiss=_close)
def show_dialog(header_drawn: Event) -> None:
    """Until `header_drawn` is set, this call is part of a run that has yet to draw the page."""
    outcome, page_is_drawn = st.session_state.get(OPEN_DIALOG), header_drawn.is_set()
    if outcome is None:
        return
    with shown().unrecorded():
        if not isinstance(outcome, _Share) and not page_is_drawn:
            with st.container(key="loading-link"):
                notice("Waiting for the page's results before making the link…", "caption")
            # It asks for a rerun of the dialog alone, which waits until the page's run has ended.
            _rerun_dialog(data=time.time(), key="share-rerun", on_drawn_change=lambda: None)
            return
        if not isinstance(outcome, _Share):
            outcome = st.session_state[OPEN_DIALOG] = _share_page()
        _show_outcome(outcome)
        _offer_more(outcome)


def _show_outcome(outcome: _Share | str) -> None:
    if isinstance(outcome, str):
        notice(f"No link was made. {outcome}", "bad")
    elif outcome.deleted:
        notice("The share is deleted, and its link no longer works.", "good")
    else:
        _show_link(outcome)


def _offer_more(outcome: _Share | str) -> None:
    page_download("Download as one HTML file", key="share-html")
    if isinstance(outcome, _Share) and outcome.link.delete_url and not outcome.deleted:
        with st.expander("Delete this share"):
            _show_deletion(outcome)
    earlier = [each for each in _stored().values() if each is not outcome and not each.deleted]
    if earlier:
        with st.expander(f"Your earlier stored shares ({len(earlier)})"):
            for share in earlier:
                notice(f"{share.page.title()}: {'; '.join(share.contents)}.", "plain")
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
        share = _Share(make_link(snapshot, _base_url()), snapshot.page, content_items(snapshot))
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
            "This link works on this machine only. To show someone else, send the page's HTML "
            "file, or start `tokcore serve --host … --public-url …`.",
            "warning",
        )
    if left_out := ", ".join(map(full_title, shown().left_out)):
        notice(f"Not in the link, because the page has no result for it: {left_out}.", "warning")
    notice("The link holds what the page shows:", "plain")
    show([Bullets(share.contents), Facts(readers(share.link, needs_sign_in()))])


def _show_deletion(share: _Share) -> None:
    _delete_button(share)
    notice(
        f"To delete this {share.page.title()} share later, save this link. Keep it private:",
        "caption",
    )
    st.code(share.link.delete_url, language=None)


def _delete_button(share: _Share) -> None:
    key = f"delete-{stored_id(share.link.url)}"
    if st.button("Delete now", icon=":material/delete:", key=key):
        with guard():
            delete_link(share.link.delete_url or "")
            share.deleted = True
            st.rerun(scope="fragment")
