"""What the person who runs the build should put right."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from proctor_site.analyse.explain.limits import has_single_attempts
from proctor_site.analyse.explain.phrases import listed, run_in_full
from proctor_site.config.schema import GateConfig
from proctor_site.model.comparisons import Series
from proctor_site.model.figures import RunReport


def warnings(
    runs: Sequence[RunReport], all_series: Sequence[Series], unpaired: Sequence[RunReport], gate: GateConfig
) -> Iterator[str]:
    """`unpaired` are the new runs that have no counterpart in the baseline."""
    yield from dict.fromkeys(f"{run.run.file}: {warning}" for run in runs for warning in run.run.warnings)
    yield from _mixed_series(all_series)
    if {"regression", "firm-regression"} & set(gate.fail_on):
        yield from _blind_spots(runs, all_series, unpaired, firm_only="regression" not in gate.fail_on)


def _blind_spots(
    runs: Sequence[RunReport], all_series: Sequence[Series], unpaired: Sequence[RunReport], firm_only: bool
) -> Iterator[str]:
    """Where a gate on regressions cannot see one."""
    for suite in dict.fromkeys(run.run.suite for run in runs if firm_only and run.gated and has_single_attempts(run)):
        yield (
            f"Suite '{suite}' has too few repeats for any regression to be firm. "
            "Repeat each case at least twice, or gate on `regression`."
        )
    unordered = [run for each in all_series if each.runs[1:] for run in each.runs if run not in each.timeline]
    causes = {"it has no counterpart in the baseline": unpaired, "its place in its series is unknown": unordered}
    for cause, found in causes.items():
        if names := [run_in_full(run) for run in found if run.gated]:
            yield f"A run is not checked for regressions when {cause}: {listed(names, 3)}."


def _mixed_series(all_series: Sequence[Series]) -> Iterator[str]:
    """Versions only go forward, so a series that returns to one is probably two phones of one model."""
    for series in all_series:
        for field in ("model", "os"):
            recorded = (getattr(each.run.environment, field) for each in series.timeline)
            # An unavailable model has no version, which is no going back.
            versions = [version for version, _ in groupby(filter(None, recorded))]
            if len(versions) > len(set(versions)):
                yield (
                    f"{run_in_full(series.newest)} goes back and forth between {field} versions. If these are several "
                    f'phones, set series_by = ["suite", "prompt", "platform", "backend", "device", "{field}"].'
                )
                break
