"""What each run is judged against: the baseline where there is one, and otherwise its own past."""

from collections.abc import Sequence

from msgspec import Struct

from proctor_site.analyse.compare import pairing
from proctor_site.analyse.compare.baselines import trials
from proctor_site.analyse.compare.history import find_series
from proctor_site.analyse.compare.regressions import Regression, open_regressions
from proctor_site.analyse.events.finder import find_events
from proctor_site.analyse.events.tracks import Track
from proctor_site.config.schema import Acceptance
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.inputs import Baseline


class Measured(Struct, frozen=True):
    """`leading` has, by run id, the comparison that counts. `unpaired` are new runs that the baseline cannot judge.

    `events` and `regressions` are those that count: with a baseline, only what starts in the new runs.
    """

    series: list[Series]
    comparisons: list[Comparison]
    leading: dict[str, Comparison]
    events: list[Event]
    regressions: list[Regression]
    unpaired: list[RunReport]


def measure(runs: Sequence[RunReport], baseline: Baseline | None, accept: Sequence[Acceptance]) -> Measured:
    own = [Track(series) for series in find_series(runs)]
    tried = trials(baseline, runs, [track.series for track in own]) if baseline else ()
    on_baseline = [Track(*trial) for trial in tried]
    newest = max((run.when for run in runs if run.when and not run.misdated), default=None)
    found = find_events([*own, *on_baseline], accept, newest)
    # A single baseline run speaks for its own suite only.
    covered = {run.run.suite for run in runs if baseline and (run.in_baseline or baseline.kind != "run")}
    # A series that the baseline lacks, as when one of the runs folders has moved, is judged by its own past.
    tried_ids = {track.series.id for track in on_baseline}
    untried = {each.series.id for each in own if each.runs[1:] and not any(r.in_baseline for r in each.series.runs)}
    by_history = {t.series.id for t in own if t.series.suite not in covered} | (untried - tried_ids)
    counting = [*(track for track in own if track.series.id in by_history), *on_baseline]

    history = [each for track in own for each in pairing.along_history(found[track])]
    against_baseline = [each for track in on_baseline for each in pairing.against(found[track], track.first_new)]
    leading = [*(each for each in history if each.other.series_id in by_history), *against_baseline]
    paired = {part for each in leading for part in each.other.parts}
    new_runs = [run for run in runs if run.current and run.run.suite in covered and not run.in_baseline]
    return Measured(
        series=[found[track] for track in own],
        comparisons=[*against_baseline, *history],
        leading={each.other.id: each for each in leading},
        events=[event for track in counting for event in found[track].events],
        regressions=[each for track in counting for each in open_regressions(track.series, track.first_new)],
        unpaired=[run for run in new_runs if run not in paired],
    )
