"""`publish = "verdicts"`: a suite's runs with no inputs, expected values, outputs or reasons."""

import re
from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from proctor_site.model.identity import cases_by_key
from proctor_site.model.inputs import Inputs
from proctor_site.model.runs import Attempt, Case, GraderResult, Run
from proctor_site.privacy.forms import Numbering

# A grader's name may hold what it looks for, as in contains("aspirin").
_ARGUMENTS = re.compile(r"\A((?:not\()*\w*)(?<!\bnot)\(.*", re.DOTALL)


def withhold(inputs: Inputs, suites: Collection[str]) -> Inputs:
    numberings: dict[tuple[str, ...], Numbering] = defaultdict(Numbering)

    def withheld(run: Run) -> Run:
        # Inputs are numbered across the suite, because positional cases pair by them; all else within its case.
        inputs = numberings[(run.suite,)]
        cases = tuple(_case(case, inputs, numberings[run.suite, key]) for key, case in cases_by_key(run).items())
        warnings = tuple(map(without_quotations, run.warnings))
        return replace(run, cases=cases, availability_reason=None, warnings=warnings, withheld=True)

    return replace(
        inputs,
        runs=tuple(withheld(run) if run.suite in suites else run for run in inputs.runs),
        faults=tuple(replace(each, message="withheld") if each.suite in suites else each for each in inputs.faults),
        # A file that could not be read may be of any suite.
        skipped=tuple(replace(each, problem=without_quotations(each.problem)) for each in inputs.skipped),
        warnings=tuple(map(without_quotations, inputs.warnings)),
    )


def without_quotations(message: str) -> str:
    """A reader's message, less the values that it quotes."""
    return re.sub(r"(?<!\w)'.*'", "'…'", message, flags=re.DOTALL)


def _case(case: Case, inputs: Numbering, own: Numbering) -> Case:
    return replace(
        case,
        input=case.input and f"[withheld input {inputs.of(case.input)}]",
        expected=None if case.expected is None else f"[withheld value {own.of(case.expected)}]",
        attempts=tuple(_attempt(attempt, own) for attempt in case.attempts),
    )


def _attempt(attempt: Attempt, numbering: Numbering) -> Attempt:
    regrading = attempt.regrading
    return Attempt(
        output=None,
        status=attempt.status,
        score=attempt.score,
        latency_ms=attempt.latency_ms,
        graders=_verdicts(attempt.graders),
        answered=attempt.answered,
        regrading=regrading and replace(regrading, normalized=None, device_graders=_verdicts(regrading.device_graders)),
        form=numbering.form_of(attempt),
    )


def _verdicts(results: tuple[GraderResult, ...]) -> tuple[GraderResult, ...]:
    return tuple(replace(each, name=_ARGUMENTS.sub(r"\1(…)", each.name), rationale="", fields=()) for each in results)
