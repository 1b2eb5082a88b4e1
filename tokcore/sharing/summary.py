"""What a sharer is told about a link."""

from collections.abc import Iterator
from typing import Any

from tokcore.catalog import title
from tokcore.sharing.links import Link
from tokcore.sharing.snapshot import Snapshot
from tokcore.util.wording import listed

_NAMED = 6
_PREVIEW = 40
_FROM_CORPUS = {"corpus": "report", "build": "report", "edit": "from_corpus"}
"""By page, the field that travels in place of a corpus."""


def contents(snapshot: Snapshot) -> str:
    """What travels, in a sentence."""
    public: list[str] = []
    private: list[str] = []
    for tokenizer in snapshot.tokenizers.values():
        (public if tokenizer.source.origin else private).append(title(tokenizer.name))
    parts = ["All that you typed or chose on this page"]
    if text := snapshot.state.get("text"):
        # The text follows the visitor from page to page, so this page may not be showing it.
        start = " ".join(text[:_PREVIEW].split()) + "…" * (len(text) > _PREVIEW)
        parts.append(f"the whole text, “{start}” ({len(text):,} characters)")
    if files := list(_upload_names(snapshot.state)):
        parts.append(f"a full copy of {listed(files, _NAMED)}")
    if snapshot.state.get(_FROM_CORPUS.get(snapshot.page, "")):
        parts.append("what was made from the corpus, words from it included, but not its files")
    if private:
        parts.append(f"the files of {listed(private, _NAMED)}")
    if public:
        parts.append(f"the exact version of {listed(public, _NAMED)}")
    return "; ".join(parts) + "."


def readers(link: Link, needs_sign_in: bool) -> list[tuple[str, str]]:
    """Where the content is kept and who can open it, as labelled lines."""
    if not link.delete_url:
        kept = "In the link itself, so it cannot be taken back. Nothing is stored on the server."
        who = "Anyone who has the link. With its address changed, it opens on any tokcore."
    else:
        kept = "On this server, until you or its operator delete it."
        gate = "can sign in here" if needs_sign_in else "can reach this server"
        who = f"Anyone who has the link and {gate}, and the server's operator."
    return [("It is kept", kept), ("Who can open it", who)]


def _upload_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and value.keys() == {"name", "digest"}:
        yield value["name"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _upload_names(item)
