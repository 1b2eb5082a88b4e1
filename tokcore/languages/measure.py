"""What each language pays for the same content."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from statistics import median

from tokcore.catalog import Source, load_counters, title
from tokcore.catalog.prices import price_for
from tokcore.catalog.windows import parse_window
from tokcore.errors import TokcoreError
from tokcore.languages.parallel import ParallelText
from tokcore.languages.reader import ParallelSource, read_parallel
from tokcore.languages.report import LanguageRow, LanguagesReport, TokenizerSummary
from tokcore.languages.sentence import split_sentence
from tokcore.languages.totals import Total, total_by_language
from tokcore.report import Progress, part_of
from tokcore.tokenizer import TokenCounter, Tokenizer

DEFAULT_WINDOW = 128_000


def measure_languages(
    tokenizers: Source | Sequence[Source],
    corpus: ParallelSource = None,
    *,
    reference: str | None = None,
    languages: Sequence[str] = (),
    window: int | str = DEFAULT_WINDOW,
    sentence: int | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> LanguagesReport:
    """Each language's premium over `reference`, which is English by default.

    `corpus` is whatever `read_parallel` takes, and `languages` picks some of its languages.
    `window` is a number of tokens, or `model` for each tokenizer's default model's own.
    `sentence` is the number, from 1, of a sentence to show split.
    """
    size = None if window == "model" else parse_window(window)
    text = read_parallel(corpus, encoding, progress)
    base = text.find(reference) if reference else text.default_reference
    if languages:
        text = text.only([base, *([languages] if isinstance(languages, str) else languages)])
    if len(text.sentences) < 2:
        raise TokcoreError(f"Choose another language to compare with {text.name_of(base)}.")
    if not (loaded := load_counters(tokenizers)):
        raise TokcoreError("Give at least one tokenizer.")
    splitting = [each for each in loaded if isinstance(each, Tokenizer)]
    splits = () if sentence is None else split_sentence(splitting, text, sentence)
    totals = [
        total_by_language(
            tokenizer, text, part_of(progress, done / len(loaded), (done + 1) / len(loaded))
        )
        for done, tokenizer in enumerate(loaded)
    ]
    return make_report(loaded, text, totals, base, size).model_copy(update={"splits": splits})


def make_report(
    tokenizers: Sequence[TokenCounter],
    text: ParallelText,
    totals: Sequence[Mapping[str, Total]],
    reference: str,
    window: int | None,
) -> LanguagesReport:
    """From totals that are already counted, so that another reference costs no encoding."""
    rows, summaries, notes = [], [], list(text.notes)
    for tokenizer, own in zip(tokenizers, totals, strict=True):
        size = window or price_for(tokenizer).window
        room = size and max(size - tokenizer.framing_length, 0)
        own_rows = _rows(tokenizer.name, text, own, reference, room)
        rows += own_rows
        summaries.append(_summary(own_rows, reference, size, tokenizer.caveat))
        if own[reference].loss.lossy:
            notes.append(
                f"{title(tokenizer.name)} is lossy on {text.name_of(reference)}, so its premiums "
                "are not ranked. Choose another reference language."
            )
    return LanguagesReport(
        corpus=text.name,
        sentences=len(text),
        model_translated=text.model_translated,
        credit=text.credit,
        reference=reference,
        reference_name=text.name_of(reference),
        rows=tuple(rows),
        tokenizers=tuple(summaries),
        notes=tuple(notes),
    )


def gini(values: Sequence[int]) -> float | None:
    """Half the mean difference between any two values, over their mean."""
    count, total = len(values), sum(values)
    if count < 2 or not total:
        return None
    weighted = sum((2 * place - count + 1) * value for place, value in enumerate(sorted(values)))
    return weighted / (count * total)


def _rows(
    tokenizer: str,
    text: ParallelText,
    totals: Mapping[str, Total],
    reference: str,
    window: int | None,
) -> list[LanguageRow]:
    base = totals[reference]
    ranked = sorted(total.tokens for total in totals.values() if not total.loss.lossy)
    rows = []
    for language, (tokens, characters, loss) in totals.items():
        room = None if loss.lossy or not tokens else window
        comparable = not loss.lossy and not base.loss.lossy
        rows.append(
            LanguageRow(
                language=language,
                name=text.name_of(language),
                tokenizer=tokenizer,
                tokens=tokens,
                premium=tokens / base.tokens if base.tokens else None,
                loss=loss.share,
                lossy=loss.lossy,
                rank=len(ranked) - bisect_right(ranked, tokens) + 1 if comparable else None,
                characters_in_window=room and room * characters // tokens,
                sentences_in_window=room and room * len(text) // tokens,
            )
        )
    return rows


def _summary(
    rows: Sequence[LanguageRow], reference: str, window: int | None, caveat: str | None
) -> TokenizerSummary:
    whole = [row.tokens for row in rows if not row.lossy]
    premiums = [r.premium for r in rows if r.rank and r.premium and r.language != reference]
    return TokenizerSummary(
        tokenizer=rows[0].tokenizer,
        caveat=caveat,
        window=window,
        languages=len(whole),
        lossy_languages=len(rows) - len(whole),
        gini=gini(whole),
        median_premium=median(premiums) if premiums else None,
    )
