"""What a page showed, as the document behind its HTML file."""

from tokcore.catalog import title
from tokcore.documents.files import Upload
from tokcore.render.document import Document, Facts, Heading
from tokcore.sharing.labels import field_label, field_value
from tokcore.ui.shell.shown import Shown

_LONGEST_INPUT = 5000


def page_document(shown: Shown, heading: str) -> Document:
    inputs = [
        (field_label(name).capitalize(), text)
        for name, value in shown.values()
        if (text := _input_text(name, value))
    ]
    return Document(heading, [*shown.blocks(), Heading("Inputs"), Facts(inputs)])


def _input_text(name: str, value: object) -> str:
    """Empty for an unset input, and for a result, which the blocks hold."""
    value = field_value(name, value)
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return f"{value:,}"
        case str() if len(value) > _LONGEST_INPUT:
            return f"{value[:_LONGEST_INPUT]}… ({len(value):,} characters in all)"
        case str():
            return title(value) if name.startswith("tokenizer") else value
        case Upload():
            return value.name
        case list():
            return ", ".join(filter(None, (_input_text(name, item) for item in value)))
    return ""
