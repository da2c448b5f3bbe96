"""The regressions that are open now, from history or from the baseline."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from proctor_site.analyse.compare.changes import is_edited
from proctor_site.config.schema import Acceptance
from proctor_site.config.selectors import selects
from proctor_site.model.addresses import slug
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Status
from proctor_site.model.groups import grouped
from proctor_site.model.runs import Case


class Regression(Struct, frozen=True):
    """A case of a current run that has been failing `since` a run, and passed before."""

    run: RunReport
    key: str
    firm: bool
    since: RunReport


def from_history(all_series: Sequence[Series]) -> Iterator[Regression]:
    for series in all_series:
        for key, case in series.cases.items():
            if case.failing_since and case.last_passed and series.timeline[-1].current:
                yield Regression(series.timeline[-1], key, case.firm, case.failing_since)


def from_baseline(comparisons: Sequence[Comparison], runs: Sequence[RunReport]) -> Iterator[Regression]:
    """Each side counts by the last run that graded the case, so that an ungraded night hides nothing."""
    sides = grouped(runs, lambda run: (run.series_id, run.in_baseline))
    for comparison in comparisons:
        base, run = comparison.base, comparison.other
        earlier, later = _up_to(base, sides[base.series_id, True]), _up_to(run, sides[run.series_id, False])
        for key, case in run.cases.items():
            before, after = _last_graded(earlier, key, case), _last_graded(later, key, case)
            if (
                before
                and after
                and (before.cases[key].status, after.cases[key].status) == (Status.PASSED, Status.FAILED)
            ):
                yield Regression(run, key, after.cases[key].fails_firmly, after)


def _up_to(last: RunReport, oldest_first: list[RunReport]) -> list[RunReport]:
    """Undated runs have no order, so such a run stands alone."""
    return [each for each in oldest_first[: oldest_first.index(last)] if each.run.started_at] + [last]


def _last_graded(runs: Sequence[RunReport], key: str, question: Case) -> RunReport | None:
    for run in reversed(runs):
        case = run.cases.get(key)
        if case is None or is_edited(case, question):
            return None
        if case.graded:
            return run
    return None


def accepted_name(run: RunReport, key: str) -> str:
    """What `accept` should call a case. A positional id may be another case's tomorrow, so its address stands in."""
    return key if key == run.cases[key].id else slug(key)


def acceptance_of(accept: Sequence[Acceptance], run: RunReport, holder: RunReport, key: str) -> Acceptance | None:
    """The entry that accepts, for `run`, a case of `holder`: the same run, unless the case was removed."""
    names = (None, holder.cases[key].id, accepted_name(holder, key))
    return next((each for each in accept if each.case in names and selects(each, run.run)), None)
