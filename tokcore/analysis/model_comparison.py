"""One text or request on many models, each counted by its own tokenizer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, replace
from typing import Any, Literal

from tokcore.analysis.cost import total_cost
from tokcore.analysis.models_report import ModelsReport
from tokcore.analysis.needs import Needs
from tokcore.catalog import load_counter
from tokcore.catalog.current_models import default_models, model_named
from tokcore.catalog.model_rows import Accuracy, cheapest_first, model_row, unknown_notes
from tokcore.catalog.models import Model
from tokcore.chat.readers.pasted import read_value
from tokcore.chat.report import count_chat
from tokcore.chat.request import Request
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.util.cancellation import CancellableThreads
from tokcore.util.text import check_text, well_formed
from tokcore.util.wording import listed

_THREADS = 8


@dataclass(frozen=True)
class ModelCount:
    tokens: int
    accuracy: Accuracy
    added_tokens: int = 0
    """Those that the model adds around a text, such as BOS."""
    reply_tokens: int = 0
    """Those of `tokens` that are a request's own reply."""
    left_out: tuple[str, ...] = ()


Outcome = ModelCount | TokcoreError


def compare_models(
    text_or_request: str | Sequence[Mapping[str, Any]] | Mapping[str, Any] | Request,
    models: str | Iterable[str] | None = None,
    *,
    requests: int = 1,
    reply_tokens: int = 0,
    use_case: Literal["inference", "generation"] = "inference",
    budget: float | None = None,
    generation_prompt: bool = False,
    markers: Markers = "text",
    progress: Progress | None = None,
) -> ModelsReport:
    """Count and price a text, or a chat request, on the current models or on those named.

    A string is a text. With `use_case="generation"` it is priced as output. A model whose
    tokenizer is unknown or cannot be downloaded keeps its row, with no count.
    """
    needs = Needs.checked(
        use_case=use_case, requests=requests, reply_tokens=reply_tokens, budget=budget
    )
    subject = _read_subject(text_or_request)
    if needs.use_case == "training" or markers not in ("text", "special"):
        raise TokcoreError("use_case is 'inference' or 'generation', markers 'text' or 'special'.")
    if needs.use_case == "generation" and isinstance(subject, Request):
        raise TokcoreError("A request is a model's input; only a text can be priced as output.")
    names = [models] if isinstance(models, str) else list(map(str, models or ()))
    chosen = distinct_models(map(model_named, names)) or default_models()
    outcomes: dict[str, Outcome] = {}
    for counted in count_models(subject, chosen, markers, generation_prompt):
        outcomes |= counted
        if progress:
            progress(len(outcomes) / sum(bool(model.family) for model in chosen), "")
    return price_models(subject, chosen, outcomes, needs)


def distinct_models(models: Iterable[Model]) -> list[Model]:
    """Of several names for one listed model, the last."""
    return list({model.price.key or model.name: model for model in models}.values())


def count_models(
    subject: str | Request,
    models: Iterable[Model],
    markers: Markers = "text",
    generation_prompt: bool = False,
    load: Callable[[str], TokenCounter] = load_counter,
) -> Iterator[dict[str, Outcome]]:
    """The outcomes by model name, one tokenizer's at a time, as soon as each is ready."""

    def count(tokenizer: str, group: list[Model]) -> dict[str, Outcome]:
        try:
            counter = load(tokenizer)
            if isinstance(subject, str):
                outcome = _count_text(subject, counter, markers)
                return {model.name: outcome for model in group}
            return {
                model.name: _count_request(subject, model, counter, markers, generation_prompt)
                for model in group
            }
        except TokcoreError as error:
            return {model.name: error.with_traceback(None) for model in group}

    is_plain = isinstance(subject, str) and markers == "text"
    groups: dict[str, list[Model]] = {}
    # Installed tokenizers go first, so that slow downloads do not hold every thread.
    for model in sorted(models, key=lambda model: bool(model.family and model.family.hub)):
        if family := model.family:
            # A family that only adds special tokens to a rank file needs no download of its own.
            groups.setdefault((is_plain and family.ranks) or family.name, []).append(model)
    pool = CancellableThreads(_THREADS)
    try:
        for done in as_completed([pool.submit(count, *each) for each in groups.items()]):
            yield done.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def price_models(
    subject: str | Request, models: Sequence[Model], outcomes: Mapping[str, Outcome], needs: Needs
) -> ModelsReport:
    """A model that has a tokenizer but no outcome yet is pending."""
    rows, errors, left_out = [], {}, list[str]()
    for model in models:
        count = outcomes.get(model.name)
        if isinstance(count, ModelCount):
            sent = count.tokens - count.reply_tokens
            cost = total_cost(sent, model.price, needs, count.reply_tokens)
            in_window = sent + count.added_tokens + (count.reply_tokens or needs.reply)
            rows.append(model_row(model, count.accuracy, count.tokens, cost, in_window))
            left_out += count.left_out
            continue
        rows.append(model_row(model, "pending" if model.family and not count else "unknown"))
        if count and model.family:
            errors[model.family.name] = count
    notes = [f"Incomplete counts leave out {listed(dict.fromkeys(left_out), 5)}."] * bool(left_out)
    return ModelsReport(
        subject="text" if isinstance(subject, str) else "request",
        needs=needs,
        rows=cheapest_first(rows),
        notes=notes + unknown_notes(models, errors),
        sources=list(dict.fromkeys(filter(None, (model.price.source for model in models)))),
    )


def _read_subject(given: object) -> str | Request:
    if isinstance(given, str):
        return well_formed(check_text(given))
    if given is None or isinstance(given, bytes | int | float):
        raise TokcoreError(f"Give a string, messages or a request, not {type(given).__name__}.")
    request = read_value(given)
    check_text("".join(request.texts()), "The request")
    return request


def _count_text(text: str, counter: TokenCounter, markers: Markers) -> ModelCount:
    tokens, loss = counter.count_with_loss([text], markers)
    if loss.lossy:
        lost = ("characters that the tokenizer does not know",)
        return ModelCount(tokens, "incomplete", counter.framing_length, left_out=lost)
    return ModelCount(tokens, "estimate" if counter.caveat else "exact", counter.framing_length)


def _count_request(
    request: Request, model: Model, counter: TokenCounter, markers: Markers, prompt: bool
) -> ModelCount:
    # The model's name chooses its framing and the price of an image in tokens.
    report = count_chat(replace(request, model=model.name), counter, None, prompt, markers)
    return ModelCount(
        report.tokens,
        ("estimate" if report.estimated else "exact") if report.complete else "incomplete",
        reply_tokens=sum(part.tokens for part in report.parts if part.kind == "reply"),
        left_out=tuple(each.part for each in report.uncounted if each.missing),
    )
