"""From an Inspect log to a run."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from proctor_site import Attempt, Case, Environment, GraderResult, InvalidFile, Run, Status, wording
from proctor_site_othertools import values
from proctor_site_othertools.documents import typed
from proctor_site_othertools.inspect_schema import Choice, Content, Eval, Log, Message, Plan, Results, Sample, Usage
from proctor_site_othertools.inspect_scores import Scorers, number_of, scorers_of

_STOPPED = {"started": "was killed or is still running", "cancelled": "was cancelled", "error": "stopped on an error"}
# `inspect score` names its copies X-scored, X-scored-1 and so on, and records no time in them.
_SCORED = re.compile(r"-scored(?:-(\d{1,6}))?(?![^\W_])")
_IN_A_SOLVER = re.compile(r"await (?:plan|solver)\(|, in generate$", re.MULTILINE)
# Arguments that change from night to night while the task stays the same.
_INCIDENTAL = re.compile(r"(?:\A|_)(?:seed|epochs|limit|api_?key|token|secret|password)\Z", re.IGNORECASE)


def run_of(document: dict[str, Any], file_name: str = "") -> Run:
    if isinstance(version := document.get("version"), int) and version > 2:
        raise InvalidFile(f"it is an Inspect log of version {version}, and this release reads 2. Upgrade proctor-site.")
    log = typed(document, Log)
    task = log.eval
    epochs = _samples_by_id(log)
    samples = [sample for each in epochs.values() for sample in each.values()]
    scorers = scorers_of((name, value) for each in samples for name, value, _ in _scores(each))
    planned = max(len(epochs), len(task.dataset.sample_ids or ()))
    prompt = _prompt_argument(task)
    ids = values.distinct(f"case-{each}" if isinstance(each, int) else each for each in epochs)
    run = Run(
        suite=task.task,
        prompt_version=prompt or (f"task version {task.task_version}" if task.task_version else values.NO_PROMPT),
        prompt_assumed=bool(prompt),
        arguments=tuple(_arguments(task)),
        prompt_text="\n\n".join(_templates(log.plan)) or None,
        cases=tuple(
            _case(case_id, [each[epoch] for epoch in sorted(each)], task, scorers)
            for case_id, each in zip(ids, epochs.values(), strict=True)
        ),
        environment=Environment(model=values.without_places(task.model)),
        sampling=values.sampling_of(task.model_generate_config | log.plan.config),
        started_at=values.instant(task.created, "eval.created"),
        fingerprint=task.task_id,
        grading_round=any(each.scores for each in samples) + sum(1 + int(n or 0) for n in _SCORED.findall(file_name)),
        grader_errors=sum(_scorer_broke(each, task) for each in samples),
        caveats=tuple(_caveats(log, samples, planned)),
    )
    return values.described(run, incomplete=_why_incomplete(log, len(samples), planned))


def _samples_by_id(log: Log) -> dict[int | str, dict[int, Sample]]:
    """Returns each sample's epochs. One that was planned and never ran has none."""
    ran: dict[int | str, dict[int, Sample]] = {}
    for sample in log.samples or ():
        ran.setdefault(sample.id, {})[sample.epoch] = sample
    planned = log.eval.dataset.sample_ids or []
    # A list that lacks a sample which ran names the samples in some other way, so it says only how many there are.
    return {each: ran.get(each, {}) for each in planned} if ran.keys() <= set(planned) else ran


def _templates(plan: Plan) -> Iterator[str]:
    for step in plan.steps:
        if isinstance(template := step.params.get("template"), str):
            # One word is the path of a file that holds the template.
            yield template if template.split()[1:] else values.without_places(template)


def _prompt_argument(task: Eval) -> str:
    named = (value for name, value in task.task_args.items() if "prompt" in name.lower() and value not in (None, ""))
    return _as_name(" ".join(map(values.as_text, named)))


def _arguments(task: Eval) -> Iterator[tuple[str, str]]:
    """Yields the other arguments that were passed. Older logs do not tell those from the defaults."""
    passed = task.task_args if task.task_args_passed is None else task.task_args_passed
    for name in sorted(passed):
        if "prompt" not in name.lower() and not _INCIDENTAL.search(name):
            yield name, _as_name(values.as_text(passed[name]), "text")


def _as_name(argument: str, kind: str = "prompt") -> str:
    return values.prompt_name(values.without_places(argument), kind=kind)


def _why_incomplete(log: Log, attempts: int, cases: int) -> str | None:
    results = log.results or Results()
    skipped = len(results.early_stopping.early_stops) if results.early_stopping else 0
    planned = (results.total_samples or cases * (log.eval.config.epochs or 1)) - skipped
    holds = f"its log holds {attempts:,} of {wording.count(max(planned, attempts), 'attempt')}"
    if log.status != "success":
        return f"it {_STOPPED.get(log.status, 'did not finish')}, and {holds}"
    if log.invalidated:
        return "some of its samples were marked invalid"
    return holds if attempts < planned else None


