"""The moments at which the cases of one timeline changed.

The runs are read in order, and each decision uses only the runs until then. So a build confirms whatever the build of
the night before did, in the same run. Cases are confirmed in three ways:

- the pass rate has changed by more than it does from night to night, and they are the cases behind that;
- a few have clearly changed while the others stayed as they were, which no bad night does;
- one has changed by its own history.

With no recorded cause, one run is never enough, unless there is only one other to compare it with.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proctor_site.analyse.events.case_states import CONFIRMED, RUNS_IN_DOUBT, CaseState, Landmarks, hazard
from proctor_site.analyse.events.chances import Weights, learn_chances
from proctor_site.analyse.events.fits import Fit, step_fit
from proctor_site.analyse.events.joint_changes import DOUBTFUL, TOGETHER, Moment
from proctor_site.analyse.events.levels import Change, find_changes, return_at
from proctor_site.analyse.events.pass_rates import pass_rates
from proctor_site.analyse.events.recoveries import Move
from proctor_site.analyse.events.results import Results, total
from proctor_site.analyse.events.timelines import Budget, Timeline

# For how many runs an update, or a change of the pass rate, is searched for its cases.
_AFTER_UPDATE, _AFTER_CHANGE = 5, 10
# A partial change that can be sought on any night gets many tries at chance, and needs this probability.
_BEYOND_DOUBT = 0.997
# Below this p-value, the other cases lean the same way, as on a bad night.
_LEANING = 0.3
# The pass rate and the cases may date one change this many runs apart.
_SAME_MOMENT = 3
# From this z-value on, a shift shows in the pass rate, whose return then ends it.
_VISIBLE = 2.4


@dataclass(eq=False)
class Shift:
    """Some cases rose or fell at a `step`. A suspected shift has no `confirmed_at`.

    `fit` is what it did to the pass rate, and `change` the change of the pass rate that confirmed it.
    """

    step: int
    rose: bool
    confirmed_at: int | None
    moves: list[Move] = field(default_factory=list)
    fit: Fit | None = None
    change: Change | None = None
    closed_at: int | None = None

    @property
    def holds(self) -> bool:
        return any(move.holds for move in self.moves)


class ShiftFinder:
    """Reads a timeline's results. `proven` has, by the step that proves it, the step of a fall shown elsewhere."""

    def __init__(
        self, timeline: Timeline, results: Sequence[Results], budgets: tuple[Budget, Budget], proven: Mapping[int, int]
    ) -> None:
        self.timeline, self.results, self.case_budget = timeline, results, budgets[0]
        self.states = [CaseState(each) for each in results if each.varies_from is not None]
        self.shifts: list[Shift] = []
        self.rate_steps, self.rates = pass_rates(
            timeline, results if self.states else [], lambda run: min(each(run) for each in budgets), proven
        )
        self.changes = [] if timeline.track.series.doubled else find_changes(self.rates)
        self._updates = sorted(timeline.updates)
        self.chances: Weights = learn_chances([])
        self._cases = 1
        self._noisy_from = self._first_noise()

    def read(self) -> None:
        by_step: dict[int, list[CaseState]] = {}
        for state in self.states:
            for step in state.results.steps:
                by_step.setdefault(step, []).append(state)
        learn_at = 0
        for now in sorted(by_step):
            if now >= learn_at:
                learn_at = self._learn(now)
            budget, landmarks = self.case_budget(self.timeline.runs[now]), self._landmarks(now)
            for state in by_step[now]:
                state.read_next(landmarks, self.chances, budget, noiseless=now <= self._noisy_from)
            self._undo(now)
            if not self.timeline.track.series.doubled:
                self._confirm_by_pass_rate(now)
                self._confirm_clear_cases(now, budget)
            self._confirm_alone(by_step[now], now)
        if by_step:
            self._suspect(max(by_step))

    def _learn(self, now: int) -> int:
        """Learns how common each chance is from the latest runs before this one, and returns when to do so again."""
        spans = ((each, each.position(now - 30), each.position(now)) for each in self.results)
        counts = [each.between(start, end) for each, start, end in spans if start < end]
        self.chances, self._cases = learn_chances(counts), max(len(counts), 1)
        return min(2 * now, now + 30)

    def _first_noise(self) -> int:
        """Until this step, a model whose attempts are copies has given the same verdicts on the same setup."""
        flips = (
            step
            for state in self.states
            for step, (before, after) in zip(state.results.steps[1:], pairwise(state.results.draws), strict=True)
            if before != after and step not in self.timeline.updates
        )
        copies = [*self.timeline.copies, False]
        return min(copies.index(False) - 1, min(flips, default=len(copies))) if copies[0] else -1

    def _landmarks(self, now: int) -> Landmarks:
        changed: dict[bool, dict[int, float]] = {False: {}, True: {}}
        for shift in self.shifts:
            if shift.holds:
                changed[shift.rose][shift.step] = len(shift.moves) / self._cases
        return Landmarks(self._updates[: bisect_left(self._updates, now + 1)], changed)

    def _allowance(self, step: int, budget: float) -> float:
        """All the moments without an update share what one update gets."""
        return budget if step in self.timeline.updates else budget / step

    def _confirm_by_pass_rate(self, now: int) -> None:
        for change in self.changes:
            if change.confirmed_at is None or any(shift.change is change for shift in self.shifts):
                continue
            confirmed_at, step = self.rate_steps[change.confirmed_at], self.rate_steps[change.first_at]
            if not confirmed_at <= now <= confirmed_at + _AFTER_CHANGE:
                continue
            shift = self._open_near(step, change.rose)
            moment = Moment(self.states, shift.step if shift else step, change.rose)
            proven = change.confirmed_at in self.rates.proven
            if proven or (moment.is_beyond(TOGETHER) and moment.shows_in_the_latest_run()):
                members = moment.members(self.chances, self._cases, 0.5 if proven else 0.03)
                # One case is dated best by its own history.
                if members[1:] or proven or shift:
                    shift = self._add(members, moment.step, change.rose, now) or shift
            if shift:
                shift.change = change
                shift.fit = change.fit

    def _confirm_clear_cases(self, now: int, budget: float) -> None:
        for moment in self._moments(now):
            at_update = moment.step in self.timeline.updates
            runs = 1 if now == moment.step and (at_update or now == 1) else 2
            clear = {e for e in moment.clear_cases() if e.runs_showing(moment.positions[e], moment.rose) >= runs}
            if len(clear) > 1 and self._was_under_way(moment.step, moment.rose):
                clear = {each for each in clear if each.has_flipped(moment.positions[each], moment.rose)}
            noiseless = at_update and now < self._noisy_from + (now == moment.step)
            needed = (DOUBTFUL if noiseless else TOGETHER) * self._allowance(moment.step, budget)
            others_stayed = len(clear) > 1 and not moment.is_beyond(DOUBTFUL if at_update else _LEANING, without=clear)
            if others_stayed and moment.is_beyond(needed):
                members = [each for each in moment.members(self.chances, self._cases) if each in clear]
                self._add(members, moment.step, moment.rose, now)

    def _confirm_alone(self, states: Iterable[CaseState], now: int) -> None:
        for state in states:
            if not (found := state.suspicion):
                continue
            step, runs, flipped = found.step, state.seen - found.at, state.has_flipped(found.at, found.rose)
            just_updated = step in self.timeline.updates and runs <= _AFTER_UPDATE
            is_plain = flipped or (just_updated and not self._was_under_way(step, found.rose))
            lasted = (just_updated and runs == 1) or state.runs_showing(found.at, found.rose) > 1
            if lasted and found.probability >= (CONFIRMED if is_plain else _BEYOND_DOUBT):
                # The date of a partial change is unsure.
                near = None if is_plain else self._open_near(step, found.rose)
                joins = near and state.splits_at(state.results.position(near.step))
                self._add([state], near.step if near and joins else step, found.rose, now)

    def _open_near(self, step: int, rose: bool) -> Shift | None:
        near = (each for each in self.shifts if each.rose is rose and abs(each.step - step) <= _SAME_MOMENT)
        return next((each for each in near if each.holds), None)

    def _was_under_way(self, step: int, rose: bool) -> bool:
        """Whether the pass rate was already moving that way in the runs before a step."""
        at = bisect_left(self.rate_steps, step)
        if at < 2 * _AFTER_UPDATE:
            return False
        fit = step_fit(self.rates.values[:at], at - _AFTER_UPDATE, self.rates.spreads[at - 1])
        return (fit.size > 0) is rose and fit.z_value >= 2

    def _moments(self, now: int, *more: tuple[int, bool]) -> Iterator[Moment]:
        """The latest updates, and where several cases are suspected."""
        suspected = Counter((each.suspicion.step, each.suspicion.rose) for each in self.states if each.suspicion)
        updates = ((step, rose) for step in self._updates if 0 <= now - step < _AFTER_UPDATE for rose in (False, True))
        for step, rose in sorted({*updates, *(key for key, number in suspected.items() if number > 1), *more}):
            yield Moment(self.states, step, rose)

    def _add(self, states: Sequence[CaseState], step: int, rose: bool, now: int) -> Shift | None:
        """Confirms these cases, as part of the open shift at that step if there is one."""
        if not states:
            return None
        shift = next((each for each in self.shifts if (each.step, each.rose) == (step, rose) and each.holds), None)
        if not shift:
            self.shifts.append(shift := Shift(step, rose, now))
        for state in states:
            move = _move(state, step, rose)
            # Until it would not even be suspected, if it was that sure to begin with.
            move.fades_below = min(1 / hazard(step in self.timeline.updates), move.factor(self.chances) / 5)
            for earlier in (each for other in self.shifts for each in other.moves if each.state is state):
                earlier.end = earlier.end or move.at
                if earlier.holds and earlier.rose is not rose and earlier.is_back(state.table(move.at)[1]):
                    earlier.undone_at = step
            shift.moves.append(move)
            state.cut(move.at)
        at, seen = bisect_left(self.rate_steps, step), bisect_left(self.rate_steps, now + 1)
        if shift.moves[1:] and not shift.change and 0 < at < seen:
            fit = step_fit(self.rates.values[:seen], at, self.rates.spreads[seen - 1])
            shift.fit = fit if (fit.size > 0) is rose and fit.z_value >= _VISIBLE else None
        return shift

    def _undo(self, now: int) -> None:
        """A case is back by its own results, or with the pass rate unless its own results deny that."""
        index = bisect_left(self.rate_steps, now)
        for shift in reversed([each for each in self.shifts if each.holds]):
            back = None
            if shift.fit and self.rate_steps[index : index + 1] == [now]:
                back = return_at(self.rates, shift.fit, bisect_left(self.rate_steps, shift.confirmed_at or 0), index)
            holding = [each for each in shift.moves if each.holds]
            company = total(each.since() for each in holding) if shift.fit and holding[1:] else None
            for move in holding:
                results = move.state.results
                if back is not None and move.may_be_back_at(results.position(self.rate_steps[back])):
                    _undo_move(move, self.rate_steps[back], now)
                elif (clean := move.clean_since(company)) is not None:
                    _undo_move(move, results.steps[clean], now)
                elif not shift.change and results.steps[move.state.seen - 1] == now and move.has_faded(self.chances):
                    move.fade()
            shift.closed_at = None if shift.holds else now
            if sum(move.faded for move in shift.moves) * 2 > len(shift.moves):
                # The rest were believed for their company, and must now stand alone.
                for move in shift.moves:
                    move.fades_below = 1 / hazard(shift.step in self.timeline.updates)

    def _suspect(self, now: int) -> None:
        """Adds what the latest run suggests, and no run has confirmed."""
        suspects: dict[CaseState, tuple[int, bool]] = {}
        doubts = [(self.rate_steps[each.at], each.rose) for each in self.changes if each.confirmed_at is None]
        budget = self.case_budget(self.timeline.runs[now])
        for moment in () if self.timeline.track.series.doubled else self._moments(now, *doubts):
            if moment.is_beyond(DOUBTFUL * self._allowance(moment.step, budget)) and moment.shows_in_the_latest_run():
                members = moment.members(self.chances, self._cases)
                suspects |= dict.fromkeys(members, (moment.step, moment.rose))
        for state in self.states:
            if (found := state.suspicion) and state.seen - found.at <= RUNS_IN_DOUBT[found.rose]:
                suspects.setdefault(state, (found.step, found.rose))
        shifts: dict[tuple[int, bool], Shift] = {}
        for state, (step, rose) in suspects.items():
            if not state.results.edited:
                shifts.setdefault((step, rose), Shift(step, rose, None)).moves.append(_move(state, step, rose))
        self.shifts += shifts.values()


def _move(state: CaseState, step: int, rose: bool) -> Move:
    at = state.results.position(step)
    return Move(state, state.start, at, state.table(at)[0], rose)


def _undo_move(move: Move, step: int, now: int) -> None:
    """After a break, the case takes up its earlier history again. After a rise, only a confirmed fall is a change."""
    at = move.state.results.position(step)
    move.undone_at, move.end = step, move.end or at
    if not move.rose and move.state.splits_at(at):
        move.seen_undone = now
        move.state.cut(at, move.before)
    elif not move.rose and move.state.start == at:
        move.state.carried = move.before
