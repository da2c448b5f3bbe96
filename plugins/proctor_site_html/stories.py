"""What a story's card draws: its cases, and the runs around the moment of change."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from proctor_site import Event, RunReport, wording
from proctor_site_html.attempts import STYLES, state

_BEFORE, _JUST_AFTER, _LATEST = 18, 4, 8


class StoryCase(NamedTuple):
    """A case in the first `event` that has it. `shown_for` tells that event from the others of its story."""

    event: Event
    case: Any
    shown_for: str


class Spark(NamedTuple):
    """Percentages across and down. `change` is where the event begins."""

    points: Sequence[tuple[float, float]]
    change: float


def story_cases(events: Sequence[Event]) -> list[StoryCase]:
    found = defaultdict(list)
    for event in events:
        for case in event.cases:
            found[case.page].append((event, case))
    return [StoryCase(*same[0], _apart([event for event, _ in same], events)) for same in found.values()]


def _apart(with_case: Sequence[Event], story: Sequence[Event]) -> str:
    """A story's title names its variants, but a prompt only if it has just one."""
    run = with_case[0].since
    names = [run.label] if any(each.since.label != run.label for each in with_case) else []
    if any(each.suite == run.run.suite and each.since.run.prompt_version != run.run.prompt_version for each in story):
        names.append(f"prompt {run.run.prompt_version}")
    return ", ".join(names)


def event_name(event: Event, story: Sequence[Event]) -> str:
    """Returns what tells an event from the others of its story."""
    names = [(each.suite, each.since.label, f"prompt {each.since.run.prompt_version}") for each in (event, *story)]
    own = [own for own, *all_of_them in zip(*names, strict=True) if len(set(all_of_them)) > 1]
    return wording.shortened(", ".join(own) or event.id, 80)


def both_ends(text: str) -> str:
    """Returns a long answer less its middle, since one that is cut off or loops shows that at its end."""
    line = " ".join(text.split())
    if len(line) > 170:
        # At a space, in a script that has them.
        line = f"{line[:125].rsplit(' ', 1)[0]} … {line[-40:].split(' ', 1)[-1]}"
    return wording.shortened(line, 170)


def bars(event: Event, key: str) -> list[str]:
    """A class for each run's bar, with "change" where the event begins and "gap" where runs are left out."""
    before, after = _around(event)

    def styles(runs: Sequence[RunReport]) -> list[str]:
        return [STYLES[state(run.cases[key])] for run in runs if key in run.cases]

    if len(after) > _JUST_AFTER + _LATEST:
        return [*styles(before), "change", *styles(after[:_JUST_AFTER]), "gap", *styles(after[-_LATEST:])]
    return [*styles(before), "change", *styles(after)]


def spark(event: Event) -> Spark | None:
    """From zero, so that the height of the step is its size."""
    before, after = ([v for run in runs if (v := event.value_in(run)) is not None] for runs in _around(event))
    values = [*before, *after]
    if not (before and after):
        return None
    step, bottom = 100 / (len(values) - 1), min(0, *values)
    height = max(values) - bottom or 1
    points = [(round(at * step, 1), round(100 - 100 * (value - bottom) / height, 1)) for at, value in enumerate(values)]
    return Spark(points, round((len(before) - 0.5) * step, 1))


def _around(event: Event) -> tuple[Sequence[RunReport], Sequence[RunReport]]:
    start = event.timeline.index(event.since)
    return event.timeline[max(0, start - _BEFORE) : start], event.timeline[start:]
