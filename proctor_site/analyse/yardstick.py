"""What each run is judged against: the baseline where there is one, and otherwise its own past."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from proctor_site.analyse.compare import pairing
from proctor_site.analyse.compare.baselines import trials
from proctor_site.analyse.compare.detail import has_pages, steps_that_count, with_live_address, withdraw_pages
from proctor_site.analyse.compare.history import find_series, series_of
from proctor_site.analyse.compare.regressions import Regression, open_regressions
from proctor_site.analyse.events.finder import find_events
from proctor_site.analyse.events.tracks import Track
from proctor_site.config.schema import Config
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.inputs import Baseline


class Measured(Struct, frozen=True):
    """`leading` has, by run id, the comparison that counts. `unpaired` are new runs that the baseline cannot judge.

    `events` and `regressions` are those that count: with a baseline, only what starts in the new runs.
    The `inherited` events began in the baseline.
    """

    series: list[Series]
    comparisons: list[Comparison]
    leading: dict[str, Comparison]
    events: list[Event]
    inherited: list[Event]
    regressions: list[Regression]
    unpaired: list[RunReport]


def measure(runs: Sequence[RunReport], baseline: Baseline | None, config: Config) -> Measured:
    own = [Track(series) for series in find_series(runs)]
    on_baseline = [Track(*each) for each in trials(baseline, runs, [t.series for t in own])] if baseline else []
    # A single baseline run speaks for its own suite only.
    covered = {run.run.suite for run in runs if baseline and (run.in_baseline or baseline.is_snapshot)}
    tried = {track.series.id for track in on_baseline}
    by_history = [track for track in own if track.series.suite not in covered or _is_new(track.series, tried)]
    misdated = [each for track in by_history for each in _misdated_last(track.series)]
    newest = max((run.when for run in runs if run.when and not run.misdated), default=None)
    found = find_events([*own, *on_baseline, *misdated], config.gate, newest)

    new_events = {track: [e for e in found[track].events if track.is_new(e)] for track in (*on_baseline, *misdated)}
    for track in misdated:
        # It may as well be the oldest run, so it brings no good news.
        new_events[track] = [each for each in new_events[track] if each.kind not in ("fixed", "faster")]
    against_baseline = [each for track in on_baseline for each in pairing.against(found[track], track.first_new)]
    all_series = {track: _with_events(found[track], chain(*new_events.values())) for track in own}
    if detail := config.history.detail:
        withdraw_pages(chain(runs, *(track.runs for track in found)), all_series.values(), against_baseline, detail)
    history = {track: list(pairing.along_history(found[track], steps_that_count(found[track]))) for track in own}
    leading = [*(each for track in by_history for each in history[track]), *against_baseline]
    paired = {part.id for each in leading for part in each.other.parts}
    new_runs = [run for run in runs if run.current and run.run.suite in covered and not run.in_baseline]
    past = [found[track] for track in (*own, *on_baseline) if track not in by_history]
    return Measured(
        series=list(all_series.values()),
        comparisons=[*against_baseline, *(each for each in chain(*history.values()) if has_pages(each))],
        leading={each.other.id: with_live_address(each) for each in leading},
        events=[*(event for track in by_history for event in found[track].events), *chain(*new_events.values())],
        inherited=[event for series in past for event in series.events if event.since.in_baseline],
        regressions=[r for t in (*by_history, *new_events) for r in open_regressions(t.series, t.first_new)],
        unpaired=[run for run in new_runs if run.id not in paired],
    )


def _is_new(series: Series, tried: Collection[str]) -> bool:
    """One that the baseline lacks, as when one of the runs folders has moved, is judged by its own past."""
    return series.id not in tried and not any(run.in_baseline for run in series.runs)


def _misdated_last(series: Series) -> Iterator[Track]:
    """A run with a wrong clock may be the newest, and is weighed as if it were."""
    for run in series.runs:
        if run.misdated and not run.when and series.timeline:
            yield Track(series_of([run], (*series.timeline, run)), len(series.timeline))


def _with_events(series: Series, others: Iterable[Event]) -> Series:
    """What the gate found against another past takes the place of what the series shows alone."""
    added = [event for event in others if event.series == series.id]
    moments = {(event.kind, event.since.id) for event in added}
    return replace(series, events=(*(e for e in series.events if (e.kind, e.since.id) not in moments), *added))
