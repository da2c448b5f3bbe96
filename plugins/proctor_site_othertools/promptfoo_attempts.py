"""From one of promptfoo's rows to an attempt."""

from collections.abc import Iterable, Iterator, Sequence, Set

from msgspec.structs import replace

from proctor_site import Attempt, GraderResult, Status
from proctor_site_othertools import values
from proctor_site_othertools.promptfoo_schema import Assertion, Grading, Response, Row, Tokens

_ERROR = 2
_STRIPPED = "[output stripped]"
_FATAL_HTTP_STATUSES = (401, 403, 404, 501)


def is_error(row: Row) -> bool:
    """A failed assertion sets `error` too, so that decides only in files from before `failureReason`."""
    return bool(row.error and not row.grading_result) if row.failure_reason is None else row.failure_reason == _ERROR


def _request_failed(row: Row) -> bool:
    """An error beside a whole answer was raised while that answer was graded."""
    response = row.response or Response()
    # Version 2 has no `failureReason`, and puts an error where the answer would be.
    return is_error(row) and (row.failure_reason is None or bool(response.error) or response.output in (None, ""))


def grader_broke(row: Row) -> bool:
    return not _request_failed(row) if is_error(row) else any(_broke(result) for _, result in assertions_of(row))


def _broke(result: Grading) -> bool:
    """Whether a judge's own failure, and not the answer, decided an assertion or a set of them."""
    metadata = result.metadata or {}
    if members := result.component_results:
        of_set = metadata.get("assertionSet")
        return not result.passed and _left_open(
            members, isinstance(of_set, dict) and of_set.get("threshold") is not None
        )
    return bool(metadata.get("graderError"))


def _left_open(results: Sequence[Grading], has_threshold: bool) -> bool:
    """Whether assertions that failed together might have passed, had no judge among them broken."""
    return any(map(_broke, results)) and (has_threshold or all(each.passed or _broke(each) for each in results))


def ends_the_run(row: Row) -> bool:
    """promptfoo gives up on a provider's answer that no retry would change."""
    match row.response and row.response.metadata:
        case {"http": {"status": status}}:
            return is_error(row) and status in _FATAL_HTTP_STATUSES
    return False


def assertions_of(row: Row) -> Iterator[tuple[Assertion, Grading]]:
    """A set of assertions is one, although its members are listed again after it."""
    results = (row.grading_result and row.grading_result.component_results) or []
    index = 0
    while index < len(results):
        result = results[index]
        members = result.component_results or []
        following = results[index + 1 : index + 1 + len(members)]
        repeated = [(each.passed, each.reason) for each in following] == [(m.passed, m.reason) for m in members]
        index += 1 + len(members) * repeated
        of_set = (result.metadata or {}).get("assertionSet")
        metric = of_set.get("metric") if isinstance(of_set, dict) else None
        yield result.assertion or Assertion("assert-set", metric=metric and values.as_text(metric)), result


def measured_names(rows: Iterable[Row]) -> set[str]:
    """The assertions that pass whatever they score, or that score on another scale than 0 to 1."""
    return {
        _name(assertion)
        for row in rows
        for assertion, result in assertions_of(row)
        if assertion.weight == 0 or not 0 <= (values.as_number(result.score) or 0) <= 1
    }


def attempt_of(row: Row, measured: Set[str]) -> Attempt:
    if _request_failed(row):
        return Attempt.failed_request(values.error_text(values.as_text(row.error or "")))
    response = row.response or Response()
    stripped = response.output == _STRIPPED

    def reason(result: Grading | None) -> str:
        # A reason quotes the answer that was stripped.
        return values.without_trace(values.as_text(result.reason)) if result and result.reason and not stripped else ""

    def verdict(name: str, result: Grading) -> GraderResult:
        if _broke(result):
            return GraderResult(name, Status.NOT_GRADED, None, f"Broke: {reason(result) or 'the judge failed'}")
        return values.verdict(name, result.passed, reason(result), _score(result.score, name in measured))

    assertions = list(assertions_of(row))
    deciding = [(_name(each), result) for each, result in assertions if each.weight != 0]
    graders = [verdict(*each) for each in deciding]
    scores = {_name(each): result.score for each, result in assertions if _name(each) in measured}
    has_threshold = row.test_case.threshold is not None
    is_open = is_error(row) or (not row.success and _left_open([result for _, result in deciding], has_threshold))
    whole = values.verdict("promptfoo", row.success, reason(row.grading_result), _score(row.score, bool(scores)))
    if is_open:
        whole = replace(whole, status=Status.NOT_GRADED, score=None)
    details: list[GraderResult] = []
    # Grading here combines graders anew, which would undo a threshold that lets an assertion fail.
    if graders and (has_threshold or (not is_open and Attempt.graded(None, graders).status is not whole.status)):
        details, graders = graders, [whole]
    # A judge that broke scores 0, which says nothing about the answer.
    listed = (row.grading_result and row.grading_result.component_results) or []
    named = [*assertions, *((each.assertion, each) for each in listed if each.assertion)]
    unscored = {_name(each) for each, result in named if _broke(result)}
    scores = {name: score for name, score in (scores | (row.named_scores or {})).items() if name not in unscored}
    error = values.error_text(values.as_text(row.error)) if row.error and not stripped else None
    usage = response.token_usage or Tokens()
    tokens = () if response.cached else values.tokens(usage.prompt, usage.completion)
    return Attempt(
        None if stripped or response.output is None else values.as_text(response.output),
        whole.status,
        whole.score,
        None if response.cached else values.latency_of(row.latency_ms),
        tuple(graders),
        note=f"A grader broke: {error}" if error and is_error(row) else None if graders else error,
        details=tuple((each.name, f"{each.status}. {each.rationale}".strip()) for each in details),
        cut_off=response.finish_reason == "length",
        measures=(*values.measures_of(scores), *tokens),
    )


def _name(assertion: Assertion) -> str:
    return assertion.metric or assertion.type


def _score(score: object, measured: bool) -> float | None:
    number = values.as_number(score)
    return None if measured or number is None or not 0 <= number <= 1 else number
