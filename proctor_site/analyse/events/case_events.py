"""Cases that broke, were fixed, or took another format."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import attrgetter

from proctor_site.analyse.events.chances import LEAST_CHANGE, Counts
from proctor_site.analyse.events.shifts import Moved, Shift, Weighed, attempts_to_settle, find_shifts
from proctor_site.analyse.events.tracks import Course, Track, share, total
from proctor_site.analyse.runs.watched import BROKE, FIXED, FORMAT
from proctor_site.model import addresses
from proctor_site.model.answer_forms import answer_shape
from proctor_site.model.events import Event, EventCase, Shape
from proctor_site.model.grades import Ratio
from proctor_site.model.groups import grouped
from proctor_site.model.runs import Attempt, Case
from proctor_site.model.watched import EventType

_SHAPES: tuple[Shape, ...] = ("fenced", "structured", "prose")
# Passing so many attempts in a row would be this unlikely if the case were still broken.
_RECOVERED = 0.003
# A fall (False) or a rise (True) that this many runs have not confirmed is left to the noise.
_RUNS_IN_DOUBT = {False: 8, True: 3}


def verdict_courses(track: Track) -> list[Course]:
    return list(track.courses(track.series.cases, attrgetter("passed", "graded")))


def verdict_events(track: Track, weighed: Sequence[Weighed]) -> Iterator[Event]:
    for (step, rose, _), moved in _by_moment(weighed).items():
        yield _event(track, FIXED if rose else BROKE, step, moved)


def format_events(track: Track, budget: float) -> Iterator[Event]:
    """The same analysis, with "has this shape" in the place of "passed"."""
    shapes = {key: _shapes_in(history.stretch) for key, history in track.series.cases.items()}
    told: set[int] = set()
    for index, shape in enumerate(_SHAPES):
        if keys := [key for key, found in shapes.items() if len({each[index] for each in found}) > 1]:
            weighed = find_shifts(track, list(track.courses(keys, partial(_with_shape, index))), budget)
            moments = {moment: moved for moment, moved in _by_moment(weighed).items() if moment[2]}
            for (step, rose, _), moved in moments.items():
                # An answer that stopped being JSON has usually become prose, and that is one change.
                if shape != "prose" or step not in told:
                    yield _event(track, FORMAT, step, moved, (shape, rose))
            told |= {step for step, _, _ in moments if shape == "structured"}


def _shapes_in(results: Sequence[Case | None]) -> set[tuple[bool, bool, bool]]:
    distinct: dict[object, Attempt] = {a.form or a.output: a for case in results if case for a in case.attempts}
    return {shape for attempt in distinct.values() if (shape := answer_shape(attempt))}


def _with_shape(index: int, case: Case) -> Counts:
    found = [shape[index] for attempt in case.attempts if (shape := answer_shape(attempt))]
    return sum(found), len(found)


def _by_moment(weighed: Sequence[Weighed]) -> dict[tuple[int, bool, bool], list[Moved]]:
    """A doubt that later runs have overtaken was noise."""
    moved = [(each, shift) for each in weighed for shift in each.shifts if shift.confirmed or _is_live(each, shift)]
    return grouped(moved, lambda pair: (pair[1].step, pair[1].rose, pair[1].confirmed))


def _is_live(weighed: Weighed, shift: Shift) -> bool:
    latest = shift is weighed.shifts[-1] and len(weighed.course.steps) - shift.at <= _RUNS_IN_DOUBT[shift.rose]
    return latest and _still_holds(weighed, shift)


def _still_holds(weighed: Weighed, shift: Shift) -> bool:
    return not weighed.course.ended and _undone_at(weighed, shift) is None


def _undone_at(weighed: Weighed, shift: Shift) -> int | None:
    """Where the case went back to how it was before the shift."""
    # A rise is read as a fall in failures.
    draws = [(graded - passed if shift.rose else passed, graded) for passed, graded in weighed.course.draws]
    before = share(draws[weighed.stretch(shift.at)[0] : shift.at])
    cuts = [shift.at, *(each.at for each in weighed.shifts if each.confirmed and each.at > shift.at), len(draws)]
    for start, end in pairwise(cuts):
        if start > shift.at and share(draws[start:end]) > before - LEAST_CHANGE:
            return start
        clean = end
        while clean > start and draws[clean - 1][0] == draws[clean - 1][1]:
            clean -= 1
        passed, graded = total(draws[start:clean])
        if clean > start and ((passed + 0.5) / (graded + 1)) ** total(draws[clean:end])[1] <= _RECOVERED:
            return clean
    return None


def _event(
    track: Track, kind: EventType, step: int, moved: Sequence[Moved], shape: tuple[Shape, bool] | None = None
) -> Event:
    cases = tuple(_case(track, *pair) for pair in moved)
    confirmed = moved[0][1].confirmed
    last_seen = max(each.course.steps[shift.at - 1] for each, shift in moved)
    return track.event(
        kind,
        step,
        last_seen,
        confirmed,
        cases=cases,
        before=sum((case.before for case in cases), Ratio(0, 0)),
        after=sum((case.after for case in cases), Ratio(0, 0)),
        open=any(case.open for case in cases),
        reshaped=shape,
        attempts_needed=None if confirmed else attempts_to_settle(moved, step in track.updates),
    )


def _case(track: Track, weighed: Weighed, shift: Shift) -> EventCase:
    course, (start, end) = weighed.course, weighed.stretch(shift.at)
    latest = track.runs[course.steps[-1]].part_with(course.key)
    return EventCase(
        key=course.key,
        id=latest.cases[course.key].id,
        page=addresses.case_page(latest.run.suite, course.key),
        before=Ratio(*total(course.counts[start : shift.at])),
        after=Ratio(*total(course.counts[shift.at : min(end, _undone_at(weighed, shift) or end)])),
        open=_still_holds(weighed, shift),
        latest=latest,
    )
