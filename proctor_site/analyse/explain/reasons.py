"""Why the gate failed, and the lines that would accept it."""

import json
from collections.abc import Iterator, Mapping, Sequence

from proctor_site import wording
from proctor_site.analyse.compare.regressions import accepted_name
from proctor_site.analyse.explain.phrases import case_links, run_in_full, say, suite_link
from proctor_site.config.selectors import run_fields
from proctor_site.model.comparisons import Comparison
from proctor_site.model.figures import RunReport
from proctor_site.model.grades import Status
from proctor_site.model.inputs import Inputs
from proctor_site.model.report import Failure, Reason
from proctor_site.model.sentences import Span

_MOST_CASES = 10
# In order of importance: what the headline calls each kind of failure, then what a run has, around the count.
_WORDS = {
    "regression": ("regressions", "open regression", ""),
    "firm-regression": ("regressions", "open firm regression", ""),
    "condition": ("pass conditions", "", ""),
    "not-graded": ("ungraded cases", "case", " not graded"),
    "removed-case": ("removed cases", "case", " removed"),
}


def reasons_by_kind(
    failures: Sequence[Failure], leading: Mapping[str, Comparison], inputs: Inputs
) -> dict[str, list[Reason]]:
    found = {"a broken plugin": [*_broken_plugins(inputs)]}
    found |= {words[0]: [] for words in _WORDS.values()}
    for each in sorted(failures, key=lambda each: wording.natural_order(str(run_in_full(each.run)))):
        reason = _missed(each.run) if each.kind == "condition" else _about_cases(each, leading.get(each.run.id))
        found[_WORDS[each.kind][0]].append(reason)
    return {kind: reasons for kind, reasons in found.items() if reasons}


def _broken_plugins(inputs: Inputs) -> Iterator[Reason]:
    for fault in inputs.faults:
        broke = f": the {fault.culprit} broke on {wording.count(fault.count, 'answer')}. The first error: "
        yield Reason(say(suite_link(fault.suite), broke, Span(wording.shortened(fault.message, 400), code=True)))


def _missed(run: RunReport) -> Reason:
    when = "" if run.current else f" ({wording.moment(run.run.started_at)})"
    sentence = say(run_in_full(run), f"{when} {run.verdict.why}.")
    for status in (Status.FAILED, Status.NOT_GRADED):
        if keys := [key for key, case in run.cases.items() if case.status is status]:
            sentence = say(sentence, f" {status.capitalize()}: ", case_links(run, keys, _MOST_CASES), ".")
    return Reason(sentence)


def _about_cases(failure: Failure, comparison: Comparison | None) -> Reason:
    run, holder, keys = failure.run, failure.holder, failure.keys
    _, noun, rest = _WORDS[failure.kind]
    rest = rest or (" against the baseline" if comparison and comparison.kind == "baseline" else "")
    names = case_links(holder, keys, _MOST_CASES)
    sentence = say(run_in_full(run), f" has {wording.count(len(keys), noun)}{rest}: ", names, ".")
    return Reason(sentence, tuple(_accept_entry(run, accepted_name(holder, key)) for key in keys))


def _accept_entry(run: RunReport, case_id: str) -> str:
    fields = run_fields(run.run)
    series = ("suite", "prompt", "platform", "backend" if fields["backend"] else "model", "device")
    named = {name: fields[name] for name in series if fields[name]}
    values = {"case": case_id, **named, "why": ""}
    # A JSON string is also a TOML string, once DEL is escaped.
    pairs = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items())
    return "{ " + ", ".join(pairs).replace("\x7f", r"\u007f") + " }"
