"""The runs along which events are looked for, and each case's course through them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from proctor_site.analyse.compare.changes import is_edited
from proctor_site.analyse.events.chances import Counts
from proctor_site.analyse.runs.setups import hides_its_model, setup_differences
from proctor_site.model.comparisons import Series
from proctor_site.model.events import Event
from proctor_site.model.figures import RunReport
from proctor_site.model.runs import Case, Sampling
from proctor_site.model.watched import EventType


def total(counts: Iterable[Counts]) -> Counts:
    passed = graded = 0
    for some_passed, some_graded in counts:
        passed += some_passed
        graded += some_graded
    return passed, graded


def share(counts: Iterable[Counts]) -> float:
    passed, graded = total(counts)
    return passed / graded


@dataclass(eq=False)
class Course:
    """One question's results, in the runs (`steps`) that graded it.

    `counts` are as recorded, and `draws` count attempts that are copies of each other once. It has `ended` if the
    case was since edited or removed.
    """

    key: str
    steps: list[int] = field(default_factory=list)
    counts: list[Counts] = field(default_factory=list)
    draws: list[Counts] = field(default_factory=list)
    ended: bool = False

    @cached_property
    def varies(self) -> bool:
        passed, graded = total(self.counts)
        return len(self.steps) > 1 and 0 < passed < graded


@dataclass(frozen=True, eq=False)
class Track:
    """A series' own runs, or a past to weigh against followed by the new ones, which begin at `first_new`.

    A series' own track only `counts` for the gate if no baseline takes its place. A `misdated` one ends with a run
    whose clock was wrong.
    """

    series: Series
    first_new: int = 0
    counts: bool = True
    misdated: bool = False

    @property
    def runs(self) -> Sequence[RunReport]:
        return self.series.timeline

    @cached_property
    def updates(self) -> frozenset[int]:
        """The runs with a new setup. One that graded nothing passes its update on to the next."""
        telling = [(step, each.run) for step, each in enumerate(self.runs) if each.figures.graded]
        changed = {step: run for (_, last), (step, run) in pairwise(telling) if setup_differences(last, run)}
        if not self.series.mixed:
            return frozenset(changed)
        firsts = {(run.environment, run.sampling): step for step, run in reversed(telling)}
        return frozenset(changed.keys() & firsts.values())

    @cached_property
    def copies(self) -> list[bool]:
        """By run, whether its attempts at one case say no more than one would. Two phones taking turns are so too."""
        return [self.series.mixed or is_fixed(each.run.sampling) for each in self.runs]

    @property
    def on_baseline(self) -> bool:
        return bool(self.first_new) and not self.misdated

    @property
    def new_events(self) -> list[Event]:
        past = set(self.runs[: self.first_new])
        return [event for event in self.series.events if event.since not in past]

    def event(self, kind: EventType, step: int, step_before: int, confirmed: bool, **details: Any) -> Event:
        since = self.runs[step]
        # A model that was downloading on the night of an update does not tell its version, so the next run does.
        telling = next((run for run in self.runs[step:] if not hides_its_model(run.run)), since)
        return Event(
            event_type=kind,
            certainty="confirmed" if confirmed else "suspected",
            suite=self.series.suite,
            series=self.series.id,
            since=since,
            latest=self.runs[-1],
            cause=setup_differences(self.runs[min(step_before, step - 1)].run, telling.run),
            timeline=self.series.timeline,
            **details,
        )

    def courses(self, keys: Iterable[str], counted: Callable[[Case], Counts]) -> Iterator[Course]:
        copies = self.copies
        for key in keys:
            history, course, last = self.series.cases[key], Course(key), None
            for step, case in enumerate(history.stretch, history.first_step):
                if case is None:
                    continue
                if last and is_edited(last, case):
                    course.ended = True
                    yield course
                    course = Course(key)
                last, counts = case, counted(case)
                if counts[1]:
                    course.steps.append(step)
                    course.counts.append(counts)
                    course.draws.append(
                        (min(counts[0], 1), 1) if copies[step] and counts[0] in (0, counts[1]) else counts
                    )
            course.ended = history.removed
            yield course


def is_fixed(sampling: Sampling) -> bool:
    return sampling.temperature == 0 or sampling.seed is not None
