"""Dates as spreadsheets write them. A spelling with two readings is refused."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

from proctor_site_sheets.options import DateOrder

# Not from `calendar`, whose names follow the locale of whoever builds.
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in range(3, len(name) + 1)
}
_WEEKDAY = re.compile(r"\A(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?)"
    r"(?: ?(?P<half>[ap])\.?m\.?)? ?(?:z|utc|gmt)?(?P<offset>[-+]\d\d(?::?\d\d)?)?\Z"
)
_YEARS = range(1970, 2200)
_NO_DATE = "is not a date. Write it as in 2026-10-29"


@lru_cache(maxsize=1024)
def parse_date(text: str, order: DateOrder | None, reader: str = "sheet") -> datetime:
    """In UTC, unless it names an offset. Raises `ValueError` with the rest of a sentence that begins with the text."""
    written = _WEEKDAY.sub("", " ".join(text.lower().split()))
    clock = _CLOCK.search(written)
    days = _days(written[: clock.start()] if clock else written, order)
    if re.fullmatch(r"\d{5}([.,]\d+)?", written):
        raise ValueError("is a day number, which spreadsheets count from different days. Format the column as dates")
    if not days:
        raise ValueError(_NO_DATE)
    if len(days) > 1:
        raise ValueError(
            f"could be {' or '.join(map(str, sorted(days)))}. Write it in that form, "
            f'or set date_order = "day-first" or "month-first" under [readers.{reader}]'
        )
    return datetime.combine(days.pop(), _time(clock) if clock else time(tzinfo=UTC)).astimezone(UTC)


def _days(written: str, order: DateOrder | None) -> set[date]:
    written = re.sub(r"\A(\d{4})(\d\d)(\d\d)\Z", r"\1-\2-\3", written)
    parts = re.findall(r"[^\s,./年月日-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", written))
    if len(parts) != 3:
        return set()
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        readings = [(first, second, third)]
    elif first.isalpha() or second.isalpha() or order is None:
        readings = [(third, second, first), (third, first, second)]
        if re.fullmatch(r"\d\d[-/]\d\d[-/]\d\d", written):
            readings.append((first, second, third))
    else:
        readings = [(third, second, first) if order == "day-first" else (third, first, second)]
    return {day for reading in readings if (day := _day(*reading))}


def _day(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError, OverflowError):
        found = date(int(year) + (2000 if len(year) == 2 else 0), _MONTH_NUMBERS.get(month) or int(month), int(day))
        return found if found.year in _YEARS else None
    return None


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    try:
        return time.fromisoformat(f"{hour:02}{clock['rest']}{clock['offset'] or 'Z'}")
    except ValueError as error:
        raise ValueError(_NO_DATE) from error
