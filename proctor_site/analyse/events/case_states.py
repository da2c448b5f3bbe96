"""What is known of one case after some of the runs: its level, whether it seems to have left it, and since when."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import comb
from typing import NamedTuple

from proctor_site.analyse.events.chances import LEAST_CHANGE, BayesFactors, Counts, Weights, bayes_factors
from proctor_site.analyse.events.pooled_test import Table
from proctor_site.analyse.events.results import Results, share

CONFIRMED, SUSPECTED = 0.96, 0.6
# How much the log-odds of a flaky case are taken to vary from night to night.
_NIGHTLY_VARIANCE = 0.3
# How many runs back a change is looked for. The quick look tries only some of them.
_LOOK_BACK, _QUICK_LOOK = 30, (1, 2, 3, 5, 8, 14, 24)
# Below this chi-square, at a landmark and elsewhere, no change is even suspected.
_WORTH_A_LOOK = 5, 9
# In dating a change, one stray result on the eve of a landmark must not outweigh it.
_LANDMARK = 10
# A fall (False) or a rise (True) that this many runs have not confirmed is left to the noise.
RUNS_IN_DOUBT = {False: 8, True: 3}


def hazard(at_update: bool) -> float:
    """Returns the chance that a given case changes at an update, or between any other two runs."""
    return 0.02 if at_update else 0.0003


class Landmarks(NamedTuple):
    """The steps at which a change is more likely: the `updates`, and by direction where other cases `changed`.

    Each of the latter has the share of the cases that did.
    """

    updates: list[int]
    changed: Mapping[bool, Mapping[int, float]]


class Suspicion(NamedTuple):
    """The case seems to have changed at position `at`, which is this `step` of the timeline."""

    at: int
    step: int
    rose: bool
    probability: float


@dataclass(eq=False)
class CaseState:
    """`seen` of the results have been read. Since position `start`, the chance of passing has had one level.

    `carried` are draws at that level from before a break that is over. `cuts` are all the starts so far.
    """

    results: Results
    seen: int = 0
    start: int = 0
    carried: Counts = (0, 0)
    cuts: list[int] = field(default_factory=list)
    suspicion: Suspicion | None = None

    def table(self, at: int) -> Table:
        """Returns the draws at this level before a position, and all since."""
        passed, graded = self.results.between(self.start, at)
        return (passed + self.carried[0], graded + self.carried[1]), self.results.between(at, self.seen)

    def splits_at(self, at: int) -> bool:
        return self.start < at < self.seen

    def cut(self, at: int, carried: Counts = (0, 0)) -> None:
        self.start, self.carried, self.suspicion = at, carried, None
        self.cuts.append(at)

    def runs_showing(self, at: int, rose: bool) -> int:
        """Returns how many runs from a position on differ from those before. None count unless the latest does."""
        before, sign = share(self.table(at)[0]), 1 if rose else -1
        shown = [(share(each) - before) * sign >= LEAST_CHANGE / 2 for each in self.results.draws[at : self.seen]]
        return sum(shown) * shown[-1]

    def has_flipped(self, at: int, rose: bool) -> bool:
        """Returns whether it went from nearly always passing to never, or the reverse."""
        before, after = self.table(at)
        return share(after) == rose and abs(share(before) - rose) >= 0.95

    def factors(self, before: Counts, after: Counts, start: Weights) -> BayesFactors:
        """A flaky case's attempts in one run share that night's luck, so they count for less."""
        chance, repeats = share(before), self.results.draws[self.seen - 1][1]
        worth = 1 / (1 + (repeats - 1) * chance * (1 - chance) * _NIGHTLY_VARIANCE)
        (fell, rose), changed = bayes_factors(before, after, start)
        return BayesFactors((fell**worth, rose**worth), changed**worth)

    def read_next(self, landmarks: Landmarks, start: Weights, budget: float, noiseless: bool) -> None:
        """Takes in the next result. `start` is how common each chance is in this suite."""
        self.seen += 1
        self.suspicion = None
        before, latest = self.table(self.seen - 1)
        if before[1] and share(latest) != share(before):
            rose = share(latest) > share(before)
            self.suspicion = self._likeliest_change(rose, landmarks, start, budget) or self._flip(rose, noiseless)

    def _likeliest_change(self, rose: bool, landmarks: Landmarks, start: Weights, budget: float) -> Suspicion | None:
        results, first = self.results, max(self.start + 1, self.seen - _LOOK_BACK)
        others = landmarks.changed[rose]
        recent = (step for step in landmarks.updates if step > results.steps[first - 1])
        marked = {at: step for step in (*others, *recent) if self.splits_at(at := results.position(step))}
        quick = [self.seen - back for back in _QUICK_LOOK if self.seen - back >= first]
        if not (self._stands_out(quick, _WORTH_A_LOOK[1]) or (marked and self._stands_out(marked, _WORTH_A_LOOK[0]))):
            return None
        moved, changed, dates = 0.0, 0.0, []
        for at in {*range(first, self.seen), *marked}:
            step = marked.get(at, results.steps[at])
            prior = hazard(step in landmarks.updates)
            factors = self.factors(*self.table(at), start)
            moved += factors.moved[rose] * prior * budget
            changed += factors.changed * prior * budget
            # That others changed at a moment helps to date a change, and is no reason to believe in it.
            likely = factors.moved[rose] * max(prior, others.get(step, 0))
            on_the_eve = results.draws[at - 1]
            is_stray = at in marked and (on_the_eve[0] if rose else on_the_eve[1] - on_the_eve[0]) == 1
            dates.append((likely * (_LANDMARK if is_stray else 1), at, step))
        probability, (_, at, step) = moved / (1 + changed), max(dates)
        return Suspicion(at, step, rose, probability) if probability >= SUSPECTED else None

    def _stands_out(self, positions: Iterable[int], least: float) -> bool:
        """A quick look, since most nights are like the others: whether Pearson's chi-square is that high anywhere."""
        (passes, grades), seen = self.results.sums, self.seen
        passed, graded = self.table(seen)[0]
        least *= passed * (graded - passed) / graded
        for at in positions:
            after = grades[seen] - grades[at]
            if ((passes[seen] - passes[at]) * graded - passed * after) ** 2 >= least * after * (graded - after):
                return True
        return False

    def _flip(self, rose: bool, noiseless: bool) -> Suspicion | None:
        """A flip deserves another run even with little history."""
        draws, at = self.results.draws, self.seen
        while at > max(self.start, self.seen - RUNS_IN_DOUBT[False] - 1) and share(draws[at - 1]) == rose:
            at -= 1
        if not (self.splits_at(at) and self.has_flipped(at, rose)):
            return None
        (_, before), (_, after) = self.table(at)
        # One order in twenty, as with 3/3 and then 0/3. A lone attempt after the change is too little.
        striking = comb(before + after, after) >= 20 and after > 1
        return Suspicion(at, self.results.steps[at], rose, SUSPECTED) if striking or noiseless else None
