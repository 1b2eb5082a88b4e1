"""The Share button, and opening the link in the address bar."""

from dataclasses import dataclass
from threading import Event

import streamlit as st

from tokcore.errors import TokcoreError
from tokcore.sharing.address import PARAMETER
from tokcore.ui.shell.state import per_visitor, start_run
from tokcore.ui.widgets.messages import guard, notice

OPEN_DIALOG = "share-dialog"
"""In the session while the dialog is open: True, until it has something to show."""


@dataclass
class _Arrival:
    """The latest link. It stays in the address, for a reload, but is opened once."""

    code: str | None = None
    failure: str = ""
    deleted: str | None = None
    """The delete link that was last used."""


def share_button() -> None:
    start_run()
    header_drawn = Event()
    with st.container(width="content"):
        _share_fragment(header_drawn)
    header_drawn.set()


@st.fragment
def _share_fragment(header_drawn: Event) -> None:
    """A fragment, so that a click waits for the page's run to end instead of cancelling it."""
    if st.button("Share", icon=":material/share:", type="primary", key="share"):
        st.session_state[OPEN_DIALOG] = True
    # Drawn at each run until it is dismissed, or a page that reruns by itself would close it.
    if OPEN_DIALOG in st.session_state:
        from tokcore.ui.shell.sharing_dialog import show_dialog

        show_dialog(header_drawn)


def open_link() -> None:
    """Restore what the address holds. A link that fails changes nothing."""
    code = st.query_params.get(PARAMETER)
    if code is None:
        return
    from tokcore.sharing.links import is_delete_link

    arrival = per_visitor("arrival", _Arrival)
    if is_delete_link(code):
        _offer_deletion(code, arrival)
        return
    if arrival.code != code:
        _open(code, arrival)
    if arrival.failure:
        notice(f"{arrival.failure} The page below is not what was shared.", "bad")
        st.button("Dismiss", on_click=st.query_params.clear)


def _open(code: str, arrival: _Arrival) -> None:
    from tokcore.sharing.links import read_link
    from tokcore.ui.shell.snapshot import restore

    try:
        with st.spinner("Opening the link"):
            snapshot = read_link(code)
        arrival.code, arrival.failure = code, ""
        restore(snapshot)
    except TokcoreError as error:
        arrival.code, arrival.failure = code, str(error)


def _offer_deletion(code: str, arrival: _Arrival) -> None:
    """Deleting needs a click, since chat and mail programs open links to preview them."""
    from tokcore.sharing.links import delete_link

    question = st.empty()
    if arrival.deleted != code:
        with question.container(), guard():
            _describe_share(code)
            if st.button("Delete share", icon=":material/delete:"):
                delete_link(code)
                arrival.deleted = code
    if arrival.deleted == code:
        with question:
            notice("The share is deleted.", "good")
    st.stop()


def _describe_share(code: str) -> None:
    from tokcore.render.document import Bullets
    from tokcore.sharing.links import share_to_delete
    from tokcore.sharing.summary import content_items
    from tokcore.ui.widgets.document import show

    share, manifest = share_to_delete(code)
    when = f"{share.created:%Y-%m-%d at %H:%M} UTC"
    notice(
        f"Delete your share of the {share.page.title()} page, made on {when}? "
        "Its link will stop working, and this cannot be undone.",
        "warning",
    )
    notice(f"Its link ends in {share.id}.", "plain")
    if manifest:
        notice("It contains:", "plain")
        show([Bullets(content_items(manifest))])
