"""What `measure_languages` returns."""

from typing import ClassVar

from tokcore.report import Frozen, Report


class LanguageRow(Frozen):
    """One language with one tokenizer."""

    language: str
    """The FLORES code, or the label that the text came with."""
    name: str
    tokenizer: str
    tokens: int
    """Each line is encoded alone, without its line break."""
    premium: float | None
    """Tokens over the reference language's; None if that has none."""
    loss: float
    """The share of non-space characters that are unknown or dropped."""
    lossy: bool
    rank: int | None
    """1 for the most expensive language. None if lossy here or on the reference."""
    characters_in_window: int | None
    """None where it is lossy or the window is unknown."""
    sentences_in_window: int | None


class TokenizerSummary(Frozen):
    """One tokenizer over the languages on which it is not lossy."""

    tokenizer: str
    caveat: str | None = None
    """A label for a count that is not the maker's own, such as "unofficial reconstruction"."""
    window: int | None
    languages: int
    lossy_languages: int
    gini: float | None
    """Of the languages' token totals: 0 when all are equal."""
    median_premium: float | None
    """Over the languages other than the reference."""


class SentenceSplit(Frozen):
    language: str
    name: str
    tokenizer: str
    tokens: int
    pieces: tuple[str, ...]
    """The sentence, cut between tokens. Tokens that share a character are one piece."""
    lossy: bool


class LanguagesReport(Report):
    layout: ClassVar[str] = "tokcore.render.reports.languages"
    main_table: ClassVar[str] = "rows"

    corpus: str
    sentences: int
    model_translated: bool
    credit: str | None = None
    reference: str
    reference_name: str
    rows: tuple[LanguageRow, ...]
    """By tokenizer, then by language, each in the order given."""
    tokenizers: tuple[TokenizerSummary, ...]
    splits: tuple[SentenceSplit, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def fairest(self) -> tuple[TokenizerSummary, ...]:
        """Those with the lowest Gini coefficient, among those that are lossy on no language."""
        whole = [each for each in self.tokenizers if not each.lossy_languages]
        lowest = min((each.gini for each in whole if each.gini is not None), default=None)
        return tuple(each for each in whole if each.gini == lowest)

    def cheapest_first(self) -> list[tuple[str, int]]:
        """Each tokenizer that is lossy on no language, with its tokens over all the languages."""
        totals = {each.tokenizer: 0 for each in self.tokenizers if not each.lossy_languages}
        for row in self.rows:
            if row.tokenizer in totals:
                totals[row.tokenizer] += row.tokens
        return sorted(totals.items(), key=lambda total: total[1])

    def by_language(self) -> dict[str, list[LanguageRow]]:
        grouped: dict[str, list[LanguageRow]] = {}
        for row in self.rows:
            grouped.setdefault(row.language, []).append(row)
        return grouped

    def costliest_first(self) -> list[list[LanguageRow]]:
        """Each language's rows, by their mean premium where they are ranked."""

        def mean_premium(rows: list[LanguageRow]) -> float:
            premiums = [row.premium for row in rows if row.rank and row.premium]
            return sum(premiums) / len(premiums) if premiums else 0

        return sorted(self.by_language().values(), key=mean_premium, reverse=True)

    def ranking(self, tokenizer: str) -> list[LanguageRow]:
        """A tokenizer's languages, the most expensive first, without the lossy ones."""
        ranked = [row for row in self.rows if row.tokenizer == tokenizer and row.rank]
        return sorted(ranked, key=lambda row: -row.tokens)
