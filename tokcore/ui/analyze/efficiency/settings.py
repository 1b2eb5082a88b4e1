"""One line with the settings that differ from their defaults.

Their inputs may be in a closed section. This line keeps them on the page, and so in its link.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tokcore.analysis.needs import USE_CASES, Needs
from tokcore.catalog import title
from tokcore.catalog.prices import ModelChoice, format_money
from tokcore.tokenizer import TokenCounter
from tokcore.ui.analyze.efficiency.state import ReportOptions
from tokcore.ui.shell.state import shown
from tokcore.ui.widgets.messages import notice
from tokcore.util.wording import counted

_PHRASES: dict[str, Callable[[Any], str]] = {
    "use_case": USE_CASES.__getitem__,
    "requests": lambda number: counted(number, "request"),
    "reply_tokens": "replies of {:,} tokens".format,
    "budget": lambda dollars: f"budget {format_money(dollars)}",
    "context": "context limit {:,} tokens".format,
    "latency": "latency limit {:,g} s".format,
    "tokens_per_second": "{:,g} tokens per second".format,
    "embedding_width": "embedding width {:,}".format,
}


def show_settings(options: ReportOptions, tokenizers: Sequence[TokenCounter]) -> None:
    phrases = []
    for name, phrase in _PHRASES.items():
        if (value := getattr(options, name)) != Needs.model_fields[name].default:
            shown().add(options, name)
            phrases.append(phrase(value))
    choices = options.choices_for(tokenizers)
    shown().add_part(options, "models", choices)
    for name, choice in choices.items():
        if said := ", ".join(_chosen(choice)):
            phrases.append(f"{title(name)}: {said}")
    if phrases:
        notice(f"Settings: {' · '.join(phrases)}", "caption")


def _chosen(choice: ModelChoice) -> Iterator[str]:
    if choice.model:
        yield choice.model
    for kind, dollars in ("input", choice.input_price), ("output", choice.output_price):
        if dollars is not None:
            yield f"{format_money(dollars)} per million {kind} tokens"
    if choice.window:
        yield f"window {choice.window:,}"
