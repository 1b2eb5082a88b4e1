"""The steps of a split."""

from tokcore.catalog import title
from tokcore.inspection.explanation import Explanation
from tokcore.render.document import Block, Document, Paragraph, Table
from tokcore.util.wording import counted
from tokcore.vocabulary.quoting import legible, quoted

_BETWEEN = " │ "


def document(explanation: Explanation) -> Document:
    return Document(
        f"How {title(explanation.tokenizer)} splits {quoted(explanation.text)}", blocks(explanation)
    )


def blocks(explanation: Explanation) -> list[Block]:
    result = explanation.result
    tokens = ", ".join(f"{quoted(t)} ({n})" for t, n in zip(result.tokens, result.ids, strict=True))
    count = counted(len(result.ids), "token")
    rows = [
        [step.stage, step.action, _BETWEEN.join(legible(p, step.byte_level) for p in step.pieces)]
        for step in explanation.steps
    ]
    shown: list[Block] = [
        Paragraph(f"{quoted(explanation.text)} is {count}: {tokens or 'none'}."),
        *([Table(["Stage", "Step", "Result"], rows)] if rows else []),
    ]
    if not explanation.verified:
        shown.append(
            Paragraph(
                "The ids are exact, but the model's steps cannot be shown for this text.", "warning"
            )
        )
    return shown
