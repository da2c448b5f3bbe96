"""Moments at which a series really changed."""

from typing import Literal

from msgspec import Struct

from proctor_site.model.answer_forms import answer_form
from proctor_site.model.figures import Difference, RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.runs import Case
from proctor_site.model.sentences import Sentence
from proctor_site.model.watched import EventType, WatchedFigure
from proctor_site.model.wrong_answers import trouble

Shape = Literal["fenced", "structured", "prose"]


class EventCase(Struct, frozen=True, kw_only=True):
    """`before` and `after` count passing attempts, or in a change of format the answers that have the shape.

    `latest` is the last run that graded the case. `accepted` is the config's reason, where it has an entry.
    """

    key: str
    id: str
    page: str
    before: Ratio
    after: Ratio
    open: bool
    latest: RunReport
    accepted: str | None = None

    @property
    def now(self) -> Case:
        return self.latest.cases[self.key]

    @property
    def trouble(self) -> str:
        """What is wrong now, in a few words."""
        return trouble(self.now)


class Event(Struct, frozen=True, kw_only=True, eq=False):
    """One change of one kind in one series. `since` is the first run that shows it, and `latest` the series' last.

    `before` and `after` sum the cases' counts, or a `figure` that is a share. One that is an amount has its median
    before and after in `values`. `reshaped` has the shape that answers gained (True) or lost. `amounts` has any of
    these in words. `attempts_needed` would settle a suspected event. It is `recent` for 14 days of runs. `timeline`
    has the runs that it was found in.
    """

    event_type: EventType
    certainty: Literal["confirmed", "suspected"]
    suite: str
    series: str
    since: RunReport
    latest: RunReport
    cause: tuple[Difference, ...]
    open: bool
    cases: tuple[EventCase, ...] = ()
    before: Ratio | None = None
    after: Ratio | None = None
    figure: WatchedFigure | None = None
    values: tuple[float, float] | None = None
    reshaped: tuple[Shape, bool] | None = None
    attempts_needed: int | None = None
    recent: bool = True
    accepted: str | None = None
    sentence: Sentence = Sentence(())
    amounts: str = ""
    timeline: tuple[RunReport, ...] = ()

    @property
    def id(self) -> str:
        return repr((self.series, self.kind, self.certainty, self.reshaped, self.since.id))

    @property
    def kind(self) -> str:
        return self.event_type.kind

    @property
    def latency_ms(self) -> tuple[float, float] | None:
        return self.values if self.figure and self.figure.name == "latency" else None

    @property
    def confirmed(self) -> bool:
        return self.certainty == "confirmed"

    @property
    def tone(self) -> str:
        """As a finding's."""
        good = self.event_type.worse is False
        if not self.open or (good and not self.confirmed):
            return "neutral"
        return "good" if good else "bad" if self.kind == "broke" and self.confirmed else "warning"

    def value_in(self, run: RunReport) -> float | None:
        """Returns what one run has of the thing that changed: the figure, or the share of answers with the shape."""
        if self.figure:
            value = self.figure.value(run)
            return value.value if isinstance(value, Ratio) else value
        cases = [run.cases[each.key] for each in self.cases if each.key in run.cases]
        if not self.reshaped:
            return Ratio(sum(case.passed for case in cases), sum(case.graded for case in cases)).value
        forms = [form for case in cases for attempt in case.attempts if (form := answer_form(attempt))]
        return Ratio(sum(getattr(form, self.reshaped[0]) for form in forms), len(forms)).value
