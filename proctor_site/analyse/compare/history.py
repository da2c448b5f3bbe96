"""Series: runs in order, the updates between them, and each case's course."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from proctor_site.analyse.compare.changes import is_edited
from proctor_site.analyse.runs.setups import hides_its_model, setup_differences
from proctor_site.model import addresses
from proctor_site.model.comparisons import CaseHistory, Difference, Series
from proctor_site.model.figures import RunReport
from proctor_site.model.groups import grouped
from proctor_site.model.identity import start_order
from proctor_site.model.runs import Case


def find_series(runs: Sequence[RunReport]) -> tuple[Series, ...]:
    members = grouped((run for run in runs if not run.baseline_only), lambda run: run.series_id)
    return tuple(_series(series_id, tuple(each)) for series_id, each in members.items())


def _series(series_id: str, runs: tuple[RunReport, ...]) -> Series:
    starts = Counter(start_order(each.run) for each in runs)
    timeline = tuple(each for each in runs if each.run.started_at and starts[start_order(each.run)] == 1)
    updates = _updates(timeline)
    keys = dict.fromkeys(key for run in reversed(timeline) for key in run.cases) if len(timeline) > 1 else {}
    cases = {key: _case_history(timeline, tuple([run.cases.get(key) for run in timeline])) for key in keys}
    return Series(series_id, addresses.series_page(series_id), runs[0].run.suite, runs, timeline, updates, cases)


def _updates(timeline: Sequence[RunReport]) -> dict[str, tuple[Difference, ...]]:
    telling = [each for each in timeline if not hides_its_model(each.run)]
    differences = {after.id: setup_differences(before.run, after.run) for before, after in pairwise(telling)}
    updates = {run: tuple(each for each in found if each.what in ("model", "OS")) for run, found in differences.items()}
    return {run: found for run, found in updates.items() if found}


def _case_history(timeline: Sequence[RunReport], results: tuple[Case | None, ...]) -> CaseHistory:
    previous: Case | None = None
    last_passed = failing_since = recovered_at = None
    firm = False
    for index, case in enumerate(results):
        if case is None:
            continue
        if previous and is_edited(previous, case):
            # Another question: how the old one fared says nothing about it.
            last_passed = failing_since = recovered_at = None
            firm = False
        previous = case
        if case.passed < case.graded:
            failing_since = failing_since or timeline[index]
            # Once firm, a regression stays so until the case passes: one lucky attempt is no fix.
            firm = firm or case.fails_firmly
        elif case.graded:
            if failing_since and recovered_at is None:
                recovered_at = index
            last_passed, failing_since, firm = timeline[index], None, False
    if failing_since is None or results[-1] is None:
        return CaseHistory(results, recovered_at=recovered_at)
    update = setup_differences(last_passed.run, failing_since.run) if last_passed else ()
    return CaseHistory(results, failing_since, last_passed, update, firm, recovered_at)
