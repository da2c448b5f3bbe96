"""Events in words. Several of one kind that came with one update share a sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from proctor_site import wording
from proctor_site.analyse.events.timelines import is_fixed
from proctor_site.analyse.events.updates import is_accepted
from proctor_site.analyse.explain.acceptance import event_entry
from proctor_site.analyse.explain.in_common import NEW_SHAPES, by_error, in_common
from proctor_site.analyse.explain.measures import (
    has_fallen,
    is_past,
    layout_clause,
    measure_amounts,
    measure_clause,
    measure_name,
)
from proctor_site.analyse.explain.outcomes import what_followed
from proctor_site.analyse.explain.phrases import Part, capitalized, describe_update, listed, out_of, say, summed
from proctor_site.analyse.explain.slices import in_events
from proctor_site.model.answer_forms import answer_form
from proctor_site.model.events import Event, EventCase
from proctor_site.model.figures import RunReport
from proctor_site.model.groups import grouped
from proctor_site.model.sentences import Sentence, Span
from proctor_site.model.statements import Statement

# By suite, its current runs.
Scope = Mapping[str, Sequence[RunReport]]

_SHAPES = {
    ("fenced", True): "now {wraps} {its} {answers} in a code fence",
    ("fenced", False): "no longer {wraps} {its} {answers} in a code fence",
    ("structured", True): "now {replies} with JSON alone",
    ("structured", False): "no longer {replies} with JSON alone",
    ("prose", True): "now {replies} in sentences",
    ("prose", False): "no longer {replies} in sentences",
}


def scope_of(runs: Iterable[RunReport]) -> Scope:
    return grouped((run for run in runs if run.current), lambda run: run.run.suite)


def change_statement(
    events: Sequence[Event], scope: Scope, *, same_update: bool = False, accept: Sequence[str] | None = ()
) -> Statement:
    """Tells what happened, when and why, and how sure that is. `same_update` refers to the statement before.

    `accept` has the ids that the config would need to accept, if the events fail the gate. With None, nothing is
    said of the gate.
    """
    first, when = events[0], _when(events)
    # The events that are part of each of these, by what they say.
    related = [list(same) for same in zip(*(each.related for each in events), strict=True)]
    title, related = _title(events, related, scope)
    certainty = "Confirmed" if first.confirmed else "Not confirmed"
    ungated = ", not gated" if first.tone == "bad" and accept is not None and not accept else ""
    accept = accept or ()
    trait, shared = in_common(events)
    related = [same for same in related if trait not in (same[0].measure, same[0].reshaped and same[0].reshaped[0])]
    particulars, afterwards = (
        say(shared, by_error(events), in_events(events), _also(related, accept)),
        what_followed(events),
    )
    if accept:
        # So that the reader can tell which entry accepts what.
        afterwards = say(afterwards, f" Event{'s' * bool(accept[1:])} {wording.listed(accept, 4)}.")
    remedy = "" if first.confirmed else _remedy(events)
    detail = say(f"{certainty}{ungated} · ", "same update" if same_update else when, ".", particulars)
    when = say(f"since {_dates(events)}, with the same update") if same_update else when
    in_full = say(title, _evidence(events), ", ", when, ".", particulars)
    return Statement(
        section="changes",
        title=title,
        detail=say(detail, remedy and f" {remedy.capitalize()}.", afterwards),
        in_full=say(in_full, remedy and f" Not confirmed: {remedy}.", afterwards),
        gated=bool(accept),
        kind="accepted" if is_accepted(first) else first.kind if first.confirmed else "suspected",
        tone="warning" if accept and first.tone == "good" else first.tone,
        suite=first.suite,
        events=tuple(events),
        accept=tuple(map(event_entry, accept)),
    )


def with_words(event: Event, scope: Scope) -> Event:
    """Returns the event with what is said of it alone."""
    unit = f" {event.figure.unit}" if event.figure else " requests failed" * (event.kind == "unanswered")
    amounts = _values(event) if event.values else f"{event.before} → {event.after}"
    amounts = measure_amounts(event) if event.measure else amounts + unit
    said = change_statement([event], scope, accept=None)
    return replace(
        event, sentence=said.sentence, title=said.title, detail=said.detail, amounts=amounts, charted=_charted(event)
    )


def _charted(event: Event) -> str:
    if event.measure:
        return measure_name(event)
    if event.figure:
        return "Share of requests that failed" if event.before else f"Median latency in {event.figure.unit}"
    if event.reshaped:
        return f"Share of these cases' answers that {NEW_SHAPES[event.reshaped[0], True].replace('now ', '')}"
    whose = "all" if event.gradual else "these cases'"
    return f"Share of {whose} {'requests that failed' if event.kind == 'unanswered' else 'attempts that passed'}"


def _title(events: Sequence[Event], related: list[list[Event]], scope: Scope) -> tuple[Sentence, list[list[Event]]]:
    """Also returns the related events that it has no room for."""
    first, whole = events[0], _whole_platforms(events, scope)
    # A count of cases holds for each place only if they all have the same ones.
    by_place = grouped(events, lambda event: (event.since.variant.id, event.since.run.environment.device)).values()
    differ = (
        not (first.figure or first.reshaped or first.gradual)
        and len({frozenset(c.page for c in _cases(same)) for same in by_place}) > 1
    )
    whole = {} if differ else whole
    places = _places(events, scope, whole)
    if not first.measure:
        return _what_happened(
            events, listed(places, 3, " or " if differ else " and "), len(places) == 1 and not whole
        ), related
    clause = capitalized(measure_clause(events))
    measures = (same for same in related if first.measure == "length" and same[0].measure)
    if layout := next(filter(layout_clause, measures), None):
        clause = say(clause, layout_clause(layout))
    return say(clause, " on ", listed(places, 3)), [same for same in related if same is not layout]


def _also(related: Sequence[Sequence[Event]], accept: Sequence[str]) -> Sentence:
    clauses: list[Part] = []
    for same in related:
        # Words vanish whenever answers get shorter or give way to others.
        if same[0].measure and same[0].confirmed and not (same[0].measure == "phrase" and has_fallen(same[0])):
            clauses.append(measure_clause(same))
        # The length has told of sentences already, but what fails the gate must be named.
        elif (shape := same[0].reshaped) and (shape[0] != "prose" or same[0].id in accept):
            clauses.append(f"the answers to {wording.count(len(_cases(same)), 'case')} {NEW_SHAPES[shape]}")
    return say(" Also, ", listed(clauses, 4, ", and "), ".") if clauses else say()


def _what_happened(events: Sequence[Event], where: Sentence, one: bool) -> Sentence:
    first = events[0]
    if first.kind == "unanswered" and not first.figure:
        number, is_lasting = len(_cases(events)), first.confirmed and not is_past(first)
        verb = f"{'is' if number == 1 else 'are'} no longer answered" if is_lasting else "went unanswered"
        return say(f"{wording.count(number, 'case')} {verb} on ", where)
    if first.gradual and not first.figure:
        levels = " to ".join(wording.percent(each.value) for each in summed(events))
        verb = "fell" if first.event_type.worse else "rose"
        return say("The share of passing attempts on ", where, f" {verb} gradually, from {levels}")
    if is_odd_night(events):
        return say(f"{wording.count(len(_cases(events)), 'case')} did worse on ", where, " for one odd night")
    if first.kind in ("broke", "fixed"):
        number = len(_cases(events))
        verb = "broke" if first.kind == "broke" else "was fixed" if number == 1 else "were fixed"
        doubtful = "may have broken" if first.kind == "broke" else "may have been fixed"
        return say(f"{wording.count(number, 'case')} {verb if first.confirmed else doubtful} on ", where)
    if first.reshaped:
        return say(_capitalized(where), " ", _new_format(events, _SHAPES[first.reshaped], one))
    factors = sorted(max(each.values) / min(each.values) for each in events if each.values)
    times = " to ".join(dict.fromkeys(f"{factor:.1f}" for factor in (*factors[:1], *factors[-1:])))
    became = "gradually became" if first.gradual else "became" if first.confirmed else "may be"
    words = first.event_type.title.format(where="{where}", times=times, became=became)
    opening, _, ending = words.partition("{where}")
    ending += ", gradually" if first.gradual and became not in words else ""
    return say(opening, where if opening else _capitalized(where), ending)


def is_odd_night(events: Sequence[Event]) -> bool:
    """Returns whether several cases did worse in the latest run alone, with nothing to explain it."""
    return all(
        each.kind == "broke" and not (each.confirmed or each.cause) and each.since is each.latest and each.cases[2:]
        for each in events
    )


def _new_format(events: Sequence[Event], template: str, singular: bool) -> str:
    cases = (case.now for event in events for case in event.cases)
    structured = all(any((form := answer_form(a)) and form.structured for a in case.attempts) for case in cases)
    wraps, replies, its = ("wraps", "replies", "its") if singular else ("wrap", "reply", "their")
    return template.format(wraps=wraps, replies=replies, its=its, answers="JSON" if structured else "answers")


def _capitalized(places: Sentence) -> Sentence:
    """Our own "all", and never a variant's name."""
    first, *rest = places.spans
    return say(replace(first, text=re.sub(r"\Aall ", "All ", first.text)), *rest)


