"""A suite's current runs, arranged by variant and by case."""

from collections.abc import Mapping

from msgspec import Struct

from proctor_site.model.figures import RunReport, Variant
from proctor_site.model.grades import Ratio
from proctor_site.model.runs import Case
from proctor_site.model.sentences import Finding


class VariantRow(Struct, frozen=True):
    """A variant's current runs on one device, by prompt version. `note` tells a variant's rows apart."""

    variant: Variant
    note: str
    runs: Mapping[str, RunReport]


class CaseReport(Struct, frozen=True, eq=False):
    """One case across the current runs; `results` is empty when only older runs have it.

    `flags` are any of "different", "failing", "flaky", "not-graded" and "regressed".
    """

    key: str
    id: str
    page: str
    suite: str
    input: str
    expected: str | None
    results: tuple[tuple[RunReport, Case], ...]
    flags: tuple[str, ...]
    summary: str = ""


class Confusion(Struct, frozen=True):
    """A run's attempts, counted by expected label (`rows`) and answer (`columns`)."""

    run: RunReport
    columns: tuple[str, ...]
    rows: Mapping[str, tuple[int, ...]]
    mistakes: int


class Breakdown(Struct, frozen=True):
    """Counts by label, then by the id of a current run. `ideal` is the share that needs no attention."""

    title: str
    explanation: str
    heading: str
    ideal: int
    rows: Mapping[str, Mapping[str, Ratio]]


class SuiteReport(Struct, frozen=True, kw_only=True, eq=False):
    """`runs` are the current ones. `cases` come in order of the attention that they need.

    `superseded` has the last run of each variant with no current one. `graders` are those applied here, each
    with its description. `advice` says which prompt and variant do best.
    """

    name: str
    page: str
    prompts: tuple[str, ...]
    rows: tuple[VariantRow, ...]
    runs: tuple[RunReport, ...]
    superseded: tuple[RunReport, ...]
    cases: tuple[CaseReport, ...]
    findings: tuple[Finding, ...] = ()
    advice: tuple[Finding, ...] = ()
    confusions: tuple[Confusion, ...]
    breakdowns: tuple[Breakdown, ...] = ()
    condition: str = ""
    graders: Mapping[str, str]
    withheld: bool

    @property
    def failing_runs(self) -> int:
        return sum(run.verdict.passed is False for run in self.runs)

    @property
    def failing_cases(self) -> Ratio:
        current = [case for case in self.cases if case.results]
        return Ratio(sum("failing" in case.flags for case in current), len(current))

    @property
    def requests(self) -> Ratio:
        return sum((run.figures.requests for run in self.runs), Ratio(0, 0))
