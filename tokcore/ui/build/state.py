"""The Build page's inputs. A link carries what was built and its report, never the corpus."""

from typing import Literal

from pydantic import Field

from tokcore.formats.build_record import Mode
from tokcore.tokenizer.segmenters import SegmenterName
from tokcore.train.findings import CheckReport
from tokcore.train.guide import Goal, Writing
from tokcore.train.recipe import MAX_SIZE
from tokcore.train.report import BuildReport
from tokcore.ui.build.trial_text import CHINESE_TRIAL
from tokcore.ui.shell.state import AttachedFile, PageState, TokenizerRef

SMALLEST_SIZE = 10


class GuideAnswers(PageState):
    goal: Goal | None = None
    writing: Writing = "chinese"
    exact_text: bool = False
    whole_words: bool = False


class CheckInputs(PageState):
    subject: Literal["built", "other"] = "built"
    other: TokenizerRef = ""
    splitting: Literal["saved", "char", "word", "spaces"] = "saved"
    config: list[AttachedFile] = Field([], max_length=1)
    config_encoding: str | None = None
    vocab_size: int | None = Field(None, ge=1, le=10**9)
    sample: str = ""
    on_corpus: dict[str, CheckReport] = Field({})
    """The last check that used the corpus, by a digest of its other inputs, for a link to carry."""


class BuildState(PageState):
    guide: GuideAnswers = GuideAnswers()
    mode: Mode = "char"
    size: int = Field(3000, ge=SMALLEST_SIZE, le=MAX_SIZE)
    lowercase: bool = True
    segmenter: SegmenterName = "rjieba"
    dictionary: list[AttachedFile] = Field([])
    dictionary_encoding: str | None = None
    bpe_from: Literal["bytes", "characters", "files"] = "bytes"
    split_digits: bool = False
    encoder: list[AttachedFile] = Field([])
    merges: list[AttachedFile] = Field([])
    compare: bool = False
    built: TokenizerRef = ""
    report: BuildReport | None = None
    trial: str = CHINESE_TRIAL
    check: CheckInputs = CheckInputs()

    @property
    def opens_files(self) -> bool:
        return self.mode == "bpe" and self.bpe_from == "files"
