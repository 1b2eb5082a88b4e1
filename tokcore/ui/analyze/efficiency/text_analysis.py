"""The work behind the efficiency report. Nothing is imported or measured until it is needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tokcore.analysis.text_worker import measure_in_worker
from tokcore.catalog.prices import prices_for
from tokcore.report import Progress
from tokcore.tokenizer import CountedText, Markers, TokenCounter
from tokcore.ui.analyze.efficiency.state import ReportOptions, mark_of
from tokcore.ui.widgets.background import BackgroundTask, stop_task, task_for
from tokcore.ui.widgets.splits import needs_worker

if TYPE_CHECKING:
    from tokcore.analysis.custom_tokenizer import Trained
    from tokcore.analysis.measure import Measurements
    from tokcore.analysis.report import AnalysisReport


class TextAnalysis:
    """Holds one run's inputs. Its methods use no Streamlit, so a download can call them."""

    def __init__(
        self,
        tokenizers: Sequence[TokenCounter],
        splits: Sequence[CountedText],
        options: ReportOptions,
        markers: Markers,
    ) -> None:
        self.tokenizers, self.splits = tokenizers, splits
        self.text = text = splits[0].text
        self.english = options.english_for(text)
        self._needs, self._choices = options.needs, options.choices_for(tokenizers)
        key = text, [(each.name, each.digest) for each in tokenizers], markers, self.english
        work = partial(_measure, tokenizers, splits, markers, self.english)
        self.measuring = task_for("measure", key, work)
        self.training: BackgroundTask[Trained] | None = None
        if options.trained_on and options.trained_on == mark_of(text):
            self.training = task_for("train", text, partial(_train, text))
        else:
            stop_task("train")

    @property
    def has_other_languages(self) -> bool:
        """False until the text is measured."""
        future = self.measuring.start()
        is_measured = future.done() and not future.exception()
        return is_measured and any(count.premiums for count in future.result().counts)

    def report(self, with_training: bool = False) -> AnalysisReport:
        """Waits for the work."""
        from tokcore.analysis.custom_tokenizer import judge_custom, untrained
        from tokcore.analysis.efficiency import conclude, rivals

        prices, needs = prices_for(self.tokenizers, self._choices), self._needs
        measured, custom = self.measuring.result(), untrained(self.text, needs)
        if with_training and self.training:
            to_beat = rivals(self.tokenizers, measured, needs)
            custom = judge_custom(self.training.result(), to_beat, needs.embedding_width)
        return conclude(self.tokenizers, measured, prices, needs, custom)


def _measure(
    tokenizers: Sequence[TokenCounter],
    splits: Sequence[CountedText],
    markers: Markers,
    english: str,
    progress: Progress,
) -> Measurements:
    from tokcore.analysis.measure import measure

    text = splits[0].text
    run = measure_in_worker if needs_worker(text) else measure
    return run(text, tokenizers, splits, markers, english, progress)


def _train(text: str, progress: Progress) -> Trained:
    from tokcore.analysis.custom_tokenizer import train_candidates

    return train_candidates(text, progress)