def _caveats(log: Log, samples: list[Sample], cases: int) -> Iterator[str]:
    if log.status == "success" and not samples:
        yield "the log has only totals, as with --no-log-samples, and those are not shown."
    elif (ran := len({each.id for each in samples})) < (size := log.eval.dataset.samples or cases):
        yield f"only {ran:,} of the dataset's {size:,} samples were run."
    if cached := sum(map(_is_cached, samples)):
        yield f"{wording.count(cached, 'answer')} came from Inspect's cache, with no new request and no latency."


def _is_cached(sample: Sample) -> bool:
    return any(event.cache == "read" for event in sample.events)


def _request_failed(sample: Sample) -> bool:
    """A sample's error may also be a scorer's, and only its traceback says which."""
    if not sample.error:
        return False
    trace = sample.error.traceback
    answered = sample.output.choices or sample.output.completion
    return not answered or ("await scorer(" not in trace and bool(_IN_A_SOLVER.search(trace)))


def _scorer_broke(sample: Sample, task: Eval) -> bool:
    # Scoring a log again leaves the old error in it.
    scored_since = 0 < len(task.scorers or ()) <= len(sample.scores or ())
    return bool(sample.error) and not _request_failed(sample) and not scored_since


def _case(case_id: str, samples: list[Sample], task: Eval, scorers: Scorers) -> Case:
    if not samples:
        return Case.of(case_id, "", None, ())
    first = samples[0]
    messages = [Message(first.input)] if isinstance(first.input, str) else first.input
    turns = [f"{each.role}: " * (len(messages) > 1) + _text(each.content, first) for each in messages]
    # Inspect's own letters, which the target refers to.
    choices = [f"{chr(ord('A') + index)}) {each}" for index, each in enumerate(first.choices or ())]
    targets = [first.target] if isinstance(first.target, str) else first.target
    expected = values.as_text(targets) if targets[1:] else "".join(targets) or None
    metadata = values.metadata_of({"tags": task.tags, **(task.metadata or {}), **(first.metadata or {})})
    attempts = [_attempt(each, task, scorers) for each in samples]
    return Case.of(case_id, "\n".join([*turns, *choices]), expected, attempts, metadata=metadata)


def _text(content: str | list[Content], sample: Sample) -> str:
    """A picture or a sound is only named, and reasoning is no part of an answer."""
    if isinstance(content, str):
        key = content.removeprefix("attachment://")
        return content if key == content else sample.attachments.get(key, content)
    parts = (each for each in content if each.type != "reasoning")
    return "\n".join(_text(each.text, sample) if each.type == "text" else f"[{each.type}]" for each in parts)


def _attempt(sample: Sample, task: Eval, scorers: Scorers) -> Attempt:
    output = sample.output
    error = values.error_text(sample.error.message) if sample.error else ""
    if _request_failed(sample):
        return Attempt.failed_request("After the model had answered: " * bool(output.choices) + error)
    broke = f"A scorer broke: {error}" if _scorer_broke(sample, task) else ""
    graders = {name: GraderResult(name, Status.NOT_GRADED) for name in scorers.graders}
    numbers, details = {}, []
    for name, value, why in _scores(sample):
        number = number_of(value)
        if number is not None and name in scorers.measures:
            numbers[name] = number
        if name in graders:
            graders[name] = (
                GraderResult(name, Status.NOT_GRADED, None, why)
                if number is None
                else values.verdict(name, number >= 1, why, min(max(number, 0.0), 1.0))
            )
        elif number is not None:
            details += [(name, why)] if why else []
        else:
            shown = values.as_text(value) if isinstance(value, str | list) else "no score"
            details.append((name, ": ".join(filter(None, [shown, why]))))
    first = output.choices[0] if output.choices else Choice(Message())
    latency = None if output.time is None or _is_cached(sample) else values.latency_of(output.time * 1000)
    usage = output.usage or Usage()
    attempt = Attempt.graded(_text(output.completion or first.message.content, sample), graders.values(), latency)
    return replace(
        values.undecided(attempt) if broke and attempt.status is Status.PASSED else attempt,
        note=broke or (f"It reached Inspect's {sample.limit.get('type')} limit." if sample.limit else None),
        details=tuple(details),
        cut_off=first.stop_reason in ("max_tokens", "model_length"),
        measures=(*numbers.items(), *values.tokens(usage.input_tokens, usage.output_tokens)),
    )


def _scores(sample: Sample) -> Iterator[tuple[str, object, str]]:
    """Each score's name, value and explanation. A dictionary is a score for each of its keys."""
    for name, score in (sample.scores or {}).items():
        why = values.without_trace(_text(score.explanation or "", sample))
        if isinstance(score.value, dict):
            yield from ((f"{name}.{key}", value, why) for key, value in score.value.items())
        else:
            yield name, score.value, why
