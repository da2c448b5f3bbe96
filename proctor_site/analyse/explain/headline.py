"""The sentences that follow the verdict."""

from collections.abc import Collection, Sequence

from proctor_site import wording
from proctor_site.analyse.compare.regressions import Regression
from proctor_site.config.schema import GateConfig
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Status
from proctor_site.model.inputs import Inputs

_NOT_EVALUATED = "No current run is newer than the baseline, so this change was not evaluated."


def headline(
    failed_on: Collection[str],
    evaluated: bool,
    runs: Sequence[RunReport],
    regressions: Sequence[Regression],
    inputs: Inputs,
    config: GateConfig,
) -> str:
    others = [kind for kind in failed_on if kind != "pass conditions"]
    sentences = [
        f"The gate fails on {wording.listed(others)}." if others else "",
        _conditions([run for run in runs if run.gated], inputs, config) if evaluated else _NOT_EVALUATED,
        _unjudged(runs, regressions if "regressions" not in others else [], inputs),
    ]
    return " ".join(filter(None, sentences))


def _conditions(gated: Sequence[RunReport], inputs: Inputs, config: GateConfig) -> str:
    new = inputs.baseline and inputs.baseline.kind != "run"
    noun = "new run" if new else "run" if config.scope == "all" else "current run"
    judged = [run for run in gated if run.verdict.passed is not None]
    missed = sum(not run.verdict.passed for run in judged)
    if not gated:
        return "No run is gated."
    if not judged:
        return f"The {wording.count(len(gated), noun)} {_has(len(gated))} no pass condition."
    if len(judged) == 1:
        summary = f"The {noun} {'misses' if missed else 'meets'} its pass condition."
    elif missed:
        summary = (
            f"{missed:,} of {len(judged):,} {noun}s {'misses its' if missed == 1 else 'miss their'} pass condition."
        )
    else:
        summary = f"{'Both' if len(judged) == 2 else f'All {len(judged):,}'} {noun}s meet their pass condition."
    if unconditional := len(gated) - len(judged):
        summary += f" {unconditional:,} more {_has(unconditional)} none."
    return summary


def _unjudged(runs: Sequence[RunReport], regressions: Sequence[Regression], inputs: Inputs) -> str:
    """What a green verdict would otherwise hide."""
    current = [run for run in runs if run.current]
    cases = {(run.run.suite, key) for run in current for key in run.cases}
    failing = {(run.run.suite, key) for run in current for key, c in run.cases.items() if c.status is Status.FAILED}
    requests = sum(run.figures.requests.denominator for run in current)
    unanswered = sum(run.figures.unanswered for run in current)
    ungraded = sum(run.figures.not_graded for run in current)
    results = sum(run.figures.total for run in current)
    ungated = sum(not run.gated and run.verdict.passed is False for run in current)
    fail = "fails" if len(failing) == 1 else "fail"
    facts = {
        f"{len(failing):,} of {wording.count(len(cases), 'case')} {fail} somewhere": failing,
        f"{ungraded:,} of {wording.count(results, 'result')} {'is' if ungraded == 1 else 'are'} not graded": ungraded,
        f"{unanswered:,} of {wording.count(requests, 'request')} got no answer": unanswered,
        f"{wording.count(len(regressions), 'regression is', 'regressions are')} open but not gated": regressions,
        f"{wording.count(ungated, 'failing run is', 'failing runs are')} not gated": ungated,
        f"{wording.count(len(inputs.skipped), 'invalid file was', 'invalid files were')} skipped": inputs.skipped,
    }
    true = [fact for fact, holds in facts.items() if holds]
    return f"{wording.listed(true)}." if true else ""


def _has(number: int) -> str:
    return "has" if number == 1 else "have"
