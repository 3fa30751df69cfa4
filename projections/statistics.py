"""Two tests of whether a die is fair. Each gives the chance that a fair one would look as odd."""

from collections.abc import Mapping
from math import erfc, exp, lgamma, log, sqrt

ROLLS_PER_FACE = 5  # below this, chi-square's own distribution is a poor guide


def faces_test(counts: Mapping[int, int], sides: int) -> tuple[float, float] | None:
    """Pearson's chi-square and its p-value, given enough rolls. `counts` are by face."""
    rolls = sum(counts.values())
    if rolls < ROLLS_PER_FACE * sides or sides < 2:
        return None
    statistic = (sides * sum(count**2 for count in counts.values()) - rolls**2) / rolls
    return statistic, chi_square_tail(statistic, sides - 1)


def average_test(average: float, expected: float, sides: int, rolls: int) -> float:
    """The two-sided p-value of a z-test, with a fair die's own variance."""
    error = sqrt((sides**2 - 1) / 12 / rolls)
    return erfc(abs(average - expected) / error / sqrt(2)) if error else 1.0


def chi_square_tail(statistic: float, freedom: int) -> float:
    """For whole degrees of freedom, the incomplete gamma function is a finite sum."""
    half, odd = statistic / 2, freedom % 2
    if half <= 0:
        return 1.0
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, odd * erfc(sqrt(half)) + sum(terms))
