"""Converts a page's state, with its tokenizers and files, to a snapshot and back."""

from __future__ import annotations

from tokcore.errors import TokcoreError
from tokcore.sharing.snapshot import Snapshot
from tokcore.ui.shell.navigation import PAGES, go_to, state_class
from tokcore.ui.shell.registry import registry
from tokcore.ui.shell.state import Attachments, TextState, shown, visit
from tokcore.util.validation import validating


def take_snapshot() -> Snapshot:
    """The fields that the page showed in its last run. The receiver gets defaults for the rest."""
    if refusal := shown().refusal:
        raise TokcoreError(refusal)
    page, attachments = visit().page, Attachments()
    part, include = shown().part_of(visit().state_of(page, state_class(page)))
    # `round_trip` leaves out computed fields, which opening the link would refuse.
    state = part.model_dump(mode="json", include=include, context=attachments, round_trip=True)
    tokenizers = {ref: registry().get(ref) for ref in attachments.refs if ref}
    return Snapshot(page, state, tokenizers, attachments.files)


def restore(snapshot: Snapshot) -> None:
    """Load a snapshot into its page. On an error, nothing changes."""
    if snapshot.page not in PAGES:
        raise TokcoreError("The link is for a page that this version of tokcore does not have.")
    with registry().transaction():
        refs = {
            ref: registry().pin(ref, tokenizer) for ref, tokenizer in snapshot.tokenizers.items()
        }
        with validating("The link holds a setting that this version of tokcore cannot use"):
            state = state_class(snapshot.page).model_validate(
                snapshot.state, context=Attachments(refs, snapshot.files), extra="forbid"
            )
    latest = visit().latest_text
    if isinstance(state, TextState) and latest and "text" not in snapshot.state:
        state.text = latest.text
    visit().adopt(snapshot.page, state)
    if snapshot.page != visit().page:
        go_to(snapshot.page)