def _remedy(events: Sequence[Event]) -> str:
    needed = max((each.attempts_needed or 0 for each in events), default=0)
    if events[0].figure or not events[0].cases:
        return "a few more runs will tell"
    if is_odd_night(events):
        return "the next run will tell whether it lasts"
    if not needed:
        return "it will take several more runs to tell"
    if is_fixed(events[0].latest.run.sampling):
        return f"{wording.count(needed, 'more run')} will tell"
    return f"run again with {wording.count(max(needed, 3), 'repeat')}"


def cause_in_brief(events: Sequence[Event]) -> str:
    """As in "after an OS update"."""
    changed = list(dict.fromkeys(each.what for event in events for each in event.cause))
    if not changed:
        return "with no update recorded"
    updates = {"OS": "an OS update", "model": "a model update"}
    return "after " + wording.listed([updates.get(what, f"a change of {what}") for what in changed], 2)


def _case_links(events: Sequence[Event]) -> list[Span]:
    uses = Counter(case.id for case in _cases(events))
    names = {c.page: f"{e.suite}/{c.id}" if uses[c.id] > 1 else c.id for e in events for c in e.cases}
    return [Span(wording.shortened(name, 80) or "(no id)", page, code=True) for page, name in names.items()]


def _cases(events: Sequence[Event]) -> list[EventCase]:
    return list({case.page: case for event in events for case in event.cases}.values())


