"""From the cells under the header to checked values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from proctor_site import InvalidFile
from proctor_site_sheets.cells import TOTALS, Cells, filled_rows, read_each
from proctor_site_sheets.columns import COUNTS, LABELS, REASON, Header, bare
from proctor_site_sheets.dates import parse_date
from proctor_site_sheets.labels import Labels
from proctor_site_sheets.numerals import parse_number
from proctor_site_sheets.options import Options, Outcome
from proctor_site_sheets.review import Tally, reasons_in

_OUTCOMES: dict[str, Outcome] = {
    "manual-review-complete": "reviewed",
    "pending": "pending",
    "timeout": "failed",
    "error": "failed",
}
_NEEDED: dict[Outcome, Sequence[str]] = {"reviewed": COUNTS, "failed": COUNTS[:1], "pending": ()}


@dataclass(frozen=True)
class Row:
    """A row with `only_id` may be a remark under the table rather than a case.

    `extras` are the details under names that no spelling of a header changes.
    """

    number: int
    only_id: bool
    labels: Labels
    tally: Tally
    extras: tuple[tuple[str, str], ...]


def read_rows(
    table: Sequence[Sequence[str]], header: Header, beside: Labels, options: Options
) -> tuple[list[Row], list[int]]:
    """The rows, and the numbers of those that were left out as totals although they add nothing up."""
    filled = dict(filled_rows(table, header))
    body = {number: cells for number, cells in filled.items() if not _is_total(cells, header)}
    if not body:
        raise InvalidFile(f"there is nothing under the header in row {header.row}. Add a row for each request.")
    reader = _RowReader(header, body, beside, options)
    rows = read_each(body, reader.row)
    counts = [(row.tally.facts, row.tally.generated, row.tally.supported, row.tally.covered) for row in rows]
    sums = dict(zip(COUNTS, map(sum, zip(*counts, strict=True)), strict=True))
    return rows, [number for number, cells in filled.items() if number not in body and not reader.adds_up(cells, sums)]


def _is_total(cells: Sequence[str], header: Header) -> bool:
    return bare(cells[header.known["case_id"]]) in TOTALS and not cells[header.known["outcome"]]


class _RowReader(Cells):
    def __init__(self, header: Header, body: dict[int, list[str]], beside: Labels, options: Options) -> None:
        super().__init__(header, body, options)
        self._beside = beside
        self._order = options.date_order
        self._outcomes = _OUTCOMES | (options.outcomes or {})
        self._outcome_names = {bare(name): name for name in self._outcomes}
        self._filled = {name: self._filled_cells(name) for name in LABELS}

    def row(self, number: int) -> Row:
        self.check_width(number)
        cells = self._body[number]
        if not (case_id := self.text(number, "case_id")):
            raise self.problem(number, "case_id", "it is blank. Every row needs one")
        name = self.parsed(number, "outcome", self._outcome_name) or "pending"
        outcome = self._outcomes[name]
        remedy = "or mark the row pending" if outcome == "reviewed" else "as a failed request's facts still count"
        facts, generated, supported, covered = self.counts(number, _NEEDED[outcome], remedy)
        others = {column: index for column, index in self._header.others.items() if cells[index]}
        tally = Tally(
            case_id=case_id,
            outcome=outcome,
            outcome_name=name,
            facts=facts,
            generated=generated,
            supported=supported,
            covered=covered,
            latency_ms=self.parsed(number, "latency_ms", self._milliseconds),
            reasons=reasons_in(self.text(number, REASON)),
            details=tuple((self._header.titles[index], cells[index]) for index in others.values()),
        )
        labels = {name: value for name in LABELS if (value := self._label(number, name))}
        extras = tuple((column, cells[index]) for column, index in others.items())
        return Row(number, sum(map(bool, cells)) == 1, replace(self._beside, **labels), tally, extras)

    def adds_up(self, cells: Sequence[str], sums: dict[str, int]) -> bool:
        """One count proves nothing: a pending case has one, and it may equal the sum by chance."""
        filled = {name: text for name in COUNTS if (text := cells[self._header.known[name]])}
        try:
            return len(filled) > 1 and all(
                parse_number(text, self._mark, whole=True) == sums[name] for name, text in filled.items()
            )
        except ValueError:
            return False

    def _milliseconds(self, text: str) -> float:
        return parse_number(text.lower().removesuffix("ms") or text, self._mark)

    def _outcome_name(self, text: str) -> str:
        if name := self._outcome_names.get(bare(text)):
            return name
        raise ValueError(
            f"is no known outcome. Use {', '.join(self._outcomes)} or a blank, "
            "or add it to `outcomes` under [readers.sheet]"
        )

    def _label(self, number: int, name: str) -> Any:
        if not self.text(number, name):
            filled = self._filled[name]
            if getattr(self._beside, name) or not filled:
                return None
            if len(filled) > 1:
                raise self.problem(number, name, "it is blank, and the other rows differ. Fill it in")
            # A merged cell, or a value written once for the whole sheet.
            (number,) = filled.values()
        if name == "date":
            return self.parsed(number, name, partial(parse_date, order=self._order))
        return " ".join(self.text(number, name).split())

    def _filled_cells(self, name: str) -> dict[str, int]:
        """Each distinct text of a column, with the first row that has it."""
        return {text: number for number in reversed(self._body) if (text := self.text(number, name))}
