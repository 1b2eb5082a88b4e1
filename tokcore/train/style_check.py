"""Whether text is cut the way that a vocabulary was built: by characters or by words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import get_args

import numpy as np

from tokcore.catalog import load, title
from tokcore.errors import TokcoreError
from tokcore.formats.build_record import BuildRecord
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.chinese_splitting import (
    HAN_RUN,
    Style,
    chinese_entries,
    segmenter_of,
    splitting_style,
    vocabulary_style,
)
from tokcore.train.findings import Finding, Status, Trial
from tokcore.train.fit import Fit, measure_fit
from tokcore.util.wording import percent

_UNITS = {"char": "characters", "word": "words", None: "pieces"}
# Chinese words average under two characters; the phrases between punctuation, about ten.
_LONGEST_MEAN_WORD = 3.0


def in_mode(tokenizer: Tokenizer, mode: Style, segmenter: str | None = None) -> Tokenizer:
    """The same vocab.txt, with text cut another way."""
    if tokenizer.pipeline.model_type == "WordPiece":
        options = {"mode": mode, "segmenter": segmenter if mode == "word" else None}
        other = load(tokenizer, **options)
        if any(choice.option == "mode" for choice in other.choices):
            return other
    name = title(tokenizer.name)
    raise TokcoreError(f"{mode.title()} mode needs a vocab.txt, and {name} has none.")


class StyleCheck:
    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str] | None) -> None:
        self._tokenizer, self._texts = tokenizer, texts or ()
        self._record = BuildRecord.among(tokenizer.source.files)
        self._runs = [len(run) for text in self._texts for run in HAN_RUN.findall(text)]
        self.splitting = splitting_style(tokenizer.pipeline)
        self.vocabulary = (
            vocabulary_style(tokenizer.vocabulary.spellings) if self.splitting else None
        )
        if self.vocabulary and self._record:
            self.vocabulary = "word" if self._record.mode == "word" else "char"
        self.trials = list(self._try()) if texts else []

    def findings(self) -> Iterator[Finding]:
        if not self._texts:
            if self.vocabulary and self.vocabulary != self.splitting:
                reason = f"{self._styles()} Add a sample to measure the effect."
                yield Finding(topic="style", status="warning", reason=reason)
            return
        status, reason = self._judge(self.trials[0].fit)
        if self.vocabulary or self._runs:
            yield Finding(topic="style", status=status, reason=reason)
        if status != "failed":
            yield self._coverage(self.trials[0].fit)

    def _try(self) -> Iterator[Trial]:
        """The sample as it is cut now, then in the other modes that the vocabulary opens in."""
        candidates = {_label(self._tokenizer): self._tokenizer}
        if self.vocabulary and self._runs:
            with suppress(TokcoreError):
                for mode in get_args(Style):
                    other = in_mode(self._tokenizer, mode, "rjieba")
                    candidates.setdefault(_label(other), other)
        for label, each in candidates.items():
            yield Trial(
                splitting=label, in_use=each is self._tokenizer, fit=measure_fit(each, self._texts)
            )

    def _judge(self, fit: Fit) -> tuple[Status, str]:
        if not self.vocabulary:
            cause = "the vocabulary has no Chinese" if self.splitting else "this is a subword model"
            return "passed", f"Chinese segmentation needs no check, because {cause}."
        differs = self.vocabulary != self.splitting
        if not self._runs:
            reason = f"{self._styles()} The sample has no Chinese to test this on."
            return "warning" if differs else "passed", reason
        if differs:
            return "failed", f"{self._styles()} {self._harm(fit)} Use {self.vocabulary} mode."
        segmenter = segmenter_of(self._tokenizer.pipeline)
        if self.splitting == "word" and not segmenter and np.mean(self._runs) > _LONGEST_MEAN_WORD:
            return "failed", (
                "The tokenizer expects text with spaces between its words, and the sample is not "
                f"segmented. {_unknown(fit)} Segment the text first, or choose a segmenter."
            )
        built_with = self._record.segmenter if self._record else None
        if segmenter and built_with and segmenter != built_with:
            return "warning", (
                f"The vocabulary was built with the segmenter {built_with}, but text is split "
                f"with {segmenter}, which finds different words."
            )
        return "passed", f"The segmentation style matches. {self._styles()}"

    def _styles(self) -> str:
        joint = "and" if self.vocabulary == self.splitting else "but"
        return (
            f"The vocabulary was built from {_UNITS[self.vocabulary]}, "
            f"{joint} text is split into {_UNITS[self.splitting]}."
        )

    def _harm(self, fit: Fit) -> str:
        vocabulary = self._tokenizer.vocabulary
        if self.splitting == "char":
            words = chinese_entries(vocabulary.spellings)[1]
            return f"{words:,} of its entries are words that can never be used."
        # BERT's own vocabulary has a `##` form of each character, so few tokens are unknown.
        inner = np.array(
            [s[:2] == "##" and bool(HAN_RUN.fullmatch(s[2:])) for s in vocabulary.spellings]
        )
        share = inner[vocabulary.rows_of(self._tokenizer.encode_batch(self._texts).ids)].mean()
        if share > fit.unknown_rate:
            return (
                f"{share:.0%} of the sample's tokens are ## pieces that char mode never produces."
            )
        return _unknown(fit)

    def _coverage(self, fit: Fit) -> Finding:
        covers = f"{percent(fit.coverage, 2)} of the sample's characters"
        if not fit.lossy:
            return Finding(
                topic="sample", status="passed", reason=f"The vocabulary covers {covers}."
            )
        unknown = f"{percent(fit.unknown_rate, 2)} of the tokens are unknown"
        reason = f"The vocabulary covers only {covers}; {unknown}."
        if better := next((trial for trial in self.trials if not trial.fit.lossy), None):
            reason += f" In {better.splitting} it covers {percent(better.fit.coverage, 2)}."
        return Finding(topic="sample", status="warning", reason=reason)


def _unknown(fit: Fit) -> str:
    return (
        f"{fit.unknown_rate:.0%} of the sample's tokens are [UNK], "
        f"and {1 - fit.coverage:.0%} of its characters are lost."
    )


def _label(tokenizer: Tokenizer) -> str:
    pipeline = tokenizer.pipeline
    match splitting_style(pipeline):
        case "word":
            return f"word mode ({segmenter_of(pipeline) or 'spaces'})"
        case "char":
            by_digit = any(step.get("individual_digits") for step in pipeline.input_steps)
            return "char mode" if by_digit else "BERT's pipeline"
    return pipeline.model_type
