"""From a result of Apple's Evaluations framework to a run."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from proctor_site import Attempt, Case, Environment, GraderResult, InvalidFile, Run, Status
from proctor_site_othertools import values
from proctor_site_othertools.documents import documents_in, typed

_NOT_METRICS = ("Input", "Expected", "Response")


class _Result(Struct, rename={"suite": "evaluationID", "id": "resultID", "info": "evaluationInfo"}):
    suite: str
    id: str
    results: list[dict[str, Any]]
    info: dict[str, Any] | None = None
    start_time: str | None = field(default=None, name="startTime")


class _Row(Struct, rename="pascal"):
    input: Any
    expected: Any = None
    response: Any = None
    subject_inference_error: Any = None
    evaluator_errors: list[str] | str | None = None


class _Metric(Struct):
    kind: Literal["pass", "fail", "score", "ignore"]
    value: Any = None
    rationale: str | None = None


class _Sample(NamedTuple):
    """Not the row's whole Input, in which Siri puts a fresh UUID on each repeat."""

    input: str
    expected: str | None
    instructions: str | None


def run_of(document: dict[str, Any]) -> Run:
    result = typed(document, _Result)
    rows = _with_plain_answers([typed(each, _Row, f"results[{index}]") for index, each in enumerate(result.results)])
    metrics = [_metrics(each, f"results[{index}]") for index, each in enumerate(result.results)]
    kinds: dict[str, set[str]] = defaultdict(set)
    for name, metric in (pair for each in metrics for pair in each.items()):
        kinds[name].add(metric.kind)
    attempts: dict[_Sample, list[Attempt]] = defaultdict(list)
    for row, of_row in zip(rows, metrics, strict=True):
        attempts[_sample(row)].append(_attempt(row, of_row, kinds))
    info = dict(result.info or {})
    model, version = _take(info, "modelname", "model"), _take(info, "promptversion")
    prompt = _take(info, "prompt", "instructions")
    instructions = list(dict.fromkeys(each.instructions for each in attempts))
    shared = instructions[0] if len(instructions) == 1 else None
    metadata = values.metadata_of(info)

    def case(number: int, sample: _Sample) -> Case:
        own = None if shared else sample.instructions
        text = f"{own}\n\n{sample.input}" if own else sample.input
        return Case.of(f"case-{number}", text, sample.expected, attempts[sample], metadata=metadata)

    run = Run(
        suite=result.suite,
        prompt_version=values.prompt_name(version) or values.NO_PROMPT,
        prompt_text=prompt or shared,
        cases=tuple(case(*each) for each in enumerate(attempts, 1)),
        environment=Environment(model=model),
        started_at=values.instant(result.start_time, "startTime"),
        fingerprint=result.id,
        grader_errors=sum(bool(row.evaluator_errors) for row in rows),
    )
    return values.described(run, absent=["sampling"])


def _take(info: dict[str, Any], *names: str) -> str:
    """`evaluationInfo` is free-form, so `ModelName` and `model_name` are one key."""
    keys = {"".join(filter(str.isalpha, key)).lower(): key for key in info if info[key]}
    return next((values.as_text(info.pop(keys[name])) for name in names if name in keys), "")


def _metrics(row: dict[str, Any], place: str) -> dict[str, _Metric]:
    return {
        name: typed(cell, _Metric, f"{place}.{name}")
        for name, cell in row.items()
        if name not in _NOT_METRICS and isinstance(cell, dict) and "kind" in cell
    }


def _sample(row: _Row) -> _Sample:
    sample = row.input
    if isinstance(sample, str):
        with suppress(InvalidFile):
            sample = documents_in(sample)[0]
    asked = sample.get("input", sample) if isinstance(sample, dict) else sample
    instructions = None
    if isinstance(asked, dict) and "prompt" in asked:
        asked, instructions = asked["prompt"], asked.get("instructions")
    return _Sample(
        values.as_text(asked),
        None if row.expected is None else values.as_text(row.expected),
        None if instructions in (None, "null", "") else values.as_text(instructions),
    )


def _with_plain_answers(rows: list[_Row]) -> list[_Row]:
    answers = _unquoted([row.response.get("value") if isinstance(row.response, dict) else row.response for row in rows])
    both = zip(rows, answers, _unquoted([row.expected for row in rows]), strict=True)
    return [replace(row, response=answer, expected=expected) for row, answer, expected in both]


def _unquoted(cells: list[Any]) -> list[Any]:
    """Cells are written as JSON, so where every one is in quotes, those are not the model's."""
    try:
        return [each if each is None else msgspec.json.decode(each, type=str) for each in cells]
    except (ValueError, TypeError):
        return cells


def _attempt(row: _Row, metrics: dict[str, _Metric], kinds: dict[str, set[str]]) -> Attempt:
    if row.subject_inference_error is not None:
        return Attempt.failed_request(values.error_text(values.as_text(row.subject_inference_error)))
    errors = row.evaluator_errors
    broke = values.error_text(errors if isinstance(errors, str) else " ".join(errors)) if errors else ""
    graders = []
    for name, metric in metrics.items():
        if metric.kind in ("pass", "fail"):
            graders.append(values.verdict(name, metric.kind == "pass", metric.rationale or ""))
        # A metric that no sample asks for is no grader, but one that always breaks is.
        elif metric.kind == "ignore" and (
            kinds[name] & {"pass", "fail"} or (broke and not metric.rationale and "score" not in kinds[name])
        ):
            graders.append(GraderResult(name, Status.NOT_GRADED, None, metric.rationale or broke))
    scores = {name: metric for name, metric in metrics.items() if metric.kind == "score"}
    return replace(
        Attempt.graded(None if row.response is None else values.as_text(row.response), graders),
        note=f"An evaluator broke: {broke}" if broke else None,
        details=tuple((name, metric.rationale) for name, metric in scores.items() if metric.rationale),
        measures=values.measures_of({name: metric.value for name, metric in scores.items()}),
    )
