"""Counting a corpus: read shards, count each, merge the counts."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path, PurePath

from tokcore.catalog import Source, load_all, load_counters
from tokcore.catalog.prices import prices_for
from tokcore.catalog.windows import parse_window
from tokcore.corpus.export import DocumentWriter, export_format
from tokcore.corpus.export_columns import Terms
from tokcore.corpus.frequencies import TokenFrequencies, saved_frequencies
from tokcore.corpus.job import Job
from tokcore.corpus.logs.ledger import Ledger
from tokcore.corpus.report import CorpusReport
from tokcore.corpus.runners import Counted, count_here
from tokcore.corpus.summary import CountedCorpus, Models
from tokcore.corpus.totals import MAX_GROUPS, Tally
from tokcore.documents.files import LocalFile
from tokcore.documents.interpreter import BY_FOLDER
from tokcore.documents.opener import CorpusSource, open_corpus
from tokcore.documents.reader import NO_CALLS, Corpus
from tokcore.documents.shard import Format
from tokcore.errors import TokcoreError
from tokcore.report import Progress
from tokcore.tokenizer import Markers, TokenCounter
from tokcore.util.cores import usable_cores
from tokcore.util.garbage_collector import collector_paused
from tokcore.util.input_guard import refuse_inputs
from tokcore.util.output import replacing

_MERGE_EVERY = 8
_LARGE_BYTES = 2**24


def count_corpus(
    paths: CorpusSource,
    tokenizers: Source | Sequence[Source],
    field: str | None = None,
    scheduler: str | None = None,
    *,
    by: str | None = None,
    window: int | str | None = None,
    models: Models | None = None,
    export: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    format: Format | None = None,
    skip_bad: bool = False,
    exclude: Sequence[str] = (),
    markers: Markers = "text",
    all_models: bool = False,
    cores: int | None = None,
    progress: Progress | None = None,
) -> CorpusReport:
    """Count every document under each tokenizer, here or on the cluster at `scheduler`.

    Strings in `paths` are files, folders or globs; texts in memory go in as `Texts([...])`.
    `by` is a field to group by, "file" or "folder". `window`, such as 8192 or "8K", replaces each
    model's own. `models` maps a tokenizer's name to the model that prices it. `export` is a .csv
    or .parquet file for the count of each document. `exclude` takes .gitignore patterns.
    With `markers="special"`, a typed marker such as `<|im_start|>` counts as its special token.
    `all_models` also prices the corpus on every current model, each with its own tokenizer.
    """
    corpus = open_corpus(
        paths,
        field,
        encoding=encoding,
        format=format,
        skip_bad=skip_bad,
        always_paths=True,
        exclude=exclude,
    )
    by = _usual_grouping(corpus) if by is None else by
    loaded = load_counters(tokenizers)
    # A mistyped option is refused now, not after an hour of counting.
    parse_window(window)
    if models:
        prices_for(loaded, models)
    if all_models and not corpus.can_reread:
        raise TokcoreError(
            "Comparing all models reads the corpus once for each tokenizer, which a pipe or an "
            "iterator does not allow. Save it to a file."
        )
    with ExitStack() as stack:
        writer = None
        if export is not None:
            export = Path(export).expanduser()
            kind = export_format(os.fspath(export))
            terms = export_terms(loaded, models, window)
            refuse_inputs(export, (f.name for f in corpus.files if isinstance(f, LocalFile)))
            file = stack.enter_context(replacing(export))
            writer = stack.enter_context(DocumentWriter(file, kind, loaded, by is not None, terms))
        counted = tally_corpus(corpus, loaded, by, scheduler, cores, writer, progress, markers)
        report = counted.report(window, models)
        if all_models and report.has_only_usage:
            note = "The log has no text to count, so it cannot be priced on other models."
            return report.model_copy(update={"model_notes": (note,)})
        if not all_models:
            return report
        from tokcore.corpus.model_costs import ModelCosts

        costs = ModelCosts(corpus, counted, scheduler, cores)
        while costs.pending:
            costs.count_next(progress)
        return costs.added_to(report)


def export_terms(
    tokenizers: Sequence[TokenCounter], models: Models | None, window: int | str | None
) -> Terms:
    return Terms(prices_for(tokenizers, models)[0], parse_window(window))


def token_frequencies(
    source: CorpusSource | TokenFrequencies,
    tokenizers: Source | Sequence[Source],
    field: str | None = None,
    *,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> TokenFrequencies:
    """Saved frequencies as they are, or else those of a corpus."""
    if isinstance(source, TokenFrequencies):
        return source
    corpus = open_corpus(source, field, encoding=encoding)
    if saved := saved_frequencies(corpus):
        return saved
    return tally_corpus(corpus, load_all(tokenizers), progress=progress, priced=False).frequencies


def tally_corpus(
    corpus: Corpus,
    tokenizers: Sequence[TokenCounter],
    by: str | None = None,
    scheduler: str | None = None,
    cores: int | None = None,
    writer: DocumentWriter | None = None,
    progress: Progress | None = None,
    markers: Markers = "text",
    priced: bool = True,
) -> CountedCorpus:
    """The long part of `count_corpus`; its result gives a report for any window and price.

    Without `priced`, a log gets no bill, parts or caching, and no other tokenizer is loaded.
    """
    if not tokenizers:
        raise TokcoreError("Give at least one tokenizer.")
    tallies: list[Tally] = []
    documents = 0
    ledger = Ledger(tokenizers, markers) if priced else None
    job = Job(tokenizers, corpus.skip_bad, (corpus.size or 0) > _LARGE_BYTES, markers)
    with closing(_run(job, corpus, by, scheduler, cores)) as counts:
        for shard, count in _with_collector_paused(counts):
            tallies.append(count.tally)
            if len(tallies) > _MERGE_EVERY:
                tallies = [Tally.merged(tallies)]
            with collector_paused():
                charges = ledger.add(shard, count) if ledger else []
            if writer:
                writer.write(shard, count, charges)
            documents += len(count.rows)
            if progress:
                progress(shard.done, f"Counted {documents:,} documents")
    tally = Tally.merged(tallies)
    if not tally.documents:
        why = next(iter(tally.first_skipped), NO_CALLS)
        raise TokcoreError(f"Every record of {corpus.name} was skipped. {why}")
    if ledger:
        ledger.caching.finish()
    files, left_out = len(corpus.files), corpus.left_out
    return CountedCorpus(corpus.name, files, tokenizers, by, tally, left_out, ledger, markers)


def _with_collector_paused(counts: Counted) -> Counted:
    """A log's records are many small objects. The collector runs once a shard, not throughout."""
    while True:
        with collector_paused():
            if (found := next(counts, None)) is None:
                return
        yield found


def _usual_grouping(corpus: Corpus) -> str | None:
    """A repository is totalled by folder."""
    files = (file for file in corpus.files if isinstance(file, LocalFile))
    folders = {PurePath(file.name).parent for file in files if file.in_repository}
    return BY_FOLDER if 1 < len(folders) <= MAX_GROUPS else None


def _run(
    job: Job, corpus: Corpus, by: str | None, scheduler: str | None, cores: int | None
) -> Counted:
    if cores is not None and cores < 1:
        raise TokcoreError(f"At least one core is needed, not {cores}.")
    if scheduler is None:
        return count_here(job, corpus.shards(by), cores or usable_cores())
    if find_spec("distributed") is None:
        raise TokcoreError("A cluster needs dask: pip install 'dask[distributed]'.")
    from tokcore.corpus.cluster import count_on_cluster

    return count_on_cluster(job, corpus, by, scheduler)
