"""The layout of a languages report."""

from collections.abc import Callable, Sequence
from functools import partial

from tokcore.catalog import full_title, title
from tokcore.languages.report import LanguageRow, LanguagesReport
from tokcore.render.document import Block, Cell, Chart, Document, Heading, Paragraph, Table
from tokcore.render.reports import language_figures as figures
from tokcore.render.reports.caveats import caveat_notes
from tokcore.util.wording import counted, listed, rough_percent

_RANKED_IN_A_FILE = 15


def document(report: LanguagesReport) -> Document:
    blocks: list[Block] = [Paragraph(verdict(report), "lead"), *provenance(report)]
    blocks += [Heading("Tokenizers"), summary_table(report), Paragraph(SUMMARY_NOTE, "note")]
    blocks += [Heading("Premium by language, with tokens in brackets"), premium_table(report)]
    if any(row.lossy for row in report.rows):
        blocks += [Paragraph(LOSSY_NOTE, "note")]
    if figures.has_heat_map(report):
        blocks += [Chart(heat_map_title(report), partial(figures.heat_map, report))]
    blocks += [
        Chart(
            f"Most expensive languages with {title(each.tokenizer)}",
            partial(figures.ranking, report, each.tokenizer, limit=_RANKED_IN_A_FILE),
        )
        for each in report.tokenizers
        if figures.has_ranking(report, each.tokenizer)
    ]
    blocks += [Heading("Sentences that fit in the window, with characters in brackets")]
    blocks += [window_table(report)]
    if report.splits:
        blocks += [Heading("The same sentence"), _splits_table(report)]
    return Document("Languages", blocks)


SUMMARY_NOTE = (
    "The Gini coefficient is 0 when every language takes the same number of tokens. "
    "A tokenizer's figures leave out the languages on which it is lossy."
)
LOSSY_NOTE = (
    "Lossy: the tokenizer loses over 1% of the language's characters, so its count is too low "
    "and is not ranked."
)


def heat_map_title(report: LanguagesReport) -> str:
    return f"Premium: tokens relative to {report.reference_name}"


def verdict(report: LanguagesReport) -> str:
    others = [row for row in report.rows if row.rank and row.language != report.reference]
    if not others:
        return "Nothing can be ranked, because over 1% of the text is lost in every comparison."
    costliest = max(others, key=lambda row: row.premium or 0)
    if (costliest.premium or 0) <= 1:
        sentence = f"No ranked language takes more tokens than {report.reference_name}"
    else:
        sentence = (
            f"The most expensive language is {costliest.name}: {times(costliest.premium)} the "
            f"tokens of {report.reference_name} with {title(costliest.tokenizer)}"
        )
    return f"{_cheapest(report)} {sentence}.".lstrip()


def _cheapest(report: LanguagesReport) -> str:
    totals = report.cheapest_first()
    if len(report.tokenizers) < 2 or not totals:
        return ""
    (first, fewest), *rest = totals
    if not rest:
        return f"Only {title(first)} can encode all of these languages."
    scope = f"across these {len(report.by_language()):,} languages"
    if tied := [name for name, tokens in rest if tokens == fewest]:
        return f"{listed(map(title, [first, *tied]))} tie for the fewest tokens {scope}."
    second, tokens = rest[0]
    return (
        f"{title(first)} is the cheapest {scope}, with {rough_percent(1 - fewest / tokens)} "
        f"fewer tokens than {title(second)}."
    )


def language_verdict(report: LanguagesReport, language: str) -> str:
    """One language's answer. The fewest tokens need not be the lowest premium."""
    rows = report.by_language()[language]
    name, ranked = rows[0].name, [row for row in rows if row.rank]
    sentences = []
    if ranked:
        first, *rest = ranked
        unit = f"the tokens of {report.reference_name}"
        premiums = [f"{times(first.premium)} {unit} with {title(first.tokenizer)}"]
        premiums += [f"{times(row.premium)} with {title(row.tokenizer)}" for row in rest]
        sentences.append(f"{name} takes {listed(premiums)}.")
    if len(ranked) > 1:
        fewest = min(row.tokens for row in ranked)
        best = [title(row.tokenizer) for row in ranked if row.tokens == fewest]
        sentences.append(f"It takes the fewest tokens with {listed(best)}.")
    sentences += [
        f"{title(row.tokenizer)} loses {row.loss:.1%} of the {name} text, so it is not ranked."
        for row in rows
        if row.lossy
    ]
    return " ".join(sentences)


