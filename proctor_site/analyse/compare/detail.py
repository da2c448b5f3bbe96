"""`[history] detail`: which runs and comparisons get a page."""

from collections.abc import Iterable, Iterator

from msgspec.structs import force_setattr, replace

from proctor_site.analyse.compare.pairing import Step, steps
from proctor_site.model import addresses
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.figures import RunReport


def withdraw_pages(
    runs: Iterable[RunReport], all_series: Iterable[Series], against_baseline: Iterable[Comparison], detail: int
) -> None:
    """The address of each run that needs no page becomes its series', so that no link to it is dead.

    In place, because which runs are kept depends on the events, and those already hold the runs.
    """
    kept = {part.id for each in against_baseline for part in (*each.base.parts, *each.other.parts)}
    kept.update(*(_worth_a_page(series, detail) for series in all_series))
    for run in runs:
        if not all(part.id in kept for part in run.parts):
            force_setattr(run, "page", addresses.series_page(run.series_id))


def _worth_a_page(series: Series, detail: int) -> set[str]:
    """The ids of the newest runs, and of both sides of each update, event and current run."""
    turning = {*series.updates, *(event.since.id for event in series.events)}
    sides = (step[:2] for step in steps(series) if step.other.id in turning or step.other.current)
    unordered = [run for run in series.runs if not run.whole]
    runs = [*series.timeline[-detail:], *unordered[-detail:], *(run for pair in sides for run in pair)]
    return {part.id for run in runs for part in run.parts} | {run.id for run in series.runs if run.current}


def steps_that_count(series: Series) -> Iterator[Step]:
    """Those that are shown, and those that the gate looks at."""
    return (step for step in steps(series) if step.other.gated or has_pages(step))


def has_pages(pair: Comparison | Step) -> bool:
    return pair.base.has_page and pair.other.has_page


def with_live_address(comparison: Comparison) -> Comparison:
    """One that gets no page leads to its series' instead."""
    if has_pages(comparison):
        return comparison
    return replace(comparison, page=addresses.series_page(comparison.other.series_id))
