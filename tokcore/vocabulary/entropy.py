"""How evenly a text uses a vocabulary."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

RENYI_ORDER = 2.5


def renyi_efficiency(uses: NDArray[np.integer[Any]], vocab_size: int) -> float | None:
    """From 0 to 1, where 1 is equal use of every token. None where there is nothing to measure."""
    if not uses.any() or vocab_size < 2:
        return None
    entropy = np.log(((uses / uses.sum()) ** RENYI_ORDER).sum()) / (1 - RENYI_ORDER)
    return abs(float(entropy / np.log(vocab_size)))
