"""The things that are watched along a series, and the kinds of event that a change in one makes."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Literal

from msgspec import Struct

from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.runs import Attempt, Case


class EventType(Struct, frozen=True, kw_only=True):
    """A kind of event, with all that the gate and the sentences need to know about it.

    A lower `precedence` is told first. `worse` is None for a change that is only different. A confirmed event fails the
    gate if the config's `fail_on` has any of this one's. One that `lasts` does not expire. `plural` names several such
    events, and `note` marks a run in a table. `title` may use {where}, {became} and {times}. That of a `measure` says
    what answers do, as in "now refuse", and events about cases have sentences of their own.
    """

    kind: str
    precedence: float
    worse: bool | None
    plural: str
    fail_on: tuple[str, ...] = ()
    lasts: bool = False
    note: str | None = None
    title: str = ""
    measure: str | None = None


class WatchedFigure(Struct, frozen=True, kw_only=True):
    """A number that each run has once, such as its median latency. `value` gives None for a run that lacks it.

    An amount is watched on the "log" scale, and a `Ratio` on the "share" scale. `spread` is the usual standard
    deviation between runs on that scale, and `least_step` the smallest change that matters. An amount must also
    move by `least_amount`. With no recorded cause, a change must last `runs_to_hold` runs.
    `of_cases` gives the amount for some of a run's cases, so that adding one moves nothing. It may be watched
    `net_of` another figure, so that a change in both is only the other's. `rise` and `fall` are the events that it
    makes, and say which way is worse.

    One that each attempt has, by `of_attempt`, names the cases that moved, and a measure must show in them by more
    than chance. On the scale "cases" its level is the mean over the cases, each of which adds `case_spread`, after
    `rescaled` has made the noise even. A phrase is its `subject`, and was the best of so many `tries`. One run
    confirms an `outright_step`.
    """

    name: str
    value: Callable[[RunReport], float | Ratio | None]
    scale: Literal["log", "share", "cases"]
    spread: float
    least_step: float
    rise: EventType | None
    fall: EventType | None
    unit: str
    least_amount: float = 0
    runs_to_hold: int = 3
    of_cases: Callable[[Iterable[Case]], float | None] | None = None
    net_of: "WatchedFigure | None" = None
    of_attempt: Callable[[Attempt], float | Ratio | None] = lambda attempt: None
    rescaled: Callable[[float], float] = float
    case_spread: float = 0
    subject: str = ""
    tries: int = 1
    outright_step: float = inf
