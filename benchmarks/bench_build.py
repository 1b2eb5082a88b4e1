"""Building vocabularies, beside thulac and beside the trainers' own libraries."""

import io
import json
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import sentencepiece
import tokenizers
from tokenizers import models, normalizers, pre_tokenizers, trainers

from benchmarks.browser import PASTE, Server, Visitor, chromium
from benchmarks.harness import SHARED_DATA, TOKCORE, Ratio, Timing, prose, run_process, timed
from tokcore import build_vocab, check_model
from tokcore.tokenizer.lowercasing import ACCENTS
from tokcore.train.example import drawn_sentences
from tokcore.train.recipe import Recipe

MB = 2**20
SIZES = {"100 KB": MB // 10, "1 MB": MB, "10 MB": 10 * MB}
SAMPLES = {"10 KB": 100, "100 KB": 1000, "1 MB": 10_000}
SUBWORD_SIZE = 16_000
SUBWORD_TARGET = 1 / 1.2
THULAC_SENTENCES = 1500
VOCABULARY = SHARED_DATA / "chinese" / "vocab.txt"
CONFIG = SHARED_DATA / "chinese" / "model_config.json"


def run():
    sentences = list(drawn_sentences(120_000, "large"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpora = {size: write_chinese(folder, sentences, count) for size, count in SIZES.items()}
        yield from against_thulac(corpora["10 MB"])
        yield from against_libraries(folder)
        yield from library_and_command(folder, corpora)
        yield from page(corpora, sentences)


def write_chinese(folder, sentences, size):
    kept, total = [], 0
    while total < size:
        kept.append(sentences[len(kept)])
        total += len(kept[-1].encode())
    path = folder / f"chinese-{size}.json"
    path.write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8")
    return path


def against_thulac(corpus):
    import thulac

    texts = json.loads(corpus.read_bytes())
    part = texts[:THULAC_SENTENCES]
    with redirect_stdout(io.StringIO()):
        model = thulac.thulac(seg_only=True)
    seconds, _ = timed(lambda: Counter(word for text in part for word, _ in model.cut(text)), 1)
    speed = sum(map(len, part)) / seconds
    for mode in ("char", "word"):
        ours, _ = timed(lambda mode=mode: build_vocab(corpus, mode, 50_000))
        yield Ratio(
            f"Build, {mode} mode, 10 MB of Chinese",
            ours,
            "thulac and counting",
            sum(map(len, texts)) / speed,
            target=10,
            note=f"thulac timed on a slice, at {speed:,.0f} characters a second",
        )


def library_bpe(lines):
    engine = tokenizers.Tokenizer(models.BPE())
    cut = pre_tokenizers.Split(tokenizers.Regex(Recipe(mode="bpe").split_pattern), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    engine.pre_tokenizer = pre_tokenizers.Sequence([cut, to_bytes])
    trainer = trainers.BpeTrainer(
        vocab_size=SUBWORD_SIZE,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=to_bytes.alphabet(),
        show_progress=False,
    )
    engine.train_from_iterator(lines, trainer)
    return engine.get_vocab().keys()


def library_wordpiece(lines):
    engine = tokenizers.Tokenizer(models.WordPiece())
    # As in a build, a script keeps its own marks.
    engine.normalizer = normalizers.Sequence(
        [
            normalizers.BertNormalizer(strip_accents=False),
            normalizers.NFD(),
            normalizers.Replace(tokenizers.Regex(ACCENTS), ""),
            normalizers.NFC(),
        ]
    )
    engine.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    specials = list(Recipe().special_tokens)
    trainer = trainers.WordPieceTrainer(
        vocab_size=SUBWORD_SIZE, special_tokens=specials, show_progress=False
    )
    engine.train_from_iterator(lines, trainer)
    return engine.get_vocab().keys()


def library_unigram(lines):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=SUBWORD_SIZE,
        character_coverage=1.0,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return set(processor.id_to_piece(list(range(len(processor)))))


def against_libraries(folder):
    corpus = folder / "prose.txt"
    corpus.write_text(prose(4 * MB), encoding="utf-8")
    # WordPiece breaks ties at random, and our Unigram also learns the line break.
    rivals = {
        "bpe": ("tokenizers", library_bpe, 1.0),
        "wordpiece": ("tokenizers", library_wordpiece, 0.97),
        "unigram": ("sentencepiece", library_unigram, 0.97),
    }
    for mode, (name, train, agreement) in rivals.items():
        pairs = [
            (
                timed(lambda mode=mode: build_vocab(corpus, mode, SUBWORD_SIZE), 1),
                timed(lambda train=train: train(corpus.read_text("utf-8").split("\n")), 1),
            )
            for _ in range(2)
        ]
        (ours, built), (theirs, tokens) = (
            min(runs, key=lambda run: run[0]) for runs in zip(*pairs, strict=True)
        )
        shared = len(built.vocabulary.id_of.keys() & tokens) / SUBWORD_SIZE
        assert shared >= agreement, (mode, shared)
        note = f"{shared:.1%} of the tokens are the same"
        yield Ratio(f"Build, {mode} mode, 4 MB", ours, name, theirs, SUBWORD_TARGET, note=note)


def library_and_command(folder, corpora):
    for size, corpus in corpora.items():
        for mode in ("char", "word"):
            feature = f"Build, {mode} mode"
            seconds, _ = timed(lambda mode=mode, corpus=corpus: build_vocab(corpus, mode), 1)
            yield Timing(feature, "library", size, seconds)
            done = run_process(
                [*TOKCORE, "build", corpus, "--mode", mode, "-o", folder / f"{mode} {size}"]
            )
            yield Timing(feature, "command", size, done.seconds, done.peak_mb)
    texts = json.loads(corpora["10 MB"].read_bytes())
    for size, count in SAMPLES.items():
        seconds, report = timed(
            lambda count=count: check_model(VOCABULARY, CONFIG, texts[:count]), 1
        )
        assert report.ok
        yield Timing("Check, with a sample", "library", size, seconds)
        command = [*TOKCORE, "check", "-t", VOCABULARY, CONFIG, "--sample", "-"]
        done = run_process(command, stdin="\n".join(texts[:count]).encode())
        yield Timing("Check, with a sample", "command", size, done.seconds, done.peak_mb)


def page(corpora, sentences):
    with Server() as server, chromium() as browser:
        for size, corpus in corpora.items():
            app = Visitor(browser, server.url).open("/build").upload("Corpus", corpus)
            start = time.perf_counter()
            app.page.locator(".st-key-build-start button").click()
            app.page.get_by_text(f"Character mode from {corpus.name}").wait_for()
            yield Timing("Build and measure, char mode", "page", size, time.perf_counter() - start)
            app.close()
        for size, count in SAMPLES.items():
            yield Timing(
                "Check, with a sample",
                "page",
                size,
                check_on_page(browser, server, sentences[:count]),
            )


def check_on_page(browser, server, texts):
    """From pasting the sample to its verdict, for the same vocabulary and config."""
    app = Visitor(browser, server.url).open("/build").click("Another tokenizer")
    app.upload_tokenizer("Tokenizer to check", VOCABULARY).page.keyboard.press("Escape")
    app.upload("Model config", CONFIG)
    sample = app.page.get_by_label("Sample", exact=True).and_(app.page.locator("textarea"))
    start = time.perf_counter()
    sample.evaluate(PASTE, "\n".join(texts))
    app.page.get_by_text("of the sample's characters").wait_for()
    seconds = time.perf_counter() - start
    app.close()
    return seconds
