"""The moments at which the cases of one track changed: each case alone, and then many together."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import comb, exp, log, log1p

from proctor_site.analyse.events.chances import Counts, Weights, learn_chances, moves
from proctor_site.analyse.events.pooled_test import Table, log_p_value
from proctor_site.analyse.events.tracks import Course, Track, share, total

# The chance that a given case changes at an update, and between any other two runs.
_AT_UPDATE, _ELSEWHERE = 0.02, 0.0003
_CONFIRMED, _SUSPECTED = 0.96, 0.6
# The p-values at which many cases together are confirmed, and suspected. The second confirms a change in a model
# that never varied by itself.
_TOGETHER, _DOUBTFUL = 0.001, 0.02
# In runs: how far a change's probability may be spread, and how much history is pooled on either side of it.
_SPREAD, _POOLED = 10, 30


@dataclass(frozen=True)
class Shift:
    """`at` is the position in the course of the first result after the change, and `step` its moment in the track."""

    at: int
    step: int
    rose: bool
    confirmed: bool
    date_is_sure: bool = False


@dataclass(eq=False)
class Weighed:
    """A course that varies, with the probabilities of a rise and a fall at each of its runs."""

    course: Course
    hazards: list[float]
    start: Weights
    moves: dict[bool, list[float]]
    shifts: list[Shift] = field(default_factory=list)

    def stretch(self, at: int, shifts: Sequence[Shift] | None = None) -> tuple[int, int]:
        """From the confirmed shift before a position to the one after it."""
        cuts = [each.at for each in (self.shifts if shifts is None else shifts) if each.confirmed]
        earlier, later = (cut for cut in cuts if cut < at), (cut for cut in cuts if cut > at)
        return max(earlier, default=0), min(later, default=len(self.course.steps))

    def apart_from(self, at: int, rose: bool) -> list[Shift]:
        """Its shifts, less one that may just as well have happened at this position."""
        chances = self.moves[rose]
        return [
            each
            for each in self.shifts
            if each.at != at
            and (
                each.date_is_sure
                or not (each.rose is rose and abs(each.at - at) <= _SPREAD and chances[at] > chances[each.at] / 500)
            )
        ]


Moved = tuple[Weighed, Shift]


def attempts_to_settle(moved: Sequence[Moved], at_update: bool) -> int | None:
    """How many more independent attempts like the latest would confirm these shifts, if a modest number would."""
    rose, runs = moved[0][1].rose, len(moved[0][0].hazards)
    for more in (1, 2, 3, 6, 12, 24, 48):
        alone, tables = [], []
        for each, shift in moved[:20]:
            draws = each.course.draws
            draws = [*draws, (round(share(draws[shift.at :]) * more), more)]
            chances = moves(draws, [*each.hazards, 0], each.start)[rose]
            alone.append(sum(chances[max(0, shift.at - _SPREAD) : shift.at + _SPREAD]) >= _CONFIRMED)
            tables.append((total(draws[each.stretch(shift.at)[0] : shift.at]), total(draws[shift.at :])))
        # With room for the noise of the other cases.
        if all(alone) or log_p_value(tables, rose) < log(_TOGETHER / (5 if at_update else 5 * runs)):
            return more
    return None


def find_shifts(track: Track, courses: Sequence[Course], budget: float) -> list[Weighed]:
    """`budget` is this track's share of the usual allowance for false alarms."""
    if not (varying := [course for course in courses if course.varies]):
        return []
    updates = sorted(track.updates)
    start = learn_chances(_longest_stretch(course, updates) for course in courses if course.steps)
    weighed = []
    for course in varying:
        at_update = {bisect_left(course.steps, step) for step in updates}
        hazards = [budget * (_AT_UPDATE if at in at_update else _ELSEWHERE) for at in range(len(course.steps))]
        weighed.append(Weighed(course, hazards, start, moves(course.draws, hazards, start)))
    # A change is put down to an update, or to the start of the new runs, rather than to the run before.
    landmarks = [*updates, track.first_new] if track.first_new else updates
    for rose in (False, True):
        likely = Counter(s for e in weighed for s, p in zip(e.course.steps, e.moves[rose], strict=True) if p > 0.5)
        for each in weighed:
            each.shifts += _own_shifts(each, rose, landmarks, shared={step for step, n in likely.items() if n > 1})
    # Until then, a model whose attempts are copies has given the same verdicts on the same setup.
    noisy_from = min(_first_noise(course, track) for course in varying) if all(track.copies) else 0
    if not track.series.mixed:
        _add_joint_shifts(track, weighed, len(courses), budget, noiseless=noisy_from == len(track.runs))
    for each in weighed:
        each.shifts += _sudden_flip(each, noisy_from)
        each.shifts.sort(key=lambda shift: shift.at)
    return weighed


def _longest_stretch(course: Course, updates: Sequence[int]) -> Counts:
    cuts = [0, *(bisect_left(course.steps, step) for step in updates), len(course.steps)]
    start, end = max(pairwise(cuts), key=lambda ends: ends[1] - ends[0])
    return total(course.draws[start:end])


