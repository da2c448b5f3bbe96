"""The events of a watched figure, such as runs that got slower."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import asin, exp, log, sqrt
from statistics import median

from proctor_site.analyse.events.levels import Change, Levels, find_changes
from proctor_site.analyse.events.timelines import Budget, Timeline
from proctor_site.analyse.runs.setups import setup_differences
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.watched import WatchedFigure

# How many runs give each end of a gradual change.
_END_RUNS = 5


def figure_events(timeline: Timeline, figure: WatchedFigure, budget: Budget) -> Iterator[Event]:
    found = {step: value for step, run in enumerate(timeline.runs) if not run.partial and (value := figure.value(run))}
    steps, runs = list(found), [timeline.runs[step] for step in found]
    shares = [value for value in found.values() if isinstance(value, Ratio)]
    if figure.scale == "share":
        # On the arcsine scale, a share's noise is the same at any level.
        values = [asin(sqrt((each.numerator + 3 / 8) / (each.denominator + 3 / 4))) for each in shares]
        spreads = [sqrt(figure.spread**2 + 1 / (4 * each.denominator)) for each in shares]
    else:
        amounts = [value for value in found.values() if not isinstance(value, Ratio)]
        values, spreads = _logarithms(figure, runs, amounts), [figure.spread] * len(runs)
    levels = Levels(
        values=values,
        times=[run.when for run in runs],
        spreads=spreads,
        budgets=list(map(budget, runs)),
        updates={at for at, (last, run) in enumerate(pairwise(runs), 1) if setup_differences(last.run, run.run)},
        least=figure.least_step,
        runs_to_hold=figure.runs_to_hold,
        worse=sum(sign for sign, kind in ((1, figure.rise), (-1, figure.fall)) if kind and kind.worse),
    )
    for change in find_changes(levels):
        details: dict[str, object]
        if shares:
            before, after = (sum((shares[at] for at in side), Ratio(0, 0)) for side in _sides(change, len(runs)))
            old, new, details = before.value or 0, after.value or 0, {"before": before, "after": after}
        else:
            # In today's terms, where cases have come or gone.
            shift = log(amounts[-1]) - values[-1]
            old, new = (exp(median(values[at] for at in side) + shift) for side in _sides(change, len(runs)))
            details = {"values": (old, new)}
        kind, confirmed_at = figure.rise if change.rose else figure.fall, change.confirmed_at
        if kind and (new - old) * (1 if change.rose else -1) >= figure.least_amount and (confirmed_at or kind.worse):
            yield timeline.event(
                kind,
                steps[change.at],
                steps[change.at - 1],
                confirmed_at and steps[confirmed_at],
                steps[change.first_at],
                figure=figure,
                gradual=change.gradual,
                open=not change.undone,
                **details,
            )


def _sides(change: Change, count: int) -> tuple[Sequence[int], Sequence[int]]:
    """The positions of the level before the change, and of the level after."""
    after = range(change.at, change.end or count)
    if change.gradual:
        return [*change.before, *after[: max(0, _END_RUNS - len(change.before))]], after[-_END_RUNS:]
    return change.before, after


def _logarithms(figure: WatchedFigure, runs: Sequence[RunReport], amounts: Sequence[float]) -> list[float]:
    """Where cases come or go, the level moves only as the shared ones did."""
    levels, offset = [], 0.0
    for index, run in enumerate(runs):
        if index and figure.of_cases and (last := runs[index - 1]).cases.keys() != run.cases.keys():
            shared = last.cases.keys() & run.cases.keys()
            old, new = (figure.of_cases(each.cases[key] for key in shared) for each in (last, run))
            offset += log(amounts[index - 1] / amounts[index]) + (log(new / old) if old and new else 0.0)
        levels.append(log(amounts[index]) + offset)
    return levels
