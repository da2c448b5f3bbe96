"""The gate's verdict, with its reasons and its headline."""

from collections.abc import Sequence
from datetime import datetime

from proctor_site.analyse import gate
from proctor_site.analyse.explain import headline
from proctor_site.analyse.explain.events import scope_of
from proctor_site.analyse.explain.phrases import say
from proctor_site.analyse.explain.reasons import missing_reason, plugin_reasons, run_reasons
from proctor_site.analyse.yardstick import Measured
from proctor_site.config.schema import GateConfig
from proctor_site.model.figures import RunReport
from proctor_site.model.inputs import Inputs
from proctor_site.model.report import Failure, Gate, Reason
from proctor_site.model.suites import SuiteReport


def explain_gate(
    runs: Sequence[RunReport],
    suites: Sequence[SuiteReport],
    measured: Measured,
    by_new_grading: Sequence[Failure],
    inputs: Inputs,
    config: GateConfig,
    now: datetime,
) -> Gate:
    failures = [*gate.failures(runs, measured, config), *gate.too_old(runs, config, now)]
    failures += gate.failures_not_in(failures, by_new_grading)
    # A grader that broke has decided nothing either, and that is said once.
    broken = {fault.suite for fault in inputs.faults}
    failures = [each for each in failures if not (each.grader and each.run.run.suite in broken)]
    missing, has_new_runs = gate.missing(runs, config), gate.is_evaluated(runs, inputs.baseline)
    evaluated = has_new_runs or any(each.by_new_grading for each in failures)
    unjudged = "not-evaluated" in config.fail_on and not any(run.gated for run in runs)
    scope = scope_of(runs)
    reasons = (
        *plugin_reasons(inputs.faults),
        *run_reasons(failures, measured.leading, config, scope),
        *(missing_reason(index, config) for index in missing),
        *([Reason(say("No run was judged, and fail_on has not-evaluated."))] if unjudged else []),
    )
    other_kinds = [kind for kind, found in {"plugin": inputs.faults, "require": missing}.items() if found]
    gated_events = list(headline.gated_events(failures, scope))
    failing = [*gated_events, *headline.other_failures(failures, other_kinds)]
    changes = list(headline.ungated_events(measured, failures, scope))
    met = [headline.conditions(runs, inputs.baseline, config)] if has_new_runs else []
    # The first sentence is the verdict's reason.
    if not evaluated:
        opening = [*failing, headline.NOT_EVALUATED, *changes]
    elif any(each.kind == "condition" for each in failures):
        opening = [*failing, *met, *changes]
    else:
        opening = [*failing, *changes, *met]
    caveats = (
        *inputs.notices,
        *headline.unchecked(runs, measured),
        *headline.ungated_runs(runs, failures),
        *headline.amended(suites),
    )
    return Gate(
        passed=not reasons,
        sentences=(*opening, *headline.inherited_breaks(measured), *caveats, *headline.totals(runs, inputs.baseline)),
        reasons=reasons,
        fail_on=config.fail_on,
        evaluated=evaluated,
        caveats=caveats,
        retold=(*gated_events, *changes),
        could_fail=bool(config.fail_on) or any(run.gated and run.verdict.passed is not None for run in runs),
    )
