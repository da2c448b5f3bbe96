"""May this ship?"""

from collections.abc import Iterator, Mapping, Sequence

from proctor_site.analyse.compare.regressions import Regression, acceptance_of
from proctor_site.config.schema import GateConfig
from proctor_site.model.comparisons import Comparison
from proctor_site.model.figures import RunReport
from proctor_site.model.groups import grouped
from proctor_site.model.inputs import Baseline
from proctor_site.model.report import Failure


def failures(
    runs: Sequence[RunReport], regressions: Sequence[Regression], leading: Mapping[str, Comparison], config: GateConfig
) -> Iterator[Failure]:
    by_run = grouped(regressions, lambda regression: regression.run.id)
    for run in (run for run in runs if run.gated):
        if run.verdict.passed is False:
            yield Failure("condition", run, run)
        for found in _about_cases(run, by_run.get(run.id, []), leading.get(run.id), config):
            if keys := tuple(key for key in found.keys if not acceptance_of(config.accept, run, found.holder, key)):
                yield Failure(found.kind, run, found.holder, keys)


def is_evaluated(runs: Sequence[RunReport], baseline: Baseline | None) -> bool:
    if not baseline or baseline.kind == "run":
        return True
    return any(run.gated or (run.current and not run.in_baseline) for run in runs)


def _about_cases(
    run: RunReport, regressions: Sequence[Regression], comparison: Comparison | None, config: GateConfig
) -> Iterator[Failure]:
    if "regression" in config.fail_on:
        yield Failure("regression", run, run, tuple(each.key for each in regressions))
    elif "firm-regression" in config.fail_on:
        yield Failure("firm-regression", run, run, tuple(each.key for each in regressions if each.firm))
    if "not-graded" in config.fail_on:
        yield Failure("not-graded", run, run, tuple(key for key, case in run.cases.items() if not case.graded))
    if "removed-case" in config.fail_on and comparison and run.current:
        removed = tuple(change.key for change in comparison.changes if change.change == "removed")
        yield Failure("removed-case", run, comparison.base, removed)
