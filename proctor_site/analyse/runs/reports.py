"""Each run's place among the others: its variant, its series, and whether it is current."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from proctor_site.analyse.runs.conditions import device_status, verdict_of
from proctor_site.analyse.runs.figures import figures_of
from proctor_site.config.schema import Config
from proctor_site.config.selectors import run_fields, selects
from proctor_site.model import addresses
from proctor_site.model.figures import RunReport, Variant
from proctor_site.model.grades import Status
from proctor_site.model.groups import grouped
from proctor_site.model.identity import cases_by_key, digest, start_order
from proctor_site.model.inputs import Inputs
from proctor_site.model.runs import Run
from proctor_site.model.variants import variant_id, variant_labels
from proctor_site.wording import shortened

STALE_AFTER = timedelta(days=30)
_PASSED_THEN_FAILED = Status.PASSED, Status.FAILED


def report_runs(inputs: Inputs, config: Config) -> tuple[RunReport, ...]:
    series_ids = {run.id: _series_id(run, config.series_by) for run in inputs.runs}
    own = [run for run in inputs.runs if run.id not in inputs.baseline_only]
    current = _current_ids(own, series_ids)
    variants = _variants(inputs.runs, current)
    qualifiers = _qualifiers(inputs.runs, current)
    newest = max((run.started_at for run in own if run.started_at), default=None)
    already_judged = inputs.baseline.run_ids if inputs.baseline and inputs.baseline.kind != "run" else frozenset()

    def reported(run: Run) -> RunReport:
        suite = config.suite(run.suite)
        variant, cases, figures = variants[variant_id(run.environment)], cases_by_key(run), figures_of(run)
        on_device = {key: device_status(case) for key, case in cases.items()} if suite.graders else {}
        regraded = {key: status for key, status in on_device.items() if status is not cases[key].status}
        newly_failed = [key for key, was in regraded.items() if (was, cases[key].status) == _PASSED_THEN_FAILED]
        in_scope = run.id in current or (config.gate.scope == "all" and run.id not in inputs.baseline_only)
        return RunReport(
            run=run,
            page=addresses.run_page(run.id),
            label=f"{variant.label} ({shortened(qualifiers[run.id], 100)})" if qualifiers[run.id] else variant.label,
            qualifier=qualifiers[run.id],
            variant=variant,
            series_id=series_ids[run.id],
            current=run.id in current,
            stale=bool(run.id in current and newest and run.started_at and newest - run.started_at > STALE_AFTER),
            gated=in_scope and run.id not in already_judged and not any(selects(s, run) for s in config.gate.ignore),
            in_baseline=bool(inputs.baseline and run.id in inputs.baseline.run_ids),
            baseline_only=run.id in inputs.baseline_only,
            figures=figures,
            verdict=verdict_of(run, figures, suite.pass_when, len(newly_failed)),
            cases=cases,
            regraded=regraded,
        )

    return tuple(map(reported, inputs.runs))


def _series_id(run: Run, series_by: Iterable[str]) -> str:
    fields = run_fields(run)
    # With no backend, as in a review sheet, nothing says that one model took another's place.
    fields["backend"] = fields["backend"] or f"none, with {fields['model']}"
    return digest({name: fields[name] for name in sorted({"suite", *series_by})}, 12)


def _current_ids(runs: Sequence[Run], series_ids: dict[str, str]) -> set[str]:
    """The newest of each series; where the order is unknown, every run that might be."""
    newest = {series_ids[run.id]: start_order(run) for run in runs}
    return {run.id for run in runs if run.started_at is None or start_order(run) == newest[series_ids[run.id]]}


def _qualifiers(runs: Sequence[Run], current: set[str]) -> dict[str, str]:
    """What tells a run from its variant's others: the device, and between equally current runs the OS or the file."""
    qualifiers = {}
    for same_variant in grouped(runs, lambda run: (run.suite, variant_id(run.environment))).values():
        several_devices = len({run.environment.device for run in same_variant}) > 1
        for same_cell in grouped(same_variant, lambda run: (run.environment.device, run.prompt_version)).values():
            rivals = [run for run in same_cell if run.id in current]
            by_os = len({run.environment.os for run in rivals}) == len(rivals)
            for run in same_cell:
                rivalry = (run.environment.os if by_os else run.file) if len(rivals) > 1 and run.id in current else ""
                qualifiers[run.id] = ", ".join(filter(None, [run.environment.device * several_devices, rivalry]))
    return qualifiers


def _variants(runs: Sequence[Run], current: set[str]) -> dict[str, Variant]:
    labels = variant_labels(run.environment for run in runs)
    in_use = {variant_id(run.environment) for run in runs if run.id in current}
    environments = {variant_id(run.environment): run.environment for run in runs}
    return {
        each: Variant(each, labels[each], where.platform, where.backend, where.model, each in in_use)
        for each, where in environments.items()
    }
