"""All events of a report, on one budget for false alarms."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec.structs import replace

from proctor_site.analyse.compare.regressions import acceptance_of
from proctor_site.analyse.events.case_events import format_events, verdict_courses, verdict_events
from proctor_site.analyse.events.figure_events import figure_events
from proctor_site.analyse.events.shifts import Weighed, find_shifts
from proctor_site.analyse.events.tracks import Track
from proctor_site.analyse.runs.watched import FIGURES
from proctor_site.config.schema import GateConfig
from proctor_site.config.selectors import selects
from proctor_site.model.events import Event, EventCase

RECENT = timedelta(days=14)
# The thresholds suit a report with this many cases that vary. A larger one asks more of each.
_VARYING_CASES = 100


def find_events(tracks: Sequence[Track], gate: GateConfig, newest: datetime | None) -> list[Track]:
    """Returns the tracks with their events and flaky cases. `newest` is the start of the newest run of all."""
    courses = {track: verdict_courses(track) for track in tracks}
    # A baseline's track repeats the cases of a series.
    varying = sum(course.varies for track in tracks if not track.first_new for course in courses[track])
    budget = min(1.0, _VARYING_CASES / max(varying, 1))
    found = []
    for track in tracks:
        weighed = find_shifts(track, courses.pop(track), budget)
        events = [*verdict_events(track, weighed), *format_events(track, budget)]
        if not track.series.mixed:
            events += [event for figure in FIGURES for event in figure_events(track, figure)]
        if track.series.hidden:
            # The newest run may be another phone's, so it proves no recovery.
            events = [each for each in events if each.kind != "fixed" or each.since is not track.runs[-1]]
        if track.misdated:
            # It may as well be the oldest run, so it brings no good news.
            events = [each for each in events if each.event_type.worse is not False]
        events.sort(key=lambda event: track.runs.index(event.since))
        settled = tuple(_settled(each, track, gate, newest) for each in events)
        series = replace(track.series, events=settled, flaky=_flaky_in(track, weighed))
        found.append(dataclasses.replace(track, series=series))
    return found


def _settled(event: Event, track: Track, gate: GateConfig, newest: datetime | None) -> Event:
    """Returns the event, closed if it has expired or was accepted."""
    latest = max(filter(None, [newest, event.latest.when]), default=None)
    recent = bool(track.first_new) or not (latest and event.since.when) or latest - event.since.when <= RECENT
    if event.kind == "broke":
        cases = tuple(_accepted(case, event, gate) for case in event.cases)
        return replace(event, recent=recent, cases=cases, open=any(case.open for case in cases))
    entries = (each for each in gate.accept if each.event == event.kind and selects(each, event.since.run))
    why = next((each.why for each in entries), None)
    return replace(event, recent=recent, accepted=why, open=event.open and recent and why is None)


def _accepted(case: EventCase, event: Event, gate: GateConfig) -> EventCase:
    entries = (acceptance_of(gate, run, case.latest, case.key) for run in (case.latest, event.since))
    entry = next(filter(None, entries), None)
    return replace(case, open=False, accepted=entry.why) if entry and case.open else case


def _flaky_in(track: Track, weighed: Sequence[Weighed]) -> Mapping[str, frozenset[str]]:
    keys: dict[int, set[str]] = {}
    for each in weighed:
        for step in _flaky_steps(each):
            keys.setdefault(step, set()).add(each.course.key)
    return {track.runs[step].id: frozenset(found) for step, found in keys.items()}


def _flaky_steps(weighed: Weighed) -> Iterator[int]:
    """The runs of each stretch between changes in which it failed more than once, and passed more than once."""
    course = weighed.course
    for start, end in pairwise([0, *(shift.at for shift in weighed.shifts), len(course.steps)]):
        counts = course.counts[start:end]
        if min(sum(passed > 0 for passed, _ in counts), sum(passed < graded for passed, graded in counts)) > 1:
            yield from course.steps[start:end]
