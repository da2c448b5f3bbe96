"""What each run is judged against: the baseline where there is one, and otherwise its own past."""

from collections.abc import Sequence

from msgspec import Struct

from proctor_site.analyse.compare import pairing
from proctor_site.analyse.compare.regressions import Regression, from_baseline, from_history
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.figures import RunReport
from proctor_site.model.inputs import Baseline


class Measured(Struct, frozen=True):
    """`leading` has, by run id, the comparison that counts. `unpaired` are new runs that the baseline cannot judge."""

    comparisons: list[Comparison]
    leading: dict[str, Comparison]
    regressions: list[Regression]
    unpaired: list[RunReport]


def measure(runs: Sequence[RunReport], all_series: Sequence[Series], baseline: Baseline | None) -> Measured:
    history = [comparison for series in all_series for comparison in pairing.along_history(series)]
    against_baseline = list(pairing.against_baseline(baseline, runs)) if baseline else []
    # A single baseline run speaks for its own suite only.
    covered = {run.run.suite for run in runs if baseline and (run.in_baseline or baseline.kind != "run")}
    counting = [*(each for each in history if each.other.run.suite not in covered), *against_baseline]
    leading = {each.other.id: each for each in counting}
    new_runs = [run for run in runs if run.current and run.run.suite in covered and not run.in_baseline]
    return Measured(
        comparisons=[*against_baseline, *history],
        leading=leading,
        regressions=[
            *from_history([series for series in all_series if series.suite not in covered]),
            *from_baseline(against_baseline, runs),
        ],
        unpaired=[run for run in new_runs if run.id not in leading],
    )