def _places(events: Sequence[Event], scope: Scope, whole: Mapping[Event, str]) -> list[Part]:
    """Each variant or whole platform once, with its suites and its prompt only where the report has others."""
    places: list[Part] = []
    for label, same in grouped(events, lambda event: whole.get(event) or _variant_on_device(event.since)).items():
        suites = sorted({wording.shortened(each.suite, 40) for each in same})
        prompts = {wording.shortened(each.since.run.prompt_version, 40) for each in same}
        about = [wording.listed(suites, 3)] if len(scope) > 1 else []
        if len(prompts) == 1 and any(
            run.run.prompt_version != same[0].since.run.prompt_version
            for each in same
            for run in scope.get(each.suite, ())
        ):
            about.append(f"prompt {min(prompts)}")
        places.append(Span(f"{label} ({', '.join(about)})" if about else label, same[0].since.page))
    return places


def _whole_platforms(events: Sequence[Event], scope: Scope) -> dict[Event, str]:
    """The events that touch every variant of a platform in their suite, with its name."""
    names: dict[Event, str] = {}
    for (suite, platform), same in grouped(events, lambda e: (e.suite, e.since.variant.platform_name)).items():
        touched = {each.series for each in same}
        places = grouped(
            (r for r in scope.get(suite, ()) if r.variant.platform_name == platform),
            lambda r: (r.variant.id, r.run.environment.device),
        )
        if platform and len(places) > 1 and all(any(r.series_id in touched for r in runs) for runs in places.values()):
            names |= dict.fromkeys(same, f"all {platform}")
    return names


def _variant_on_device(run: RunReport) -> str:
    device = run.run.environment.device
    on_several = device and device in run.qualifier
    return f"{run.variant.label} on {wording.shortened(device, 60)}" if on_several else run.variant.label


def _evidence(events: Sequence[Event]) -> Sentence:
    first = events[0]
    if first.measure:
        return say(", most in ", listed(_case_links(events), 3)) if _cases(events) else say()
    if first.figure and first.values:
        return say(f" (median {wording.listed([*map(_values, events)], 3)} {first.figure.unit})")
    before, after = summed(events)
    if first.figure:
        return say(f" ({out_of(after)}, against {out_of(before)} before)")
    if first.reshaped:
        return say(f" in {wording.count(len(_cases(events)), 'case')} ({before} → {after} answers)")
    if first.gradual:
        clearest = say(", most clearly in ", listed(_case_links(events), 6)) if _cases(events) else ""
        return say(f" ({before} → {after})", clearest)
    counted = "requests failed" if first.kind == "unanswered" else "attempts passed"
    return say(": ", listed(_case_links(events), 6), f" ({before} → {after} {counted})")


def _values(event: Event) -> str:
    return " → ".join(map(wording.milliseconds, event.values or ()))


def _dates(events: Sequence[Event]) -> str:
    """Phones take one update on different days."""
    return wording.listed(sorted({wording.day(each.since.run.started_at) for each in events}), 3)


def _when(events: Sequence[Event]) -> Sentence:
    first = events[0]
    if first.gradual:
        return say(f"over the runs since about {min(wording.day(each.since.run.started_at) for each in events)}")
    since = f"since {_dates(events)}" if first.since.run.started_at else "in an undated run"
    shared = [each for each in first.cause if all(each in event.cause for event in events)]
    others = wording.listed(list(dict.fromkeys(d.what for event in events for d in event.cause if d not in shared)))
    causes = [describe_update(shared), others and f"the {others} changed"]
    return say(since, f", when {' and '.join(filter(None, causes))}" if first.cause else ", with no update recorded")
