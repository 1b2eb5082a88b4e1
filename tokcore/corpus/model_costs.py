"""A corpus on every current model: one more count for each tokenizer that was not chosen."""

from dataclasses import replace

from tokcore.catalog.current_models import default_models
from tokcore.catalog.families import Family
from tokcore.catalog.loading import load_public
from tokcore.catalog.model_rows import (
    Accuracy,
    ModelRow,
    cheapest_first,
    model_row,
    unknown_notes,
)
from tokcore.catalog.models import Model
from tokcore.corpus.chats import chat_counting
from tokcore.corpus.counting import tally_corpus
from tokcore.corpus.logs.parts import NOT_LOGGED
from tokcore.corpus.report import CorpusReport
from tokcore.corpus.request_lengths import Requests
from tokcore.corpus.summary import CountedCorpus
from tokcore.documents.reader import Corpus
from tokcore.errors import TokcoreError
from tokcore.report import Progress, part_of


class ModelCosts:
    """Call `count_next` while any tokenizer is `pending`. There is a table after each step."""

    def __init__(
        self,
        corpus: Corpus,
        counted: CountedCorpus,
        scheduler: str | None = None,
        cores: int | None = None,
    ) -> None:
        self._corpus, self._counted = corpus, counted
        self._scheduler, self._cores = scheduler, cores
        self._models = default_models()
        self._families = list(dict.fromkeys(m.family for m in self._models if m.family))
        self._counts: dict[str, tuple[Requests, Accuracy]] = {}
        self._errors: dict[str, TokcoreError] = {}

    @property
    def pending(self) -> list[Family]:
        done = self._counts.keys() | self._errors.keys()
        return [family for family in self._families if family.name not in done]

    def count_next(self, progress: Progress | None = None) -> None:
        family, steps = self.pending[0], len(self._families)
        done = steps - len(self.pending)
        step = part_of(progress, done / steps, (done + 1) / steps, family.title)
        if step:
            step(0, "loading")
        try:
            self._counts[family.name] = self._count(family, step)
        except TokcoreError as error:
            self._errors[family.name] = error.with_traceback(None)

    def added_to(self, report: CorpusReport) -> CorpusReport:
        rows = cheapest_first(map(self._row, self._models))
        notes = [*unknown_notes(self._models, self._errors)]
        if any(part.kind == NOT_LOGGED for part in report.parts):
            notes.append("These costs leave out billed input whose text is not in the log.")
        return report.model_copy(update={"models": tuple(rows), "model_notes": tuple(notes)})

    def _count(self, family: Family, progress: Progress | None) -> tuple[Requests, Accuracy]:
        counter, counted = load_public(family.name), self._counted
        if counter.digest not in [each.digest for each in counted.tokenizers]:
            counted = tally_corpus(
                replace(self._corpus, skip_bad=True),
                [counter],
                scheduler=self._scheduler,
                cores=self._cores,
                progress=progress,
                markers=counted.markers,
                priced=False,
            )
        digests = [each.digest for each in counted.tokenizers]
        total = counted.totals[digests.index(counter.digest)]
        counting = chat_counting(counter, total.estimated) if counted.tally.chats else "exact"
        # A part that the chosen tokenizers cannot count either, such as audio, favours no model.
        lacks_more = total.incomplete > min(each.incomplete for each in self._counted.totals)
        refused = counted.tally.documents < self._counted.tally.documents
        if counting == "content" or lacks_more or refused or total.loss.lossy:
            return total.requests, "incomplete"
        is_exact = counting == "exact" and not counter.caveat and not total.incomplete
        return total.requests, "exact" if is_exact else "estimate"

    def _row(self, model: Model) -> ModelRow:
        if not model.family or model.family.name in self._errors:
            return model_row(model)
        if model.family.name not in self._counts:
            return model_row(model, "pending")
        requests, accuracy = self._counts[model.family.name]
        tokens, longest = requests.lengths.total, requests.framed.percentile(100)
        return model_row(model, accuracy, tokens, requests.cost(model.price), longest)
