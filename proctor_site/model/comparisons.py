"""Two runs side by side, and one series over time."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from proctor_site.model.events import Event
from proctor_site.model.figures import Difference, Interval, Latency, RunReport
from proctor_site.model.grades import Ratio, Status
from proctor_site.model.runs import Case
from proctor_site.model.wrong_answers import trouble

ComparisonKind = Literal["history", "prompt", "variant", "baseline"]
Change = Literal[
    "regressed", "disagrees", "improved", "shifted", "drifted", "not-comparable", "edited", "added", "removed"
]
Drift = Literal["format", "content", "fencing"]


class CaseChange(Struct, frozen=True):
    """`before` is None for an added case, and `after` for a removed one. A `flaky` case is known to vary by chance."""

    key: str
    id: str
    page: str
    change: Change
    before: Case | None
    after: Case | None
    firm: bool = False
    drift: Drift | None = None
    on_and_off: bool = False
    flaky: bool = False

    @property
    def answers(self) -> tuple[str | None, str | None]:
        """The pair that shows the change best."""
        return _telling_answer(self.before, self.after), _telling_answer(self.after, self.before)

    @property
    def trouble(self) -> str:
        """What went wrong in a few words, on the side that was not graded if there is one."""
        sides = sorted(filter(None, (self.after, self.before)), key=lambda case: case.graded > 0)
        return next(filter(None, map(trouble, sides)), "")


def _telling_answer(case: Case | None, opposite: Case | None) -> str | None:
    """A failing one if there is one; then one that the other side never gave; then the commonest."""
    if case is None:
        return None
    failing = case.passed < case.graded
    answers = [a.output for a in case.attempts if a.output is not None and (not failing or a.status is Status.FAILED)]
    if len(set(answers)) < 2:
        return answers[0] if answers else None
    shared, counts = {each.output for each in opposite.attempts} if opposite else set(), Counter(answers)
    return max(counts, key=lambda answer: (answer not in shared, counts[answer]))


class Comparison(Struct, frozen=True, kw_only=True, eq=False):
    """`other` against `base`.

    The deltas, `latency` and `p_value` are over the `paired` cases: those that both runs graded, unedited.
    `flips` counts those that went from pass to fail, and the other way. Where the repeats are `uneven`, they
    are what the smaller number of attempts would give on average.
    `varying` counts unchanged cases whose answers differ as free text does anyway. `flattery` says why a score
    rose without the model getting better. `movement` tells of a change in latency or requests answered that is no
    trade-off. A `bridging` comparison of history passes over runs that graded nothing. `concentration` names the slice
    that holds most of the flips, and `confounding` warns that several things differ at once. Pairs are of before and
    after.
    """

    kind: ComparisonKind
    base: RunReport
    other: RunReport
    page: str
    title: str = ""
    differences: tuple[Difference, ...]
    changes: tuple[CaseChange, ...]
    summary: str = ""
    unchanged: int
    varying: int
    paired: int
    flips: tuple[int, int]
    score_delta: float | None
    pass_rate_delta: Interval | None
    p_value: float | None
    latency: tuple[Latency, Latency] | None
    ratios: Mapping[str, tuple[Ratio, Ratio]]
    evidence: str = ""
    confounding: str | None = None
    flattery: str | None = None
    trade_off: str | None = None
    movement: str | None = None
    bridging: bool = False
    concentration: str | None = None
    uneven: bool = False


class CaseHistory(Struct, frozen=True):
    """One case along a series; `stretch` has its results from the run at `first_step` to the last that has it.

    `last_passed` is set while a regression is open. `update` is what changed just before `failing_since`.
    `recovered_at` is the index at which the case first passed again after failing.
    """

    stretch: tuple[Case | None, ...]
    first_step: int
    steps_after: int
    failing_since: RunReport | None = None
    last_passed: RunReport | None = None
    update: tuple[Difference, ...] = ()
    firm: bool = False
    recovered_at: int | None = None
    removed: bool = False

    @property
    def results(self) -> tuple[Case | None, ...]:
        """An entry for each run of the timeline. Not stored: a suite that keeps changing has mostly gaps."""
        return (None,) * self.first_step + self.stretch + (None,) * self.steps_after

    @property
    def on_and_off(self) -> bool:
        """It is failing now, and has failed and recovered before."""
        return self.failing_since is not None and self.recovered_at is not None


class Series(Struct, frozen=True, kw_only=True, eq=False):
    """One thing watched over time.

    `timeline` has the runs whose order is known, oldest first and with shards joined; the others are in `runs` alone.
    By run id, `updates` has the changes of OS, model and prompt text since the run before, and `flaky` the cases that
    varied by chance at the time. Two phones of one model show as a failing run that is `hidden` by one a few minutes
    later, or as a series that `goes_back` to a version. It is `mixed` when either keeps happening, and `doubled` when
    the first does. One that `has_predecessor` was weighed against the series that it follows.
    """

    id: str
    page: str
    suite: str
    runs: tuple[RunReport, ...]
    timeline: tuple[RunReport, ...]
    updates: Mapping[str, tuple[Difference, ...]]
    cases: Mapping[str, CaseHistory]
    hidden: RunReport | None
    goes_back: bool
    mixed: bool
    doubled: bool
    has_predecessor: bool = False
    events: tuple[Event, ...] = ()
    flaky: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def newest(self) -> RunReport:
        return self.runs[-1]
