"""What changed: each current run against the one before it, or against the baseline."""

from collections.abc import Iterator, Mapping, Sequence

from proctor_site import wording
from proctor_site.analyse.compare.regressions import Regression, acceptance_of
from proctor_site.analyse.explain.comparisons import summarize
from proctor_site.analyse.explain.phrases import Part, case_link, case_links, describe_update, listed, run_link, say
from proctor_site.config.schema import Acceptance
from proctor_site.model.comparisons import CaseChange, Change, Comparison
from proctor_site.model.groups import grouped
from proctor_site.model.sentences import Finding, Sentence, Span

_LEAST_SCORE_CHANGE = 0.02
# In order of importance.
_VERBS: dict[Change, tuple[str, str]] = {
    "regressed": ("regressed", "regressed"),
    "drifted": ("drifted", "drifted"),
    "improved": ("improved", "improved"),
    "removed": ("was removed", "were removed"),
    "not-comparable": ("lacks a grade to compare", "lack a grade to compare"),
    "edited": ("was edited", "were edited"),
    "shifted": ("passed another share of its attempts", "passed another share of their attempts"),
    "added": ("was added", "were added"),
}
_TONES = {
    "regressed": "bad",
    "still failing": "bad",
    "drifted": "warning",
    "changed": "neutral",
    "improved": "good",
    "accepted": "neutral",
    "unchanged": "neutral",
}


def news(
    leading: Mapping[str, Comparison], regressions: Sequence[Regression], accept: Sequence[Acceptance]
) -> tuple[Finding, ...]:
    current = [each for each in leading.values() if each.other.current]
    eventful = [each for each in current if each.changes or each.differences or _beyond_cases(each)]
    found = [
        *map(_moved, sorted(eventful, key=_urgency)),
        *_still_open(regressions, accept, current),
        *_unchanged([each for each in current if each not in eventful]),
    ]
    return tuple(sorted(found, key=lambda finding: list(_TONES).index(finding.kind)))


def _finding(kind: str, suite: str, *parts: Part) -> Finding:
    return Finding(kind, _TONES[kind], suite, say(*parts))


def _beyond_cases(comparison: Comparison) -> list[str]:
    """Sentences on what moved that a list of cases does not tell."""
    flips = any(each.change in ("regressed", "improved") for each in comparison.changes)
    sentences = [
        comparison.flattery,
        comparison.movement,
        None if flips and not comparison.ratios else comparison.trade_off,
    ]
    if not flips and abs(comparison.score_delta or 0) >= _LEAST_SCORE_CHANGE:
        sentences.append(f"The mean score moved by {wording.points(comparison.score_delta)}.")
    if not comparison.trade_off:
        sentences += [
            f"Its {name} went from {a} to {b}." for name, (a, b) in comparison.ratios.items() if a.value != b.value
        ]
    return [sentence for sentence in sentences if sentence]


def _urgency(comparison: Comparison) -> tuple[int, bool]:
    return -sum(each.firm for each in comparison.changes), not comparison.differences


def _moved(comparison: Comparison) -> Finding:
    """Names the cases of the most important kind of change, and counts the rest."""
    run, groups = comparison.other, grouped(comparison.changes, lambda each: each.change)
    if comparison.kind == "baseline":
        opening = say("Against the baseline (", run_link(comparison.base), "), ")
    elif comparison.differences:
        opening = say(f"After {describe_update(comparison.differences)}, ")
    else:
        opening = say("On an unchanged setup, ")
    foremost = next((groups[change] for change in _VERBS if change in groups), [])
    rest = [each for each in comparison.changes if each.change != foremost[0].change]
    caveats = _beyond_cases(comparison)
    kind = foremost[0].change if foremost else "changed" if caveats else "unchanged"
    return _finding(
        kind if kind in _TONES else "changed",
        run.run.suite,
        opening,
        _foremost(comparison, foremost) if foremost else say("no case changed on ", run_link(run)),
        f". Also {summarize(rest)}. " if rest else ". ",
        *(f"{caveat} " for caveat in caveats),
        Span("See the comparison", comparison.page),
        ".",
    )


def _foremost(comparison: Comparison, changes: list[CaseChange]) -> Sentence:
    change = changes[0].change
    what = f"{wording.count(len(changes), 'case')} {_VERBS[change][len(changes) > 1]}"
    names = case_links(comparison.base if change == "removed" else comparison.other, [c.key for c in changes], 4)
    notes = {
        "firm": sum(each.firm for each in changes),
        "on and off before": sum(each.on_and_off for each in changes if change == "regressed"),
        "in format only": sum(each.drift == "format" for each in changes),
    }
    noted = ", ".join(f"{number} {note}" for note, number in notes.items() if number)
    return say(f"{what} on ", run_link(comparison.other), ": ", names, f" ({noted})" if noted else "")


def _still_open(
    regressions: Sequence[Regression], accept: Sequence[Acceptance], comparisons: Sequence[Comparison]
) -> Iterator[Finding]:
    told = {(each.other, change.key) for each in comparisons for change in each.changes if change.change == "regressed"}
    for found in grouped(regressions, lambda regression: regression.run.id).values():
        run = found[0].run
        by_acceptance = grouped(found, lambda each: acceptance_of(accept, each.run, each.run, each.key))
        for acceptance, same in by_acceptance.items():
            if acceptance:
                why = f": {wording.shortened(acceptance.why, 200).rstrip('.')}" if acceptance.why else ""
                names = case_links(run, [each.key for each in same], 4)
                yield _finding("accepted", run.run.suite, names, " regressed on ", run_link(run), f", accepted{why}.")
            elif older := [each for each in same if (run, each.key) not in told]:
                parts = [
                    say(case_link(run, each.key), f" (failing since {wording.moment(each.since.run.started_at)[:10]})")
                    for each in older
                ]
                still = f"{wording.count(len(older), 'regression is', 'regressions are')} open on "
                kind = "regressed" if any(each.since is run for each in older) else "still failing"
                yield _finding(kind, run.run.suite, still, run_link(run), ": ", listed(parts, 3), ".")


def _unchanged(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    for suite, quiet in grouped(comparisons, lambda each: each.other.run.suite).items():
        since = "against the baseline" if quiet[0].kind == "baseline" else "since the run before"
        links = listed([Span(run_link(each.other).text, each.page) for each in quiet], 3)
        yield _finding("unchanged", suite, f"No case changed {since} on ", links, ".")
