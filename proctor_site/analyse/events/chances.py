"""One case's chance of passing, as a hidden state that stays put except at rare moments.

Every way in which the chance could have moved along a history is weighed at once (the forward-backward algorithm), so
several changes, and a break that is later fixed, need no rules of their own.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import exp, log, pi, sin
from operator import mul

# Passed and graded attempts.
Counts = tuple[int, int]
Weights = Sequence[float]

LEAST_CHANGE = 0.15
# Closer together near 0 and 1, where attempts can tell chances apart more finely.
_CHANCES = [sin((step + 0.5) * pi / 32) ** 2 for step in range(16)]
_WELL_BELOW = [bisect_right(_CHANCES, chance - LEAST_CHANGE) for chance in _CHANCES]


def _mixture(never: float, always: float) -> list[float]:
    widths = [(chance * (1 - chance)) ** 0.5 for chance in _CHANCES[1:-1]]
    return [never, *((1 - never - always) * width / sum(widths) for width in widths), always]


_AFTER_A_CHANGE = _mixture(never=0.3, always=0.3)
_USUAL_SUITE, _USUAL_SUITE_CASES = _mixture(never=0.1, always=0.65), 12


@lru_cache(maxsize=1 << 14)
def _likelihoods(counts: Counts) -> Weights:
    passed, graded = counts
    logs = [passed * log(chance) + (graded - passed) * log(1 - chance) for chance in _CHANCES]
    most = max(logs)
    return [exp(max(each - most, -200)) for each in logs]


def learn_chances(cases: Iterable[Counts]) -> Weights:
    """How common each chance is in this suite. Where most cases fail now and then, two failures are less of a shock."""
    tallies = Counter(cases)
    weights = _USUAL_SUITE
    for _ in range(8):
        sums = [usual * _USUAL_SUITE_CASES for usual in _USUAL_SUITE]
        for counts, number in tallies.items():
            fits = list(map(mul, weights, _likelihoods(counts)))
            share = number / sum(fits)
            sums = [so_far + fit * share for so_far, fit in zip(sums, fits, strict=True)]
        weights = [each / (_USUAL_SUITE_CASES + tallies.total()) for each in sums]
    return weights


def moves(history: Sequence[Counts], hazards: Sequence[float], start: Weights) -> dict[bool, list[float]]:
    """For each run, the probability that the chance rose (True) or fell (False) there by `LEAST_CHANGE` or more.

    A run's hazard is the probability of a change just before it, before any attempt has been seen.
    """
    evidence = list(map(_likelihoods, history))
    forward: list[list[float]] = [list(map(mul, start, evidence[0]))]
    for fits, hazard in zip(evidence[1:-1], hazards[1:], strict=False):
        stay = (1 - hazard) / sum(forward[-1])
        states = zip(forward[-1], _AFTER_A_CHANGE, fits, strict=True)
        forward.append([(old * stay + new * hazard) * fit for old, new, fit in states])
    rises, falls = [0.0] * len(history), [0.0] * len(history)
    later = evidence[-1]
    for index in range(len(history) - 1, 0, -1):
        earlier, hazard = forward[index - 1], hazards[index]
        fresh = sum(map(mul, _AFTER_A_CHANGE, later))
        changed, stayed = fresh * sum(earlier), sum(map(mul, earlier, later))
        # Most runs speak against any change, and need no more work.
        if changed > stayed:
            landing, scale = list(map(mul, _AFTER_A_CHANGE, later)), hazard / (hazard * changed + (1 - hazard) * stayed)
            rises[index], falls[index] = _above(landing, earlier) * scale, _above(earlier, landing) * scale
        stay = (1 - hazard) / fresh
        later = [(each * stay + hazard) * fit for each, fit in zip(later, evidence[index - 1], strict=True)]
    return {True: rises, False: falls}


def _above(high: Weights, low: Weights) -> float:
    below = [0.0, *accumulate(low)]
    return float(sum(map(mul, high, map(below.__getitem__, _WELL_BELOW))))
