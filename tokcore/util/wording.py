"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float, decimals: int = 1) -> str:
    """A share between 0 and 1 is never rounded to 0% or 100%."""
    least = 10.0 ** -(decimals + 2)
    if 0 < share < least / 2:
        return f"<{least:.{decimals}%}"
    return f">{1 - least:.{decimals}%}" if 1 - least / 2 <= share < 1 else f"{share:,.{decimals}%}"


def rough_percent(share: float) -> str:
    """A whole percentage, with one decimal near 0% and 100%."""
    near_an_end = 0 < abs(share) < 0.0995 or 0.99 < share < 1
    return percent(share, 1 if near_an_end else 0)


def listed(
    items: Iterable[str], shown: int | None = None, total: int | None = None, last: str = " and "
) -> str:
    """`a, b and c`, or `a, b and 3 more` where there are more than `shown`."""
    every = list(items)
    named = every[:shown]
    if named and (more := (len(every) if total is None else total) - len(named)) > 0:
        return f"{', '.join(named)} and {more:,} more"
    return last.join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
