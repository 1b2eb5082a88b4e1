"""From a corpus to a tokenizer."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import regex

from tokcore import formats
from tokcore.catalog import load
from tokcore.catalog.local import read_files
from tokcore.documents import Corpus, CorpusSource, Upload, open_corpus
from tokcore.errors import TokcoreError
from tokcore.formats.build_record import BuildRecord
from tokcore.report import Progress
from tokcore.tokenizer import SourceFiles, Tokenizer
from tokcore.tokenizer.saving import BUILD_FILE
from tokcore.tokenizer.segmenters import segmenter_version
from tokcore.train import subword
from tokcore.train.dictionary import DictionarySource, read_dictionary
from tokcore.train.frequency_ranks import ranked_tokens
from tokcore.train.recipe import DEFAULT_SIZE, Recipe
from tokcore.train.tokenizer_files import Files, list_files
from tokcore.util.text import well_formed

BpeFile: TypeAlias = str | os.PathLike[str] | Upload

_VISIBLE = regex.compile(r"[^\p{White_Space}\p{C}]")
_ONE_LETTER = regex.compile(r"(?!\p{Han})[\p{L}\p{M}]")
_SUBWORD_TRAINERS = {"bpe": subword.bpe, "wordpiece": subword.wordpiece, "unigram": subword.unigram}


def build_vocab(
    corpus: CorpusSource | None = None,
    mode: str = "char",
    size: int = DEFAULT_SIZE,
    *,
    field: str | None = None,
    encoding: str | None = None,
    dictionary: DictionarySource | None = None,
    dictionary_encoding: str | None = None,
    encoder: BpeFile | None = None,
    merges: BpeFile | None = None,
    name: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Tokenizer:
    """Build a vocabulary of `size` tokens, special ones included, from the whole corpus.

    `options` are the fields of `Recipe`. In bpe mode, `encoder` and `merges` open an existing
    pair of files in place of training. `progress` may raise to stop the work.
    """
    if encoder is not None or merges is not None:
        if corpus is not None or mode != "bpe":
            raise TokcoreError("To open an encoder and merges, use bpe mode and give no corpus.")
        tokenizer = open_bpe(encoder, merges, **options)
    elif corpus is None:
        raise TokcoreError("Give a corpus to build from, or in bpe mode an encoder and its merges.")
    else:
        words = () if dictionary is None else read_dictionary(dictionary, dictionary_encoding)
        recipe = Recipe.checked(mode=mode, dictionary=words, **options)
        opened = open_corpus(corpus, field, encoding=encoding)
        tokenizer = train_corpus(opened, recipe, size, progress)
    return tokenizer.renamed(name) if name else tokenizer


def open_bpe(encoder: BpeFile | None, merges: BpeFile | None, **options: object) -> Tokenizer:
    """Neither file is ever guessed or looked for beside the other."""
    if encoder is None and merges is None:
        raise TokcoreError("Give the encoder (encoder.json) and its merges (vocab.bpe).")
    if encoder is None:
        raise TokcoreError("The encoder is missing: give encoder.json or vocab.json as well.")
    if merges is None:
        raise TokcoreError("The merges are missing: give vocab.bpe or merges.txt as well.")
    files: dict[str, bytes] = {}
    for file in (encoder, merges):
        files |= {file.name: file.data} if isinstance(file, Upload) else read_files([Path(file)])
    tokenizer = load(SourceFiles("The encoder with its merges", files), **options)  # type: ignore[arg-type]
    if tokenizer.pipeline.model_type != "BPE":
        raise TokcoreError(f"These files hold a {tokenizer.pipeline.model_type} model, not BPE.")
    return tokenizer.renamed(f"bpe-{tokenizer.vocab_size}")


def train_corpus(
    corpus: Corpus,
    recipe: Recipe,
    size: int,
    progress: Progress | None = None,
    keep: Callable[[list[str]], object] | None = None,
) -> Tokenizer:
    """The corpus is read once, as a stream; `keep` is given its texts on the way."""
    skipped: list[str] = []

    def batches() -> Iterator[tuple[list[str], float]]:
        for shard in corpus.shards():
            texts = shard.texts()
            skipped.extend(shard.skipped)
            if keep:
                keep(texts)
            yield texts, shard.done

    [tokenizer] = _train(batches(), recipe, [size], progress)
    if skipped:
        note = f"Bad records skipped: {len(skipped):,}. The first is {skipped[0]}"
        return replace(tokenizer, notes=(*tokenizer.notes, note))
    return tokenizer


def train_sizes(
    texts: Sequence[str], recipe: Recipe, sizes: Sequence[int], progress: Progress | None = None
) -> list[Tokenizer]:
    """One tokenizer for each size. Except for unigram, one training run serves them all."""
    return _train([(list(map(well_formed, texts)), 1.0)], recipe, sizes, progress)


def _train(
    batches: Iterable[tuple[Sequence[str], float]],
    recipe: Recipe,
    sizes: Sequence[int],
    progress: Progress | None,
) -> list[Tokenizer]:
    sizes = list(map(recipe.check_size, sizes))
    report = progress or (lambda fraction, message: None)
    if recipe.mode in _SUBWORD_TRAINERS:
        texts: list[str] = []
        for batch, _ in batches:
            texts += batch
            report(0.0, "reading the corpus")
        if not any(map(_VISIBLE.search, texts)):
            raise _no_text()
        files = _SUBWORD_TRAINERS[recipe.mode](texts, recipe, sizes, progress)
    else:
        tokens = ranked_tokens(batches, recipe, report)
        if len(tokens) == len(recipe.special_tokens):
            raise _no_text()
        files = [
            list_files(tokens[:size], recipe.mode, recipe.lowercase, recipe.segmenter)
            for size in sizes
        ]
    record = {BUILD_FILE: _record(recipe)}
    tokenizers = [
        _open(each | record, recipe, size) for each, size in zip(files, sizes, strict=True)
    ]
    report(1.0, "done")
    return tokenizers


def _no_text() -> TokcoreError:
    return TokcoreError("The corpus has no text to build a vocabulary from.")


def _record(recipe: Recipe) -> bytes:
    if recipe.mode == "bpe":
        return BuildRecord("bpe").to_bytes(
            byte_level=recipe.byte_level, pattern=recipe.split_pattern
        )
    if recipe.mode == "word":
        segmenter = recipe.segmenter, segmenter_version(recipe.segmenter)
        return BuildRecord("word", recipe.lowercase, *segmenter, recipe.dictionary).to_bytes()
    return BuildRecord(recipe.mode, recipe.lowercase and recipe.mode != "unigram").to_bytes()


def _open(files: Files, recipe: Recipe, size: int) -> Tokenizer:
    """Read from the very files that are saved, so that loading them gives the same ids."""
    tokenizer = formats.read(SourceFiles(recipe.mode, files))
    reached = tokenizer.vocab_size
    if reached < size:
        note = f"The corpus is too small for {size:,} tokens: the vocabulary reached {reached:,}."
        tokenizer = replace(tokenizer, notes=(note, *tokenizer.notes))
    if recipe.mode == "word" and recipe.segmenter == "rjieba":
        commonest = tokenizer.vocabulary.spellings[len(recipe.special_tokens) :][:50]
        if 2 * sum(bool(_ONE_LETTER.fullmatch(each)) for each in commonest) > len(commonest):
            note = (
                "rjieba is for Chinese, and split this corpus's words into letters. For a "
                "language with spaces between words, choose the spaces segmenter."
            )
            tokenizer = replace(tokenizer, notes=(note, *tokenizer.notes))
    return tokenizer.renamed(f"{recipe.mode}-{reached}")
