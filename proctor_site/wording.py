"""How numbers, times and lists are written, wherever they are shown."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

from proctor_site.model.figures import Figures, Interval, Latency, Mean
from proctor_site.text.characters import shortened

UNDEFINED = "–"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float | None) -> str:
    """Whole percents, except that only all is 100% and only none is 0%."""
    if share is None:
        return UNDEFINED
    if 0.995 <= share < 1:
        return ">99%"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def span(interval: Interval) -> str:
    """The bounds of a rate, as in `65–99%`."""
    return f"{percent(interval.low).rstrip('%')}–{percent(interval.high)}"


def score(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    return ">0.99" if 0.995 <= value < 1 - 1e-9 else f"{value:.2f}"


def points(delta: float | None) -> str:
    """A change of a share, in signed percentage points."""
    if delta is None:
        return UNDEFINED
    size = abs(delta) * 100
    if size < 1e-7:
        return "±0 points"
    number = "<0.1" if size < 0.05 else f"{size:.1f}" if size < 0.95 else f"{size:.0f}"
    return f"{'+' if delta > 0 else '−'}{number} {'point' if number == '1' else 'points'}"


def milliseconds(value: float | None) -> str:
    """The number alone; the unit belongs to the column or the sentence."""
    return UNDEFINED if value is None else f"{value:,.0f}"


def measure(value: float) -> str:
    """A number on any scale, to three significant digits or more."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def mean(figure: Mean | None) -> str:
    """A measure of a run: a count of answers where it is a yes or no, and otherwise its mean."""
    return UNDEFINED if figure is None else str(figure.share or measure(figure.value))


def measured(figures: Figures) -> list[str]:
    """A run's answers in brief: their length, and what else is true of some."""
    length = [f"{figures.measured['length'].value:,.0f} characters"] if "length" in figures.measured else []
    rest = ((name, each) for name, each in figures.measured.items() if name != "length" and each.value)
    return [
        *length,
        *(f"{shortened(name, 40)} {percent(each.value) if name == 'kept' else mean(each)}" for name, each in rest),
    ]


def latencies(latency: Latency | None) -> str:
    """p50, p95 and max, in milliseconds."""
    return " / ".join(map(milliseconds, (latency.p50, latency.p95, latency.max))) if latency else UNDEFINED


def moment(when: datetime | None) -> str:
    """Midnight sharp is a date with no time, as in a review sheet."""
    return "undated" if when is None else _moment(when)


@lru_cache(maxsize=1 << 14)
def _moment(when: datetime) -> str:
    written = when.astimezone(UTC).isoformat(sep=" ", timespec="microseconds")
    return written[:10] if written[11:26] == "00:00:00.000000" else f"{written[:16]} UTC"


def day(when: datetime | None) -> str:
    """The date alone, in UTC."""
    return moment(when).partition(" ")[0]


def listed(items: Sequence[str], most: int = 6) -> str:
    """As in `a, b and c`, or `a, b and 7 more`."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def natural_order(text: str) -> tuple[list[str], str]:
    """A sort key that puts v2 before v10."""
    return [part.rjust(20, "0") if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())], text


__all__ = [
    "count",
    "day",
    "latencies",
    "listed",
    "mean",
    "measure",
    "measured",
    "milliseconds",
    "moment",
    "percent",
    "points",
    "score",
    "shortened",
    "span",
]
