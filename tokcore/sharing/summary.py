"""What a sharer is told about a link."""

from collections.abc import Callable, Iterator
from typing import Any

from tokcore.catalog import title
from tokcore.sharing.bundle import Manifest, Pin
from tokcore.sharing.labels import field_label, field_value
from tokcore.sharing.links import Link
from tokcore.sharing.snapshot import Snapshot
from tokcore.util.wording import counted, listed

_NAMED = 6
_PREVIEW = 40
_NOT_ENTERED = ("op", "form", "characters", "counts", "revision")


def contents(snapshot: Snapshot) -> str:
    return "; ".join(content_items(snapshot)) + "."


def content_items(snapshot: Snapshot | Manifest) -> list[str]:
    """Everything in a snapshot. A field that is not a text, file or result is a setting."""
    items, settings = [], []
    for path, value in _fields(snapshot.page, snapshot.state):
        field = path.rpartition(".")[2]
        name = field_label(field)
        if path in _RESULTS:
            items.append(_RESULTS[path](value))
        elif _is_upload(value):
            items.append(f"a full copy of {value['name']}")
        elif isinstance(value, str) and (name == "text" or len(value) > _PREVIEW or "\n" in value):
            start = " ".join(value[:_PREVIEW].split()) + "…" * (len(value) > _PREVIEW)
            items.append(f"the whole “{name}” box: “{start}” ({counted(len(value), 'character')})")
        elif not (isinstance(value, str) and value in snapshot.tokenizers):
            said = {True: "on", False: "off"}[value] if isinstance(value, bool) else value
            settings.append(f"{name} = {field_value(field, said)}")
    public: list[str] = []
    private: list[str] = []
    for tokenizer in snapshot.tokenizers.values():
        origin = tokenizer.origin if isinstance(tokenizer, Pin) else tokenizer.source.origin
        (public if origin else private).append(title(tokenizer.name))
    groups = {"the files of": private, "the exact version of": public, "the settings:": settings}
    return items + [f"{opening} {', '.join(names)}" for opening, names in groups.items() if names]


def readers(link: Link, needs_sign_in: bool) -> list[tuple[str, str]]:
    """Where the content is kept and who can open it, as labelled lines."""
    if not link.delete_url:
        kept = "In the link itself, so it cannot be deleted. Nothing is stored on the server."
        who = "Anyone who has the link. It also opens on any other tokcore server."
    else:
        kept = "On this server, until you or its operator delete it."
        gate = "can sign in here" if needs_sign_in else "can reach this server"
        who = f"Anyone who has the link and {gate}, and the server's operator."
    return [("Where it is stored", kept), ("Who can open it", who)]


def _fields(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each value that is set, with its dotted path. A result or an upload is one value."""
    if value in (None, "", [], {}):
        return
    if path in _RESULTS or _is_upload(value) or not isinstance(value, dict | list):
        yield path, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _fields(f"{path}.{name}", item)
    else:
        for item in value:
            yield from _fields(path, item)


def _is_upload(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"name", "digest"}


def _corpus_name(name: str | None) -> str:
    return f"the corpus “{name}”" if name else "the corpus"


def _corpus_report(report: dict[str, Any]) -> str:
    breaks = (report.get("caching") or {}).get("breaks") or ()
    quotes = ", and the excerpts of prompts," * any(each.get("later_excerpt") for each in breaks)
    return (
        f"the report on {_corpus_name(report.get('corpus'))}, with the file names, record ids, "
        f"groups, tools and words{quotes} that the page shows, but not its files"
    )


def _build_report(report: dict[str, Any]) -> str:
    if not report.get("corpus"):
        return "the report on the tokenizer that was opened"
    return (
        f"the report on the build from {_corpus_name(report['corpus'])}, but not its files (the "
        "vocabulary contains words from it)"
    )


def _steps(opening: str, steps: list[dict[str, Any]]) -> str:
    def described(step: dict[str, Any]) -> str:
        action: str = step["op"].replace("_", " ")
        if step["op"] == "extend":
            return f"{action} (with the words and word parts learned from a corpus)"
        if "vocab" in step:
            return f"{action} (with the tokens that {step['other']} also has)"
        entered = {name: value for name, value in step.items() if name not in _NOT_ENTERED}
        parts = [
            value if isinstance(value, str) else f"{field_label(path[1:])} = {value}"
            for path, value in _fields("", entered)
            if not isinstance(value, bool)
        ]
        said = [listed(parts, _NAMED)] if parts else []
        said += ["with how often a corpus uses each token"] if step.get("counts") else []
        return f"{action} ({', '.join(said)})" if said else action

    return f"{opening} {', '.join(map(described, steps))}"


_RESULTS: dict[str, Callable[[Any], str]] = {
    "corpus.report": _corpus_report,
    "build.report": _build_report,
    "build.check.on_corpus": lambda _: "the check's findings on the start of the corpus",
    "compare.corpus_usage": lambda used: (
        f"token counts by script for {_corpus_name(used['usage']['source'])}"
    ),
    "languages.sentences": lambda copy: (
        f"every sentence that was measured in {copy['name']}, but no other columns, rows or files"
    ),
    "edit.steps": lambda steps: _steps("the applied steps:", steps),
    "edit.from_corpus": lambda step: _steps("the previewed step:", [step]),
    "edit.curve": lambda _: "the curve of sizes that was measured on the corpus",
}
"""By page and field, the values that are too large to list."""
