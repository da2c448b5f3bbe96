"""Telling several rounds of a review from one round that took several days."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, time
from itertools import groupby, pairwise
from typing import TypeVar

from proctor_site import wording
from proctor_site_sheets.rows import Row

Item = TypeVar("Item")


def split_by_date(rows: list[Row]) -> Iterator[tuple[list[Row], list[str]]]:
    """The rows of each run, with its warnings. Only the last run is current, so a rash split would hide failures."""
    rows = sorted(rows, key=_moment)
    # A day with no time is in no order with the times of that day.
    untimed = {_moment(row) for row in rows if _moment(row) == _day(row)}
    by_time = rounds_of(rows, lambda row: _day(row) if _day(row) in untimed else _moment(row), _ids)
    rounds = by_time or rounds_of(rows, _day, _ids) or [rows]
    for earlier, later in pairwise([[], *rounds]):
        yield later, list(_doubts(earlier, later))


def rounds_of(
    rows: list[Item], key: Callable[[Item], object], cases: Callable[[list[Item]], set[str]]
) -> list[list[Item]]:
    """Empty unless each date repeats most of the cases before it."""
    rounds = [list(dated) for _, dated in groupby(rows, key)]
    seen: set[str] = set()
    for ids in map(cases, rounds):
        if seen and len(ids & seen) * 2 <= len(seen):
            return []
        seen |= ids
    return rounds


def _doubts(earlier: list[Row], rows: list[Row]) -> Iterator[str]:
    first, last = rows[0].labels.date, rows[-1].labels.date
    if first != last:
        yield (
            f"Rows dated {wording.moment(first)} to {wording.moment(last)} are one run, under the first date, "
            "and a repeated case is another attempt. To review the cases anew, use another sheet."
        )
    ids = _ids(rows)
    if dropped := [str(row.number) for row in earlier if row.tally.case_id not in ids]:
        yield f"The run of {wording.moment(first)} lacks cases of the one before: see row {wording.listed(dropped)}."


def _ids(rows: list[Row]) -> set[str]:
    return {row.tally.case_id for row in rows}


def _moment(row: Row) -> datetime:
    return row.labels.date or datetime.min.replace(tzinfo=UTC)


def _day(row: Row) -> datetime:
    return datetime.combine(_moment(row), time(tzinfo=UTC))
