"""Steps in a figure that each run has once, such as its latency. The run is the unit: a whole night can be slow."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from math import sqrt
from statistics import fmean, median, median_low
from typing import NamedTuple

# The t-value that confirms a step at an update, and elsewhere. Few runs raise both.
_AT_UPDATE, _ELSEWHERE, _SUSPECTED = 3.7, 5.5, 3.5
_RUNS_BEFORE, _RUNS_AFTER = 20, (1, 2, 3, 5, 10, 20)
# The expected spread counts as this many runs' worth of evidence.
_EXPECTED_RUNS = 3


class Step(NamedTuple):
    """The figure had one level from `start`, and another from `at` until `end`."""

    start: int
    at: int
    end: int
    confirmed: bool


def find_steps(values: Sequence[float], updates: Collection[int], spread: float, least: float) -> list[Step]:
    """`spread` is the usual standard deviation between runs, and `least` the smallest step that matters."""
    if len(values) < 2 or max(values) - min(values) < least:
        return []
    deviation, freedom = _deviation(values, updates, spread)
    sums = [0.0, *accumulate(values)]

    def candidates(start: int, end: int) -> Iterator[tuple[float, int]]:
        """How far each position is past its threshold."""
        for at in range(start + 1, end):
            first = max(start, at - _RUNS_BEFORE)
            old = (sums[at] - sums[first]) / (at - first)
            threshold = (_AT_UPDATE if at in updates else _ELSEWHERE) * (1 + 1.5 / freedom)
            for last in {min(at + length, end) for length in _RUNS_AFTER}:
                size = (sums[last] - sums[at]) / (last - at) - old
                t_value = abs(size) / deviation / sqrt(1 / (at - first) + 1 / (last - at))
                # One odd night is no step, unless it is the first after an update and the last so far.
                enough = min(at - first, last - at) > 1 or (at in updates and (last - at > 1 or last == len(values)))
                if t_value >= threshold and enough and _mostly(values[first:at], values[at:last], size, least):
                    yield t_value / threshold, at

    cuts, waiting = [0, len(values)], [(0, len(values))]
    while waiting:
        start, end = waiting.pop()
        if best := max(candidates(start, end), default=None):
            cuts.append(best[1])
            waiting += [(start, best[1]), (best[1], end)]
    cuts.sort()
    steps = [Step(*ends, confirmed=True) for ends in zip(cuts, cuts[1:], cuts[2:], strict=False)]
    steps = [
        step
        for step in steps
        if abs(median(values[step.at : step.end]) - median(values[step.start : step.at])) >= least
    ]
    return steps + _latest_doubt(values, cuts[-2], updates, deviation, least)


def _deviation(values: Sequence[float], updates: Collection[int], spread: float) -> tuple[float, int]:
    """From the differences between neighbours, of which a step or an odd night spoils only one or two."""
    gaps = [abs(after - before) for at, (before, after) in enumerate(pairwise(values), 1) if at not in updates]
    widest = 4 * median_low([*gaps, spread, spread])
    freedom = len(gaps) + _EXPECTED_RUNS
    return sqrt((sum(min(gap, widest) ** 2 / 2 for gap in gaps) + _EXPECTED_RUNS * spread**2) / freedom), freedom


def _mostly(before: Sequence[float], after: Sequence[float], size: float, least: float) -> bool:
    """Whether over half of the runs on each side show the step, and the first after it does."""
    sign = 1 if size > 0 else -1
    new, old = median_low([each * sign for each in after]), -median_low([-each * sign for each in before])
    return new - old >= least and after[0] * sign > old


def _latest_doubt(
    values: Sequence[float], start: int, updates: Collection[int], deviation: float, least: float
) -> list[Step]:
    """The last few runs stand out, though not enough."""
    end = len(values)
    for at in range(max(start + 1, end - 3), end):
        if at in updates or at == end - 1:
            before, after = values[max(start, at - _RUNS_BEFORE) : at], values[at:]
            size = fmean(after) - fmean(before)
            stands_out = abs(size) >= _SUSPECTED * deviation * sqrt(1 / len(before) + 1 / len(after))
            if stands_out and _mostly(before, after, size, least):
                return [Step(start, at, end, confirmed=False)]
    return []
