"""Runs that got slower or faster, or in which more requests fail."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import asin, exp, log, sqrt
from statistics import median

from proctor_site.analyse.events.levels import Step, find_steps
from proctor_site.analyse.events.tracks import Track
from proctor_site.analyse.runs.figures import latency_of
from proctor_site.analyse.runs.setups import setup_differences
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio

_LATENCY_SPREAD, _LEAST_FACTOR, _LEAST_MS = 0.1, 1.2, 10
# On the arcsine scale, where a share's noise is the same at any level. From none, it is about 4%.
_UNANSWERED_SPREAD, _LEAST_UNANSWERED = 0.04, 0.15


def latency_events(track: Track) -> Iterator[Event]:
    timed = {step: run for step, run in enumerate(track.runs) if _median(run) and not run.partial}
    steps, runs = list(timed), list(timed.values())
    levels = _log_latencies(runs)
    found = find_steps(levels, _updates(runs), _LATENCY_SPREAD, log(_LEAST_FACTOR))
    for each in found:
        before, after = median(levels[each.start : each.at]), median(levels[each.at : each.end])
        slower = after > before
        if abs(exp(after) - exp(before)) >= _LEAST_MS and (each.confirmed or slower):
            yield track.event(
                "slower" if slower else "faster",
                steps[each.at],
                steps[each.at - 1],
                each.confirmed,
                latency_ms=(exp(before), exp(after)),
                open=_still_holds(levels, each, found, log(_LEAST_FACTOR)),
            )


def unanswered_events(track: Track) -> Iterator[Event]:
    asked = {step: run for step, run in enumerate(track.runs) if run.figures.requests.denominator and not run.partial}
    steps, runs = list(asked), list(asked.values())
    failed = [Ratio(run.figures.unanswered, run.figures.requests.denominator) for run in runs]
    if not any(each.numerator for each in failed):
        return
    levels = [asin(sqrt((each.numerator + 3 / 8) / (each.denominator + 3 / 4))) for each in failed]
    spread = sqrt(_UNANSWERED_SPREAD**2 + 1 / (4 * median(each.denominator for each in failed)))
    found = find_steps(levels, _updates(runs), spread, _LEAST_UNANSWERED)
    for each in found:
        before, after = (sum(part, Ratio(0, 0)) for part in (failed[each.start : each.at], failed[each.at : each.end]))
        if (after.value or 0) > (before.value or 0):
            yield track.event(
                "unanswered",
                steps[each.at],
                steps[each.at - 1],
                each.confirmed,
                before=before,
                after=after,
                open=_still_holds(levels, each, found, _LEAST_UNANSWERED),
            )


def _updates(runs: Sequence[RunReport]) -> set[int]:
    return {at for at, (last, run) in enumerate(pairwise(runs), 1) if setup_differences(last.run, run.run)}


def _log_latencies(runs: Sequence[RunReport]) -> list[float]:
    """Each run's median. Where cases come or go, the level moves only as the shared ones did."""
    levels, offset = [], 0.0
    for last, run in zip([*runs[:1], *runs], runs, strict=False):
        if last.cases.keys() != run.cases.keys():
            shared = last.cases.keys() & run.cases.keys()
            old, new = (latency_of(each.cases[key] for key in shared) for each in (last, run))
            step = log(max(new.p50, 1) / max(old.p50, 1)) if old and new else 0.0
            offset += log(_median(last)) + step - log(_median(run))
        levels.append(log(_median(run)) + offset)
    return [level - offset for level in levels]


def _median(run: RunReport) -> float:
    """Zero was not measured."""
    return run.figures.latency.p50 if run.figures.latency else 0


def _still_holds(levels: Sequence[float], step: Step, found: Sequence[Step], least: float) -> bool:
    """Whether the latest level is still away from the one before the step, on the same side."""
    before = median(levels[step.start : step.at])
    side = 1 if median(levels[step.at : step.end]) > before else -1
    latest = max(each.at for each in found if each.confirmed or each is step)
    return (median(levels[latest:]) - before) * side >= least
