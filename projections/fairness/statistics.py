"""Three tests of whether a die is fair. Each gives the chance that a fair one would look as odd."""

from collections.abc import Mapping
from functools import lru_cache
from math import comb, erfc, exp, lgamma, log, log1p, sqrt

ROLLS_PER_FACE = 5  # below this, chi-square's own distribution is a poor guide
# Past this the bell curve is as good as the exact sum, and errs towards calling a die fair.
EXACT_ROLLS = 400


def faces_test(counts: Mapping[int, int], sides: int) -> tuple[float, float] | None:
    """Pearson's chi-square and its p-value, given enough rolls. `counts` are by face."""
    rolls = sum(counts.values())
    if rolls < ROLLS_PER_FACE * sides or sides < 2:
        return None
    statistic = (sides * sum(count**2 for count in counts.values()) - rolls**2) / rolls
    return statistic, chi_square_tail(statistic, sides - 1)


@lru_cache(maxsize=4096)
def commonest_test(times: int, sides: int, rolls: int) -> float:
    """At most the chance that any face comes up so often: the binomial tail, once for each face."""
    if times * sides <= rolls:
        return 1.0
    hit, miss = -log(sides), log1p(-1 / sides)
    tail = 0.0
    for k in range(times, rolls + 1):
        ways = lgamma(rolls + 1) - lgamma(k + 1) - lgamma(rolls - k + 1)
        tail += (term := exp(ways + k * hit + (rolls - k) * miss))
        if term <= tail * 1e-17:
            break
    return min(1.0, sides * tail)


@lru_cache(maxsize=4096)
def total_test(total: int, sides: int, rolls: int) -> float:
    """The two-sided p-value of a sum of faces, with each face counted from 0."""
    total = min(total, rolls * (sides - 1) - total)  # the two tails are alike
    if rolls > EXACT_ROLLS and sides > 1:
        distance = rolls * (sides - 1) / 2 - total - 0.5
        return min(1.0, erfc(distance / sqrt(rolls * (sides**2 - 1) / 6)))
    # By inclusion and exclusion, over how many dice would have to show more than their top face.
    ways = sum(
        (-1) ** over * comb(rolls, over) * comb(total - over * sides + rolls, rolls)
        for over in range(total // sides + 1)
    )
    return float(min(1.0, 2 * ways / sides**rolls))


def chi_square_tail(statistic: float, freedom: int) -> float:
    """For whole degrees of freedom, the incomplete gamma function is a finite sum."""
    half, odd = statistic / 2, freedom % 2
    if half <= 0:
        return 1.0
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, odd * erfc(sqrt(half)) + sum(terms))
