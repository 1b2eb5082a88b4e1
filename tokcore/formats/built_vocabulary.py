"""A vocab.txt in character or word mode, and whatever `tokcore build` saves."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from tokcore.errors import TokcoreError
from tokcore.formats import limits, tokenizer_json
from tokcore.formats.build_record import BuildRecord
from tokcore.formats.configs import Companions, read_companions
from tokcore.formats.detection import File, Form
from tokcore.formats.file_selection import select
from tokcore.formats.vocab_txt import WordPieceContents
from tokcore.tokenizer import Choice, LoadOptions, Pipeline, SourceFiles
from tokcore.tokenizer.chinese_splitting import SEGMENTER_STEP, vocabulary_style
from tokcore.tokenizer.contents import Contents
from tokcore.tokenizer.engine import Engine
from tokcore.tokenizer.engines.segmented import SegmentedEngine
from tokcore.tokenizer.lowercasing import keeping_marks
from tokcore.tokenizer.pipeline import Json
from tokcore.tokenizer.saving import BUILD_FILE, OPTIONS_KEY, SPEC_FILE
from tokcore.tokenizer.segmenters import (
    SEGMENTERS,
    DictionaryEntry,
    SegmenterName,
    open_segmenter,
    segmenter_named,
)

VOCAB_FILE = "vocab.txt"


def read(source: SourceFiles) -> Contents:
    record = BuildRecord.among(source.files)
    files = [File(path, data, source.options.encoding) for path, data in source.files.items()]
    files = [file for file in files if file.name != BUILD_FILE]
    if not files:
        raise TokcoreError(f"{BUILD_FILE} has no vocabulary; add the files that came with it.")
    selection = select(source.name, files)
    companions = read_companions(selection.companions)
    options = LoadOptions().updated(companions.config.get(OPTIONS_KEY, {}) | source.options.given())
    rearranged = options.mode or options.segmenter or options.lowercase is not None
    segmented = record is not None and record.segmenter not in (None, "spaces")
    if selection.form == Form.SPEC and not (
        segmented or (rearranged and VOCAB_FILE in source.files)
    ):
        contents = tokenizer_json.read(selection, companions, options)
    else:
        selection = select(source.name, [file for file in files if file.name != SPEC_FILE])
        if selection.form != Form.VOCAB_TXT:
            raise TokcoreError(f"{source.name} lacks the {SPEC_FILE} that it was saved with.")
        tokens = selection.main.lines(limits.MAX_TOKENS, "tokens")
        contents = _open_list(selection.main.name, tokens, companions, options, record)
    config = {key: value for key, value in companions.config.items() if key != OPTIONS_KEY}
    contents.config = {**contents.config, **config}
    contents.chat_templates = companions.chat_templates
    return contents


def _open_list(
    name: str,
    tokens: list[str],
    companions: Companions,
    options: LoadOptions,
    record: BuildRecord | None,
) -> Contents:
    """The user's options override those in tokcore.json."""
    stored = record or BuildRecord("char")
    mode = options.mode or stored.mode
    if stored.lowercase is not None:
        companions = replace(
            companions, config=companions.config | {"do_lower_case": stored.lowercase}
        )
    keep_marks = bool(record and record.keeps_marks)
    if mode not in ("char", "word"):
        return BuiltWordPieceContents(name, tokens, companions, options, keep_marks=keep_marks)
    segmenter = segmenter_named(options.segmenter or stored.segmenter or "rjieba")
    contents = ModeContents(
        name,
        tokens,
        companions,
        options,
        segmenter if mode == "word" else None,
        stored.dictionary,
        keep_marks=keep_marks,
    )
    if record and not options.given():
        contents.choices = []
    if mode == "word" and segmenter == stored.segmenter and (note := stored.release_note()):
        contents.notes.append(note)
    style = record.mode if record else vocabulary_style(tokens)
    if style in ("char", "word") and style != mode:
        kind, harm = {
            "char": ("characters", "most words of two or more characters will be unknown or split"),
            "word": ("words", "words of two or more characters are never used"),
        }[style]
        contents.notes.append(f"The vocabulary holds Chinese {kind}: in {mode} mode, {harm}.")
    return contents


def mode_stages(mode: str, lowercase: bool, *, keep_marks: bool = True) -> Json:
    """The normalizer and pre-tokenizer of a mode that uses a vocab.txt, without a segmenter."""
    bert = {"type": "BertPreTokenizer"}
    digits = {"type": "Digits", "individual_digits": True}
    normalizer: Json = {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": mode != "word",
        "strip_accents": None,
        "lowercase": lowercase,
    }
    return {
        "normalizer": keeping_marks(normalizer) if keep_marks else normalizer,
        "pre_tokenizer": {
            "char": {"type": "Sequence", "pretokenizers": [bert, digits]},
            "word": {"type": "WhitespaceSplit"},
            "wordpiece": bert,
        }[mode],
    }


class BuiltWordPieceContents(WordPieceContents):
    def __init__(
        self,
        name: str,
        tokens: list[str],
        companions: Companions,
        options: LoadOptions,
        *,
        keep_marks: bool,
    ) -> None:
        super().__init__(name, tokens, companions, options)
        if keep_marks:
            self._spec["normalizer"] = keeping_marks(self._spec["normalizer"])
            self.pipeline = Pipeline.of_spec(self._spec)


class ModeContents(WordPieceContents):
    """Word mode if there is a segmenter, else character mode."""

    def __init__(
        self,
        name: str,
        tokens: list[str],
        companions: Companions,
        options: LoadOptions,
        segmenter: SegmenterName | None,
        dictionary: Sequence[DictionaryEntry] = (),
        *,
        keep_marks: bool,
    ) -> None:
        super().__init__(name, tokens, companions, options)
        mode = "word" if segmenter else "char"
        case = self.choices[0]
        self.format = f"vocab.txt in {mode} mode"
        self.choices = [Choice("mode", mode, f"Split in {mode} mode.", ("char", "word")), case]
        if segmenter:
            reason = f"Words are found by {segmenter}."
            self.choices.insert(1, Choice("segmenter", segmenter, reason, SEGMENTERS))
        self._spec.update(mode_stages(mode, bool(case.value), keep_marks=keep_marks))
        self.pipeline = Pipeline.of_spec(self._spec)
        self._segmenter = None if segmenter == "spaces" else segmenter
        self._dictionary = tuple(dictionary)
        if self._segmenter:
            step: Json = {
                "type": SEGMENTER_STEP,
                "name": segmenter,
                "dictionary_words": len(dictionary),
            }
            if dictionary:
                step["dictionary_digest"] = sha256(repr(self._dictionary).encode()).hexdigest()[:12]
            both = {"type": "Sequence", "pretokenizers": [step, self._spec["pre_tokenizer"]]}
            self.pipeline = replace(self.pipeline, pre_tokenizer=both)

    def why_spec_is_inexact(self) -> str | None:
        return f"its words are found by {self._segmenter}." if self._segmenter else None

    def build_engine(self) -> Engine:
        from tokcore.tokenizer.engines.engine_choice import engine_for_spec

        engine = engine_for_spec(self._spec, self.vocabulary)
        if self._segmenter is None:
            return engine
        segment = open_segmenter(self._segmenter, self._dictionary)
        return SegmentedEngine(segment, engine, self.pipeline.added_tokens)
