"""Numbers as spreadsheets write them in any locale. A spelling with two readings is refused."""

import re
from collections.abc import Iterable
from functools import lru_cache

from proctor_site_sheets.options import DecimalMark

_LARGEST = 10**9
_MARKS: tuple[DecimalMark, ...] = (".", ",")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，", "0123456789.,")
_SPELLINGS = {
    mark: re.compile(
        rf"\+?(?P<whole>[1-9]\d{{0,2}}(?P<group>[{group} '’])\d{{3}}(?:(?P=group)\d{{3}})*|\d+)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for mark, group in zip(_MARKS, reversed(_MARKS), strict=True)
}


def decimal_mark_in(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that a sheet's other numbers prove, as `4,0` does for `1.250`."""
    proven = {mark for cell in set(cells) if len(found := _readings(cell)) == 1 for mark in found}
    return proven.pop() if len(proven) == 1 else None


@lru_cache(maxsize=1024)
def parse_number(text: str, mark: DecimalMark | None, *, whole: bool = False, reader: str = "sheet") -> float:
    """Raises `ValueError` with the rest of a sentence that begins with the text."""
    readings = _readings(text)
    if not readings:
        raise ValueError("is below zero" if text[:1] in "-−" and _readings(text[1:]) else "is not a number")
    values = {readings[mark]} if mark in readings else set(readings.values())
    if whole and not (values := {value for value in values if value.is_integer()}):
        raise ValueError("is not a whole number")
    if len(values) > 1:
        raise ValueError(
            f"could be {min(values):g} or {max(values):.0f}. Write it with no thousands separator, "
            f'or set decimal_mark = "." or "," under [readers.{reader}]'
        )
    if max(values) > _LARGEST:
        raise ValueError(f"is above the limit of {_LARGEST:,}")
    return values.pop()


def _readings(text: str) -> dict[DecimalMark, float]:
    readings = {}
    for mark, spelling in _SPELLINGS.items():
        if found := spelling.fullmatch(" ".join(text.translate(_FULL_WIDTH).split())):
            digits = re.sub(r"\D", "", found["whole"])
            readings[mark] = float(f"{digits}.{found['fraction'] or 0}{found['exponent'] or ''}")
    return readings
