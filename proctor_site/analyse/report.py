"""From graded runs to the report."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from proctor_site.analyse.compare import pairing
from proctor_site.analyse.compare.history import find_series
from proctor_site.analyse.compare.yardstick import measure
from proctor_site.analyse.explain.comparisons import explain_comparison
from proctor_site.analyse.explain.findings import by_importance, suite_findings
from proctor_site.analyse.explain.headline import headline
from proctor_site.analyse.explain.limits import limits
from proctor_site.analyse.explain.news import news
from proctor_site.analyse.explain.phrases import run_in_full
from proctor_site.analyse.explain.reasons import reasons_by_kind
from proctor_site.analyse.explain.suites import explain_suite
from proctor_site.analyse.explain.verdicts import explain_verdict
from proctor_site.analyse.explain.warnings import warnings
from proctor_site.analyse.gate import failures, is_evaluated
from proctor_site.analyse.runs.reports import report_runs
from proctor_site.analyse.runs.suites import report_suite, variant_order
from proctor_site.config.schema import Config
from proctor_site.model.figures import RunReport
from proctor_site.model.groups import grouped
from proctor_site.model.inputs import Inputs
from proctor_site.model.report import CheckedOn, Gate, Report, Site
from proctor_site.wording import natural_order


def analyse(inputs: Inputs, config: Config, site: Site) -> Report:
    runs = tuple(
        explain_verdict(run, config.suite(run.run.suite).pass_when or {}) for run in report_runs(inputs, config)
    )
    series = tuple(sorted(find_series(runs), key=lambda each: (natural_order(str(run_in_full(each.newest))), each.id)))
    measured = measure(runs, series, inputs.baseline)
    explained = {each: explain_comparison(each) for each in measured.comparisons}
    leading = {run: explained[each] for run, each in measured.leading.items()}
    compared = {each.base for each in measured.comparisons}
    runs = tuple(run for run in runs if not run.baseline_only or run in compared)

    suites, side_by_side = [], []
    by_suite = grouped(runs, lambda run: run.run.suite)
    for name in sorted(by_suite, key=natural_order):
        keys = {each.key for each in measured.regressions if each.run.run.suite == name}
        suite = explain_suite(report_suite(by_suite[name], inputs.graders.get(name, {}), keys), config.suite(name))
        comparisons = list(map(explain_comparison, pairing.side_by_side(suite)))
        suites.append(replace(suite, findings=suite_findings(suite, comparisons)))
        side_by_side += comparisons

    reasons = reasons_by_kind(list(failures(runs, measured.regressions, leading, config.gate)), leading, inputs)
    evaluated = is_evaluated(runs, inputs.baseline)
    summary = headline(reasons, evaluated, runs, measured.regressions, inputs, config.gate)
    return Report(
        title=config.title,
        site=site,
        gate=Gate(not reasons, summary, tuple(chain(*reasons.values())), config.gate.fail_on, evaluated),
        changes=news(leading, measured.regressions, config.gate.accept),
        findings=by_importance([finding for suite in suites for finding in suite.findings]),
        suites=tuple(suites),
        checked_on=_checked_on(runs),
        limits=limits(suites, series, measured.unpaired, inputs, config),
        variants=tuple(sorted({run.variant for run in runs}, key=variant_order)),
        runs=runs,
        series=series,
        comparisons=(*explained.values(), *side_by_side),
        leading=leading,
        baseline=inputs.baseline.name if inputs.baseline else None,
        excluded=inputs.excluded,
        skipped=inputs.skipped,
        faults=inputs.faults,
        warnings=(*inputs.warnings, *warnings(runs, series, measured.unpaired, config.gate)),
    )


def _checked_on(runs: Sequence[RunReport]) -> tuple[CheckedOn, ...]:
    places = grouped((run for run in runs if run.current), lambda run: run.run.environment)
    rows = [CheckedOn(same[-1].variant, where, same[-1].run.started_at) for where, same in places.items()]
    return tuple(sorted(rows, key=lambda row: (variant_order(row.variant), row.environment.device, row.environment.os)))
