"""Ways to need fewer tokens. Only whoever trains the model can change its vocabulary."""

from collections.abc import Iterator

from tokcore.analysis.measure import Measurements
from tokcore.analysis.needs import Needs
from tokcore.analysis.report import TokenCount
from tokcore.util.wording import counted, listed, rough_percent

_WORTH_A_TIP = 0.05


def saving_tips(measured: Measurements, count: TokenCount, needs: Needs) -> Iterator[str]:
    """With the figures of one tokenizer."""
    if count.lossy:
        return

    def amount(tokens: int) -> str:
        share = rough_percent(tokens / count.tokens)
        return f"{counted(tokens, 'token')} ({share}) with {count.title}"

    least = max(_WORTH_A_TIP * count.tokens, 1)
    repeats = sum(
        each.wasted
        for each in measured.inefficiencies
        if each.tokenizer == count.tokenizer and each.kind == "repeated sequences"
    )
    if needs.use_case == "training":
        if repeats >= least:
            yield f"Add the most repeated sequences to the vocabulary to save {amount(repeats)}."
        return
    savings = [
        (saving.saved, rewrite)
        for rewrite in measured.tool_results or measured.rewrites
        for saving in rewrite.savings
        if saving.tokenizer == count.tokenizer and not saving.lossy and saving.saved >= least
    ]
    if savings:
        saved, best = max(savings, key=lambda pair: pair[0])
        who = "Have the model" if needs.use_case == "generation" else "You can"
        where = f" in the results of {best.tool}" if best.tool else ""
        yield f"{who} {listed(best.steps)}{where} to save {amount(saved)}."
    elif repeats >= least:
        yield f"Shorten repeated names and phrases to save up to {amount(repeats)}."
