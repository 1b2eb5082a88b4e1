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
    framed_replies: Histogram
    """Reply tokens by their request's tokens in a window; only of requests that have a reply."""

    @classmethod
    def of(cls, lengths: Integers, framed: Integers, replies: Integers) -> Self:
        prompts = lengths - replies
        firsts, reply_tokens = sum_by_key(prompts, replies)
        answered = framed[replies > 0]
        rows, by_framed = sum_by_key(answered, replies[replies > 0])
        return cls(
            Histogram.of(lengths),
            Histogram.of(framed),
            Histogram.of(prompts),
            Histogram(prompts[firsts], reply_tokens),
            Histogram(answered[rows], by_framed),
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
            Histogram.merged([part.framed_replies for part in parts]),
        )

    def cost(self, price: Price, with_replies: bool = True) -> float | None:
        """Prompts of one length are in one price tier, so their mean reply will do."""
        replies = self.replies.counts / self.prompts.counts * with_replies
        costs = price.costs(self.prompts.values, replies)
        return None if costs is None else float(costs @ self.prompts.counts)

    def overflow_cost(self, price: Price) -> float | None:
        if not price.window:
            return None
        lengths, requests = self.framed.values, self.framed.counts
        replies = np.zeros(len(lengths))
        replies[np.searchsorted(lengths, self.framed_replies.values)] = self.framed_replies.counts
        replies /= requests
        added = (self.framed.total - self.lengths.total) / self.lengths.number
        costs = price.costs(lengths - added - replies, replies)
        return None if costs is None else float(costs @ (requests * (lengths > price.window)))
