"""Why the gate failed, and the lines that would accept it."""

import json
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict

from proctor_site import wording
from proctor_site.analyse.compare.regressions import accepted_name
from proctor_site.analyse.events.updates import by_update
from proctor_site.analyse.explain.events import Scope, told
from proctor_site.analyse.explain.phrases import case_links, listed, quoted, run_in_full, say, suite_link
from proctor_site.config.schema import GateConfig
from proctor_site.config.selectors import run_fields
from proctor_site.model.comparisons import Comparison
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Status
from proctor_site.model.groups import grouped
from proctor_site.model.inputs import PluginFault
from proctor_site.model.report import Failure, Reason
from proctor_site.model.sentences import Span

_MOST_CASES = 10
_NEW_GRADING = " The baseline's config and graders did not fail this."
_ORDER = (
    "regression",
    "firm-regression",
    "condition",
    "min_answered",
    "max_age_days",
    "not-graded",
    "removed-case",
)
# What a run has, around the count.
_CASE_WORDS = {
    "regression": ("open regression", ""),
    "firm-regression": ("open firm regression", ""),
    "not-graded": ("case", " not graded"),
    "removed-case": ("case", " removed"),
}


def run_reasons(
    failures: Sequence[Failure], leading: Mapping[str, Comparison], config: GateConfig, scope: Scope
) -> Iterator[Reason]:
    by_name = sorted(failures, key=lambda each: wording.natural_order(str(run_in_full(each.run))))
    for by_new_grading, some in sorted(grouped(by_name, lambda each: each.by_new_grading).items()):
        by_kind = grouped(some, lambda each: each.kind)
        idle = grouped(by_kind.get("idle grader", []), lambda each: (each.run.run.suite, each.grader))
        for reason in (
            *_about_events([each for each in some if each.event], scope),
            *map(_idle, idle.values()),
            *(_reason(each, leading.get(each.run.id), config) for kind in _ORDER for each in by_kind.get(kind, [])),
        ):
            yield Reason(say(reason.sentence, _NEW_GRADING), reason.accept) if by_new_grading else reason


def plugin_reasons(faults: Sequence[PluginFault]) -> Iterator[Reason]:
    for fault in faults:
        broke = f": the {fault.culprit} broke on {wording.count(fault.count, 'answer')}. The first error: "
        yield Reason(say(suite_link(fault.suite), broke, Span(wording.shortened(fault.message, 400), code=True)))


def missing_reason(index: int, config: GateConfig) -> Reason:
    wanted = {name: value for name, value in asdict(config.require[index]).items() if value is not None}
    return Reason(say("No current run matches ", Span(_toml(wanted), code=True), ", which the gate requires."))


def _about_events(failures: Sequence[Failure], scope: Scope) -> Iterator[Reason]:
    events = list(dict.fromkeys(each.event for each in failures if each.event))
    for same in (same for update in by_update(events) for same in update if same[0].open):
        moments = {(event.kind, event.certainty, event.since) for event in same}
        about = (f for f in failures if f.event and (f.event.kind, f.event.certainty, f.event.since) in moments)
        yield Reason(told(same, scope), tuple(e for each in about for e in _entries(each)), in_changes=True)


def _entries(failure: Failure) -> tuple[str, ...]:
    if failure.event and not failure.keys:
        return (_toml({"event": failure.event.kind, "run": failure.event.since.id, "why": ""}),)
    return tuple(_case_entry(failure.run, accepted_name(failure.holder or failure.run, key)) for key in failure.keys)


def _reason(failure: Failure, comparison: Comparison | None, config: GateConfig) -> Reason:
    run, keys, holder = failure.run, failure.keys, failure.holder or failure.run
    if failure.kind == "condition":
        return _missed(run)
    if failure.kind == "min_answered":
        needs = f"needs at least {(config.min_answered or 0) * 100:g}%"
        return Reason(say(run_in_full(run), f" answered {run.figures.requests} requests, and {needs}."))
    if failure.kind == "max_age_days":
        dated = run.when and not run.misdated
        age = f"last ran on {wording.day(run.when)}" if dated else "has no date that can be trusted"
        limit = wording.count(config.max_age_days or 0, "day")
        return Reason(say(run_in_full(run), f" {age}, and may be at most {limit} old."))
    noun, rest = _CASE_WORDS[failure.kind]
    rest = rest or (" against the baseline" if comparison and comparison.kind == "baseline" else "")
    names = case_links(holder, keys, _MOST_CASES)
    return Reason(
        say(run_in_full(run), f" has {wording.count(len(keys), noun)}{rest}: ", names, "."), _entries(failure)
    )


def _missed(run: RunReport) -> Reason:
    when = "" if run.current else f" ({wording.moment(run.run.started_at)})"
    sentence = say(run_in_full(run), f"{when} {run.verdict.why}.")
    for status in (Status.FAILED, Status.NOT_GRADED):
        if keys := [key for key, case in run.cases.items() if case.status is status]:
            sentence = say(sentence, f" {status.capitalize()}: ", case_links(run, keys, _MOST_CASES), ".")
    return Reason(sentence, in_table=run.current)


def _idle(same: Sequence[Failure]) -> Reason:
    name, runs = same[0].grader, [each.run for each in same]
    results = (r for run in runs for case in run.run.cases for a in case.attempts for r in a.graders if r.name == name)
    result = next(results, None)
    why = say(" It says ", quoted(result.rationale, 200), ".") if result and result.rationale else ""
    remedy = "Fix or remove it." if result and result.here else "Fix it, or replace it with a grader of that name here."
    where = listed([run_in_full(run) for run in runs], 3)
    return Reason(say("The grader ", quoted(name), " decided none of the answers of ", where, ".", why, f" {remedy}"))


def _case_entry(run: RunReport, case_id: str) -> str:
    fields = run_fields(run.run)
    series = ("suite", "prompt", "platform", "backend" if fields["backend"] else "model", "device")
    return _toml({"case": case_id, **{name: fields[name] for name in series if fields[name]}, "why": ""})


def _toml(values: Mapping[str, str]) -> str:
    # A JSON string is also a TOML string, once DEL is escaped.
    pairs = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items())
    return "{ " + ", ".join(pairs).replace("\x7f", r"\u007f") + " }"
