"""The events that belong on the overview, gathered by the update that they came with."""

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec.structs import replace

from proctor_site.model.events import Event, EventCase, EventKind
from proctor_site.model.grades import Ratio
from proctor_site.model.groups import grouped

_KINDS: tuple[EventKind, ...] = get_args(EventKind)
# The events that came with one update, in groups that say the same.
Update = list[list[Event]]


def importance(event: Event) -> tuple[bool, bool, int, float]:
    start = event.since.when.timestamp() if event.since.when else 0
    return not event.open, not event.confirmed, _KINDS.index(event.kind), -start


def by_update(events: Sequence[Event]) -> list[Update]:
    """The most important first."""
    updates: list[list[Event]] = []
    for event in sorted((part for each in events for part in _worth_telling(each)), key=importance):
        if same := next((each for each in updates if _one_update(each[0], event)), None):
            same.append(event)
        else:
            updates.append([event])
    alike = (grouped(update, lambda e: (e.kind, e.certainty, e.reshaped, e.open, is_accepted(e))) for update in updates)
    return [list(groups.values()) for groups in alike]


def _worth_telling(event: Event) -> Iterator[Event]:
    if event.kind != "broke":
        yield from [event] if event.recent else []
        return
    still_broken = [case for case in event.cases if case.open]
    accepted = [case for case in event.cases if case.accepted is not None]
    yield from (_about(event, cases) for cases in (still_broken, accepted) if cases)
    if event.recent and not (still_broken or accepted):
        yield event


def _about(event: Event, cases: Sequence[EventCase]) -> Event:
    before, after = (sum(side, Ratio(0, 0)) for side in zip(*((c.before, c.after) for c in cases), strict=True))
    return replace(event, cases=tuple(cases), before=before, after=after, open=cases[0].open)


def is_accepted(event: Event) -> bool:
    return event.accepted is not None or any(case.accepted is not None for case in event.cases)


def _one_update(one: Event, other: Event) -> bool:
    def night(event: Event) -> tuple[object, ...]:
        return event.since.when and event.since.when.date(), event.since.run.environment.device, bool(event.cause)

    return bool(set(one.cause) & set(other.cause)) or night(one) == night(other)
