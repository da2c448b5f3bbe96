"""Grading a new run with the report's own normalizers, graders and pass conditions."""

from collections.abc import Iterator

from msgspec.structs import replace

from proctor_site.analyse.explain.verdicts import shortfalls
from proctor_site.analyse.runs.figures import figures_of
from proctor_site.ask.backends import Backends
from proctor_site.grade.cache import GradeCache
from proctor_site.grade.measures import SuiteMeasurer
from proctor_site.grade.plan import plan_grading, plan_measures
from proctor_site.grade.suite_grader import SuiteGrader
from proctor_site.model.grades import Status
from proctor_site.model.inputs import PluginFault
from proctor_site.model.progress import Progress
from proctor_site.model.runs import Run
from proctor_site.plugin_host.registry import Registry
from proctor_site.run.suite import Suite


class RunGrader:
    """Made before the model is loaded, so that a bad grader costs no requests."""

    def __init__(
        self, suite: Suite, registry: Registry, backends: Backends, cache: GradeCache, progress: Progress
    ) -> None:
        plan = plan_grading(suite.name, suite.grading, registry, backends)
        self._grader = SuiteGrader(plan, (case.expected for case in suite.asked), cache, progress)
        measures = plan_measures(suite.name, suite.grading, registry, backends)
        self._measurer = SuiteMeasurer(suite.name, measures, (case.expected for case in suite.asked))
        self._pass_when, self._watch_only = suite.grading.conditions, suite.grading.watch_only

    def verdict(self, run: Run) -> tuple[Run, tuple[str, ...]]:
        """The graded run, and why it did not pass."""
        faults_before, variant = self._faults(), run.environment.model or run.environment.backend
        run = self._measurer.measure(self._grader.grade(run, variant), variant)
        broken = [f"{fault.culprit} broke: {fault.message}" for fault in self._faults() if fault not in faults_before]
        reasons = (*broken, *self._shortfalls(run))
        return replace(run, recorded_pass=not reasons), reasons

    def _faults(self) -> list[PluginFault]:
        return [*self._grader.faults, *self._measurer.faults.values()]

    def _shortfalls(self, run: Run) -> Iterator[str]:
        statuses = [case.status for case in run.cases]
        if run.availability != "Available":
            yield f"the model is not available: {run.availability_reason}"
        elif self._watch_only and not any(each.answered for case in run.cases for each in case.attempts):
            yield "no request was answered"
        elif not self._watch_only and all(status is Status.NOT_GRADED for status in statuses):
            yield "no case was graded"
        elif self._pass_when:
            yield from shortfalls(figures_of(run), self._pass_when)
        elif failed := statuses.count(Status.FAILED):
            yield f"{failed} of {len(statuses)} cases failed, and with no `pass_when` none may"
