"""What to look for in a template's text, and what to do about a part that is not there."""

from collections.abc import Callable, Iterator, Sequence

from tokcore.chat.encoder import unmarked
from tokcore.chat.framings.writer import EARLIER_REASONING
from tokcore.chat.readers.values import as_text, holds_text
from tokcore.chat.request import Uncounted
from tokcore.chat.segments import FramedRequest, PartKind, Segment
from tokcore.chat.templates.dialect import Dialect
from tokcore.chat.templates.locator import Locator, Wanted, data_leaves, written_forms
from tokcore.tokenizer.pipeline import Json

_REASONING, _CALLS, _NAME = "reasoning", "tool calls", "a message's name"
_NAME_LEFT_OUT = Uncounted(_NAME, "the template does not write it", missing=False)


def message_parts(shaped: Json, kind: PartKind, name: str, dialect: Dialect) -> Iterator[Wanted]:
    """In the order in which templates write them."""
    role, content = shaped["role"], shaped["content"] or ""
    if holds_text(shaped.get("name")):
        yield Wanted(Segment("framing", "", shaped["name"]), _NAME)
    if reasoning := shaped.get("reasoning_content"):
        yield Wanted(Segment(kind, name, reasoning), _REASONING)
    for text in [content] if isinstance(content, str) else [part["text"] for part in content]:
        if role == "assistant" and "</think>" in text:
            thought, _, text = text.rpartition("</think>")
            yield Wanted(Segment(kind, name, thought.replace("<think>", "", 1)), _REASONING)
        lines = tuple(text.splitlines())
        yield Wanted(Segment(kind, name, text), f"{role} messages", lines, dialect.writes(role))
    for call in shaped.get("tool_calls", ()):
        arguments, likely = call["function"]["arguments"], dialect.writes_calls
        leaves = tuple(data_leaves(arguments))
        if likely and call["function"]["name"] == "code_interpreter" and leaves[:1] == ("code",):
            # Llama writes the code alone.
            yield Wanted(Segment(kind, name, "\n".join(leaves[1:])), _CALLS, leaves[1:])
            continue
        yield Wanted(Segment(kind, name, call["function"]["name"]), _CALLS, likely=likely)
        yield Wanted(Segment(kind, name, as_text(arguments)), _CALLS, leaves, likely)


def locate_parts(
    text: str, beside: Sequence[Wanted], messages: Sequence[Wanted], framed: FramedRequest
) -> tuple[Locator, list[Segment]]:
    """Claims every part that the text holds, and returns the others, which are to be estimated.

    `beside` are the tools, documents and response format, which a template may put anywhere.
    """
    locator = Locator(text)
    later: list[tuple[Wanted, int]] = []
    for wanted in beside:
        if not (wanted.likely and locator.claim(wanted.segment)):
            later.append((wanted, 0))
    for wanted in messages:
        if wanted.what is _REASONING or wanted.what is _NAME:
            later.append((wanted, locator.cursor))
        elif not locator.follow(wanted):
            if wanted.what is not _CALLS and _is_findable(wanted):
                # It is out of order, or after a long text of the template's own.
                end = locator.claim(wanted.segment, locator.cursor)
                locator.cursor = end or locator.cursor
                if end or locator.claim(wanted.segment):
                    continue
            later.append((wanted, locator.cursor))
    absent = []
    sent = "\n".join(w.segment.text for w in (*beside, *messages)) if later else ""

    def is_written(leaf: str) -> bool:
        """A text that repeats may have been claimed for another part. Counting settles it."""
        times = max(1, sent.count(leaf.strip()))
        return any(text.count(form) >= times for form in written_forms(leaf))

    for wanted, offset in later:
        if not (rest := _claim_the_rest(locator, wanted, offset, is_written)):
            continue
        if wanted.what is _NAME:
            framed.uncounted.append(_NAME_LEFT_OUT)
        elif wanted.what is _REASONING and wanted.segment.kind != "reply":
            framed.uncounted.append(EARLIER_REASONING)
        else:
            absent.append(wanted.segment._replace(text=unmarked(rest)))
            what = wanted.what if rest is wanted.segment.text else f"some of the {wanted.what}"
            framed.estimates.append(
                f"The template has no place for {what}, so that part is an estimate."
            )
    return locator, absent


def _is_findable(wanted: Wanted) -> bool:
    return wanted.likely or len(wanted.segment.text) > 40


def _claim_the_rest(
    locator: Locator, wanted: Wanted, offset: int, is_written: Callable[[str], bool]
) -> str:
    """Looks for a part that was not found whole. Returns the text of it that is missing."""
    segment = wanted.segment
    if not wanted.likely:
        return segment.text
    end = locator.gap_after(offset) if offset else None
    if wanted.what is _REASONING or wanted.what is _NAME:
        return "" if locator.claim(segment, offset, end) else segment.text
    if segment.text == "{}":
        return ""
    leaves = [leaf for leaf in wanted.leaves if leaf.strip()] or [segment.text]
    lost = [leaf for leaf in leaves if not locator.claim(segment._replace(text=leaf), offset, end)]
    lost = [leaf for leaf in lost if not is_written(leaf)]
    if wanted.what is _CALLS and len(lost) < len(leaves) and not holds_text(lost):
        return ""  # The call is there, in a notation without keys.
    return segment.text if len(lost) == len(leaves) else "\n".join(lost)
