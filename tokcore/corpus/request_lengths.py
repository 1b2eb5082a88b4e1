"""The lengths of some requests, kept in the form that prices them exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tokcore.catalog.prices import Price
from tokcore.corpus.histogram import Histogram, Integers, sum_by_key


@dataclass(frozen=True, eq=False)
class Requests:
    lengths: Histogram
    """Documents by their number of tokens."""
    framed: Histogram
    """By the tokens that they take in a window, with BOS, EOS and the like."""
    prompts: Histogram
    """By their number of tokens without the reply that ends a chat."""
    replies: Histogram
    """Reply tokens by the length of their prompt, on which their price can depend."""

    @classmethod
    def of(cls, lengths: Integers, framed: Integers, replies: Integers) -> Self:
        prompts = lengths - replies
        firsts, reply_tokens = sum_by_key(prompts, replies)
        return cls(
            Histogram.of(lengths),
            Histogram.of(framed),
            Histogram.of(prompts),
            Histogram(prompts[firsts], reply_tokens),
        )

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            Histogram.merged([part.lengths for part in parts]),
            Histogram.merged([part.framed for part in parts]),
            Histogram.merged([part.prompts for part in parts]),
            Histogram.merged([part.replies for part in parts]),
        )

    def cost(self, price: Price) -> float | None:
        """Within a tier of prompt lengths a price is linear, so the mean request stands for all."""
        lengths, requests = self.prompts.values, self.prompts.counts
        thresholds = sorted(threshold for threshold, _ in (*price.input_rates, *price.output_rates))
        tiers, total = np.searchsorted(thresholds, lengths), 0.0
        for tier in set(tiers.tolist()):
            rows = tiers == tier
            number = int(requests[rows].sum())
            mean_prompt = lengths[rows] @ requests[rows] / number
            cost = price.cost(mean_prompt, self.replies.counts[rows].sum() / number)
            if cost is None:
                return None
            total += number * cost
        return total