def provenance(report: LanguagesReport) -> list[Block]:
    languages = len(report.by_language())
    sentences = counted(report.sentences, "sentence")
    source = f"Measured on {report.corpus}: {sentences} in {languages:,} languages."
    if report.model_translated:
        source += " It is short and model-translated, so these figures are estimates."
    if report.credit:
        source += f" {report.credit}"
    source = " ".join([source, *caveat_notes(report.tokenizers)])
    return [Paragraph(source, "note"), *(Paragraph(note, "warning") for note in report.notes)]


def summary_table(report: LanguagesReport) -> Table:
    rows: list[list[Cell]] = []
    for each in report.tokenizers:
        ranking = report.ranking(each.tokenizer)
        costliest = f"{ranking[0].name}, {times(ranking[0].premium)}" if ranking[1:] else None
        gini = None if each.gini is None else f"{each.gini:.3f}"
        median = times(each.median_premium)
        rows.append([full_title(each.tokenizer), gini, median, costliest, each.lossy_languages])
    columns = ["Tokenizer", "Gini", "Median premium", "Most expensive", "Lossy languages"]
    return Table(columns, rows)


def premium_table(report: LanguagesReport) -> Table:
    def cell(row: LanguageRow) -> str:
        premium = figures.why_unranked(row) or times(row.premium)
        return f"{premium} ({row.tokens:,})"

    return _by_language(report, cell)


def window_table(report: LanguagesReport) -> Table:
    def cell(row: LanguageRow) -> Cell:
        if row.sentences_in_window is None:
            return "lossy" if row.lossy else None
        return f"{row.sentences_in_window:,} ({row.characters_in_window:,})"

    table = _by_language(report, cell)
    windows: list[Cell] = ["Window (tokens)", *(each.window for each in report.tokenizers)]
    return Table(table.columns, [windows, *table.rows])


def rows_table(rows: Sequence[LanguageRow]) -> Table:
    """Every figure as a number, for spreadsheets."""
    columns = ["Language", "Code", "Tokenizer", "Tokens", "Premium", "Loss (%)", "Lossy"]
    columns += ["Sentences in window", "Characters in window"]
    return Table(
        columns,
        [
            [
                *(row.name, row.language, row.tokenizer, row.tokens),
                _ranked_premium(row, 3),
                *(round(100 * row.loss, 2), row.lossy),
                *(row.sentences_in_window, row.characters_in_window),
            ]
            for row in rows
        ],
    )


def tokenizer_table(report: LanguagesReport, tokenizer: str) -> Table:
    """One tokenizer's languages, the most expensive first, in few enough columns for a phone."""
    rows = [row for row in report.rows if row.tokenizer == tokenizer]
    return Table(
        ["Language", "Tokens", "Premium", "Loss (%)"],
        [
            [row.name, row.tokens, _ranked_premium(row, 2), round(100 * row.loss, 1)]
            for row in sorted(rows, key=lambda row: (not row.rank, -row.tokens))
        ],
    )


def times(premium: float | None) -> str:
    return "unknown" if premium is None else f"{premium:.2f}×"


def _ranked_premium(row: LanguageRow, decimals: int) -> float | None:
    return round(row.premium, decimals) if row.rank and row.premium else None


def _by_language(report: LanguagesReport, cell: Callable[[LanguageRow], Cell]) -> Table:
    columns = ["Language", *(title(each.tokenizer) for each in report.tokenizers)]
    return Table(columns, [[rows[0].name, *map(cell, rows)] for rows in report.costliest_first()])


def _splits_table(report: LanguagesReport) -> Table:
    rows: list[list[Cell]] = [
        [title(each.tokenizer), each.name, each.tokens, each.lossy, "|".join(each.pieces)]
        for each in report.splits
    ]
    return Table(["Tokenizer", "Language", "Tokens", "Lossy", "Split"], rows)
