"""A suite's cases, checked the same way wherever they were written."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, time

from msgspec import Struct

from proctor_site.errors import InvalidFile
from proctor_site.text.characters import whole_characters


class SuiteCase(Struct, frozen=True):
    id: str
    input: str
    expected: str | None


def checked_cases(rows: Iterable[tuple[str, Mapping[str, object]]]) -> tuple[SuiteCase, ...]:
    """Cases from their values, each with its place for error messages. Raises `InvalidFile`."""
    cases: list[SuiteCase] = []
    places: dict[str, str] = {}
    for number, (place, values) in enumerate(rows, 1):
        # Positional, as in Proctor, so that the report pairs such cases by their input.
        case_id = (_as_text(values.get("id"), place) or "").strip() or f"case-{number}"
        text = _as_text(values.get("input"), place)
        if text is None:
            raise InvalidFile(f"{place} has no `input`. Give it one, or remove it.")
        if case_id in places:
            raise InvalidFile(f"{place} repeats the id '{case_id}' of {places[case_id]}. Give each case its own id.")
        places[case_id] = place
        cases.append(SuiteCase(case_id, text, _as_text(values.get("expected"), place)))
    if not cases:
        raise InvalidFile("there are no cases. Add some, each with an `input`, or name a file of them with --cases.")
    return tuple(cases)


def _as_text(value: object, place: str) -> str | None:
    """A run file holds text, so a table, a list or a number becomes its JSON."""
    if value is None:
        return None
    if isinstance(value, str | date | time):
        return whole_characters(str(value))
    try:
        return whole_characters(json.dumps(value, ensure_ascii=False, allow_nan=False, default=_date_as_text))
    except (TypeError, ValueError) as error:
        raise InvalidFile(f"{place} has a value that JSON cannot hold ({error}). Write it as text.") from error


def _date_as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    raise TypeError(f"a {type(value).__name__}")