def _own_shifts(weighed: Weighed, rose: bool, landmarks: Sequence[int], shared: Collection[int]) -> Iterator[Shift]:
    """`shared` are the steps at which several cases probably moved, and where a failure is therefore no stray."""
    left, opposite, steps = list(weighed.moves[rose]), weighed.moves[not rose], weighed.course.steps
    marked = {at: step for step in landmarks if 0 < (at := bisect_left(steps, step)) < len(steps)}
    while sum(left) >= _SUSPECTED:
        peak = max(range(len(left)), key=left.__getitem__)
        # The date is less sure than the change, so the runs around the likeliest one count towards it.
        near = [peak, *_reach(opposite, range(peak - 1, 0, -1)), *_reach(opposite, range(peak + 1, len(left)))]
        passed, graded = weighed.course.draws[peak]
        if sure := steps[peak] in shared and left[peak] > 0.5:
            at = peak
        elif peak + 1 in marked and peak not in marked and (passed if rose else graded - passed) <= 1:
            at = peak + 1
        else:
            likely = (at for at in near if at in marked and left[at] >= left[peak] / 20)
            at = max(likely, key=left.__getitem__, default=peak)
        probability = 0.0
        for position in sorted(near, key=lambda position: abs(position - peak)):
            if probability < 0.99:
                probability, left[position] = probability + left[position], 0
        if probability >= _SUSPECTED:
            yield Shift(at, marked.get(at, steps[at]), rose, probability >= _CONFIRMED, sure and peak + 1 in marked)


def _reach(opposite: Sequence[float], positions: range) -> Iterator[int]:
    """Up to where the case probably moved the other way."""
    crossed = 0.0
    for position in positions[:_SPREAD]:
        if (crossed := crossed + opposite[position]) > 0.5:
            return
        yield position


def _add_joint_shifts(track: Track, weighed: Sequence[Weighed], cases: int, budget: float, noiseless: bool) -> None:
    # Each moment's share of the allowance.
    shares = dict.fromkeys(_suspicious_moments(weighed), budget / (len(track.runs) - 1))
    shares |= {(step, rose): budget for step in track.updates for rose in (False, True)}
    while shares:
        tables = {moment: _tables(track, weighed, *moment) for moment in shares}
        p_values = {m: exp(log_p_value(tables[m].values(), m[1])) / allowed for m, allowed in shares.items()}
        step, rose = best = min(p_values, key=p_values.__getitem__)
        if p_values[best] > _DOUBTFUL:
            return
        confirmed = p_values[best] <= _TOGETHER or (noiseless and step in track.updates)
        for each in _members(tables[best], step, rose, cases):
            at = bisect_left(each.course.steps, step)
            others = each.apart_from(at, rose)
            if confirmed or not any(shift.confirmed for shift in each.shifts if shift not in others):
                each.shifts = [*others, Shift(at, step, rose, confirmed)]
        shares = {moment: shares[moment] for moment, p in p_values.items() if p <= _DOUBTFUL and moment != best}


def _first_noise(course: Course, track: Track) -> int:
    neighbours = zip(course.steps[1:], pairwise(course.draws), strict=True)
    flips = (step for step, (before, after) in neighbours if before != after and step not in track.updates)
    return next(flips, len(track.runs))


def _suspicious_moments(weighed: Sequence[Weighed]) -> Iterator[tuple[int, bool]]:
    """Where the cases' own evidence adds up most. Testing every run of a long history would be slow."""
    for rose in (False, True):
        sums: dict[int, float] = defaultdict(float)
        for each in weighed:
            for step, chance, hazard in zip(each.course.steps, each.moves[rose], each.hazards, strict=True):
                if chance:
                    sums[step] += log1p(0.1 * chance / hazard)
        peaks = [step for step, value in [*sums.items()] if value >= max(3, sums[step - 1], sums[step + 1])]
        yield from ((step, rose) for step in sorted(peaks, key=sums.__getitem__)[-8:])


def _tables(track: Track, weighed: Sequence[Weighed], step: int, rose: bool) -> dict[Weighed, Table]:
    next_update = min((each for each in track.updates if each > step), default=len(track.runs))
    tables = {}
    for each in weighed:
        steps, draws = each.course.steps, each.course.draws
        if 0 < (at := bisect_left(steps, step)) < (limit := bisect_left(steps, next_update)):
            start, end = each.stretch(at, each.apart_from(at, rose))
            tables[each] = total(draws[max(start, at - _POOLED) : at]), total(draws[at : min(end, limit, at + _POOLED)])
    return tables


def _members(tables: dict[Weighed, Table], step: int, rose: bool, cases: int) -> list[Weighed]:
    """The cases that moved most, until the others look like chance, and any that is nearly sure to be with them."""

    def bayes_factor(each: Weighed) -> float:
        at = bisect_left(each.course.steps, step)
        return each.moves[rose][at] / max(1 - each.moves[rose][at], 1e-9) / each.hazards[at]

    moved = [each for each, (before, after) in tables.items() if (share([after]) - share([before])) * (rose - 0.5) > 0]
    factors = {each: bayes_factor(each) for each in moved}
    members: set[Weighed] = set()
    for least in sorted(set(factors.values()), reverse=True):
        if log_p_value((table for each, table in tables.items() if each not in members), rose) > log(0.03):
            break
        members = {each for each in moved if factors[each] >= least * 0.99}
    return [each for each in moved if each in members or factors[each] * len(members) / cases >= 20]


def _sudden_flip(weighed: Weighed, noisy_from: int) -> list[Shift]:
    """A case that went from nearly always to never, or back, deserves another run even with little history."""
    course = weighed.course
    rose = course.counts[-1][0] > 0
    at = len(course.counts)
    while at and course.counts[at - 1][0] == course.counts[at - 1][1] * rose:
        at -= 1
    last_shift = max((each.at for each in weighed.shifts), default=0)
    if not last_shift < at < len(course.counts):
        return []
    before, after = total(course.draws[last_shift:at]), total(course.draws[at:])
    # One order in twenty, as with 3/3 and then 0/3. A lone attempt after the change is too little.
    striking = (comb(before[1] + after[1], after[1]) >= 20 and after[1] > 1) or course.steps[at] <= noisy_from
    if striking and abs(rose - share([before])) >= 0.95:
        return [Shift(at, course.steps[at], rose, confirmed=False)]
    return []
