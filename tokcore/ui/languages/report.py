"""The page's report. Each tokenizer's totals are kept, so that only a new one is counted."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from tokcore.languages import LanguagesReport, ParallelText
from tokcore.languages.measure import make_report
from tokcore.languages.totals import Total, total_by_language
from tokcore.tokenizer import TokenCounter
from tokcore.ui.languages.state import LanguagesState
from tokcore.ui.widgets.messages import progress

# By identity: totals are found only by one who holds both objects, and go when either does.
_totals: WeakKeyDictionary[ParallelText, WeakKeyDictionary[TokenCounter, dict[str, Total]]]
_totals = WeakKeyDictionary()


def report_for(
    tokenizers: Sequence[TokenCounter], text: ParallelText, state: LanguagesState
) -> LanguagesReport:
    known = _totals.setdefault(text, WeakKeyDictionary())
    with progress("Counting") as bar:
        for tokenizer in tokenizers:
            if tokenizer not in known:
                known[tokenizer] = total_by_language(tokenizer, text, bar)
    window = None if state.window == "model" else state.window
    totals = [known[tokenizer] for tokenizer in tokenizers]
    return make_report(tokenizers, text, totals, state.reference, window)
