"""A request's texts with no framing: embeddings, a reply alone, or a model with no template."""

from tokcore.chat.framings.writer import Writer
from tokcore.chat.readers.values import as_json
from tokcore.chat.request import Request
from tokcore.chat.segments import placed_messages


def write(request: Request, out: Writer) -> None:
    for tool in request.tools:
        out.text("tool schema", as_json(tool.function), tool.name)
    if request.response_format:
        out.text("response format", as_json(request.response_format))
    out.documents()
    out.hidden(request.given_tokens, "last message")
    for placed in placed_messages(request):
        out.reasoning(placed, kept=True)
        out.content(placed)
        for call in placed.message.calls:
            out.text(placed.kind, call.name)
            out.text(placed.kind, call.arguments)
