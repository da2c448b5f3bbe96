"""The events of a watched figure, such as runs that got slower."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import asin, exp, log, sqrt
from statistics import median

from proctor_site.analyse.events.levels import Step, find_steps
from proctor_site.analyse.events.tracks import Track
from proctor_site.analyse.runs.setups import setup_differences
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.watched import WatchedFigure


def figure_events(track: Track, figure: WatchedFigure) -> Iterator[Event]:
    found = {step: value for step, run in enumerate(track.runs) if not run.partial and (value := figure.value(run))}
    steps, runs = list(found), [track.runs[step] for step in found]
    shares = [value for value in found.values() if isinstance(value, Ratio)]
    if shares:
        # On the arcsine scale, a share's noise is the same at any level.
        levels = [asin(sqrt((each.numerator + 3 / 8) / (each.denominator + 3 / 4))) for each in shares]
        spread = sqrt(figure.spread**2 + 1 / (4 * median(each.denominator for each in shares)))
    else:
        levels, spread = (
            _logarithms(figure, runs, [v for v in found.values() if not isinstance(v, Ratio)]),
            figure.spread,
        )
    updates = {at for at, (last, run) in enumerate(pairwise(runs), 1) if setup_differences(last.run, run.run)}
    changes = find_steps(levels, updates, spread, figure.least_step)
    for each in changes:
        sides = slice(each.start, each.at), slice(each.at, each.end)
        details: dict[str, object]
        if shares:
            before, after = (sum(shares[side], Ratio(0, 0)) for side in sides)
            old, new, details = before.value or 0, after.value or 0, {"before": before, "after": after}
        else:
            old, new = (exp(median(levels[side])) for side in sides)
            details = {"values": (old, new)}
        kind = figure.rise if new > old else figure.fall
        if kind and abs(new - old) >= figure.least_amount and (each.confirmed or kind.worse):
            is_open = _still_holds(levels, each, changes, figure.least_step)
            yield track.event(
                kind, steps[each.at], steps[each.at - 1], each.confirmed, figure=figure, open=is_open, **details
            )


def _logarithms(figure: WatchedFigure, runs: Sequence[RunReport], amounts: Sequence[float]) -> list[float]:
    """Where cases come or go, the level moves only as the shared ones did."""
    levels, offset = [], 0.0
    for index, run in enumerate(runs):
        if index and figure.of_cases and (last := runs[index - 1]).cases.keys() != run.cases.keys():
            shared = last.cases.keys() & run.cases.keys()
            old, new = (figure.of_cases(each.cases[key] for key in shared) for each in (last, run))
            offset += log(amounts[index - 1] / amounts[index]) + (log(new / old) if old and new else 0.0)
        levels.append(log(amounts[index]) + offset)
    return [level - offset for level in levels]


def _still_holds(levels: Sequence[float], step: Step, found: Sequence[Step], least: float) -> bool:
    """Whether the latest level is still away from the one before the step, on the same side."""
    before = median(levels[step.start : step.at])
    side = 1 if median(levels[step.at : step.end]) > before else -1
    latest = max(each.at for each in found if each.confirmed or each is step)
    return (median(levels[latest:]) - before) * side >= least
