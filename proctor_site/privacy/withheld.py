"""`publish = "verdicts"`: a suite's runs with no inputs, expected values, outputs or reasons."""

import re
from collections import Counter, defaultdict
from typing import Any

from msgspec.structs import replace

from proctor_site.config.schema import Config, SuiteConfig
from proctor_site.model.identity import cases_by_key
from proctor_site.model.inputs import Inputs
from proctor_site.model.runs import Attempt, Case, GraderResult, Run
from proctor_site.privacy.forms import Numbering

# A grader's name may hold what it looks for, as in contains("aspirin").
_ARGUMENTS = re.compile(r"\A((?:not\()*+[^(]*)\(.*", re.DOTALL)


class _GraderNames:
    """A suite's graders' names less their arguments. Results are counted by name, so distinct ones stay distinct."""

    def __init__(self) -> None:
        self._public: dict[str, str] = {}
        self._taken: Counter[str] = Counter()

    def of(self, name: str) -> str:
        if name not in self._public:
            bare = _ARGUMENTS.sub(r"\1(…)", name)
            self._taken[bare] += 1
            self._public[name] = bare if self._taken[bare] == 1 else f"{bare} #{self._taken[bare]}"
        return self._public[name]


def withhold(inputs: Inputs, config: Config) -> tuple[Inputs, Config]:
    """Also returns the config, with graders named as the runs now name them."""
    numberings: dict[tuple[str, ...], Numbering] = defaultdict(Numbering)
    names: dict[str, _GraderNames] = defaultdict(_GraderNames)

    def withheld(run: Run) -> Run:
        # Inputs are numbered across the suite, because positional cases pair by them; all else within its case.
        inputs = numberings[(run.suite,)]
        cases = tuple(
            _case(case, inputs, numberings[run.suite, key], names[run.suite]) for key, case in cases_by_key(run).items()
        )
        warnings = tuple(map(without_quotations, run.warnings))
        return replace(run, cases=cases, availability_reason=None, warnings=warnings, withheld=True)

    def by_public_name(suite: str, by_name: dict[str, Any]) -> dict[str, Any]:
        return {names[suite].of(name): each for name, each in by_name.items()} if config.withholds(suite) else by_name

    def renamed(name: str, suite: SuiteConfig) -> SuiteConfig:
        # A table among the pass conditions is one of graders.
        conditions: dict[str, Any] = {
            key: by_public_name(name, bound) if isinstance(bound, dict) else bound
            for key, bound in (suite.pass_when or {}).items()
        }
        return replace(suite, pass_when=conditions or None)

    public = replace(
        inputs,
        runs=tuple(withheld(run) if config.withholds(run.suite) else run for run in inputs.runs),
        graders={suite: by_public_name(suite, described) for suite, described in inputs.graders.items()},
        faults=tuple(
            replace(each, message="withheld") if config.withholds(each.suite) else each for each in inputs.faults
        ),
        # A file that could not be read may be of any suite.
        skipped=tuple(replace(each, problem=without_quotations(each.problem)) for each in inputs.skipped),
        warnings=tuple(map(without_quotations, inputs.warnings)),
    )
    return public, replace(config, suites={name: renamed(name, suite) for name, suite in config.suites.items()})


def without_quotations(message: str) -> str:
    """A reader's message, less the values that it quotes."""
    return re.sub(r"(?<!\w)'.*'", "'…'", message, flags=re.DOTALL)


def _case(case: Case, inputs: Numbering, own: Numbering, names: _GraderNames) -> Case:
    return replace(
        case,
        input=case.input and f"[withheld input {inputs.of(case.input)}]",
        expected=None if case.expected is None else f"[withheld value {own.of(case.expected)}]",
        attempts=tuple(_attempt(attempt, own, names) for attempt in case.attempts),
    )


def _attempt(attempt: Attempt, numbering: Numbering, names: _GraderNames) -> Attempt:
    if regrading := attempt.regrading:
        regrading = replace(regrading, normalized=None, device_graders=_verdicts(regrading.device_graders, names))
    return Attempt(
        output=None,
        status=attempt.status,
        score=attempt.score,
        latency_ms=attempt.latency_ms,
        graders=_verdicts(attempt.graders, names),
        answered=attempt.answered,
        regrading=regrading,
        form=numbering.form_of(attempt),
    )


def _verdicts(results: tuple[GraderResult, ...], names: _GraderNames) -> tuple[GraderResult, ...]:
    return tuple(replace(each, name=names.of(each.name), rationale="", fields=()) for each in results)
