"""The things that are watched along a series, and the kinds of event that a change in one makes."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.runs import Case


class EventType(Struct, frozen=True, kw_only=True):
    """A kind of event, with all that the gate and the sentences need to know about it.

    A lower `precedence` is told first. `worse` is None for a change that is only different. A confirmed event fails the
    gate if the config's `fail_on` has this one's. `plural` names several such events, and `note` marks a run in a
    table. `title` may use {where}, {became} and {times}; events about cases have sentences of their own.
    """

    kind: str
    precedence: int
    worse: bool | None
    plural: str
    fail_on: str | None = None
    note: str | None = None
    title: str = ""


class WatchedFigure(Struct, frozen=True, kw_only=True):
    """A number that each run has once, such as its median latency. `value` gives None for a run that lacks it.

    An amount is watched on the "log" scale, and a `Ratio` on the "share" scale. `spread` is the usual standard
    deviation between runs on that scale, and `least_step` the smallest change that matters. An amount must also
    move by `least_amount`. With no recorded cause, a change must last `runs_to_hold` runs.
    `of_cases` gives the amount for some of a run's cases, so that adding one moves nothing.
    `rise` and `fall` are the events that it makes, and say which way is worse.
    """

    name: str
    value: Callable[[RunReport], float | Ratio | None]
    scale: Literal["log", "share"]
    spread: float
    least_step: float
    rise: EventType | None
    fall: EventType | None
    unit: str
    least_amount: float = 0
    runs_to_hold: int = 3
    of_cases: Callable[[Iterable[Case]], float | None] | None = None
