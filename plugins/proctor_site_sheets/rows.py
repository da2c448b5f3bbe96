"""From the cells under the header to checked values."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from proctor_site import InvalidFile, wording
from proctor_site_sheets.columns import COUNTS, LABELS, REASON, Header, bare, column_letter
from proctor_site_sheets.dates import parse_date
from proctor_site_sheets.labels import Labels
from proctor_site_sheets.numerals import decimal_mark_in, parse_number
from proctor_site_sheets.options import Options, Outcome
from proctor_site_sheets.quotations import quoted
from proctor_site_sheets.review import Review, reasons_in

Value = TypeVar("Value")

_OUTCOMES: dict[str, Outcome] = {
    "manual-review-complete": "reviewed",
    "pending": "pending",
    "timeout": "failed",
    "error": "failed",
}
_NEEDED: dict[Outcome, Sequence[str]] = {"reviewed": COUNTS, "failed": COUNTS[:1], "pending": ()}
_TOTALS = ("total", "totals", "grandtotal", "sum")
_MOST_PROBLEMS = 5


@dataclass(frozen=True)
class Row:
    """A row with `only_id` may be a remark under the table rather than a case.

    `extras` are the details under names that no spelling of a header changes.
    """

    number: int
    only_id: bool
    labels: Labels
    review: Review
    extras: tuple[tuple[str, str], ...]


def read_rows(
    table: Sequence[Sequence[str]], header: Header, beside: Labels, options: Options
) -> tuple[list[Row], list[int]]:
    """The rows, and the numbers of those that were left out as totals although they add nothing up.

    Raises one `InvalidFile` for all the bad rows, so that they can be mended in one go.
    """
    filled = dict(_body(table, header))
    body = {number: cells for number, cells in filled.items() if not _is_total(cells, header)}
    if not body:
        raise InvalidFile(f"there is nothing under the header in row {header.row}. Add a row for each request.")
    reader = _RowReader(header, body, beside, options)
    rows, problems = [], []
    for number in body:
        try:
            rows.append(reader.row(number))
        except InvalidFile as error:
            problems.append(str(error))
    problems = list(dict.fromkeys(problems))
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"and {wording.count(len(problems) - _MOST_PROBLEMS, 'more row')}."]
    if problems:
        raise InvalidFile("\n  ".join(problems))
    counts = [(row.review.facts, row.review.generated, row.review.supported, row.review.covered) for row in rows]
    sums = dict(zip(COUNTS, map(sum, zip(*counts, strict=True)), strict=True))
    return rows, [number for number, cells in filled.items() if number not in body and not reader.adds_up(cells, sums)]


def _is_total(cells: Sequence[str], header: Header) -> bool:
    return bare(cells[header.known["case_id"]]) in _TOTALS and not cells[header.known["outcome"]]


def _body(table: Sequence[Sequence[str]], header: Header) -> Iterator[tuple[int, list[str]]]:
    for number, written in enumerate(table[header.row :], header.row + 1):
        cells = [*map(_tidy, written), *[""] * (header.width - len(written))]
        if any(map(bare, cells)) and not header.is_repeated_in(cells):
            yield number, cells


def _tidy(cell: str) -> str:
    visible = re.sub("[\u200b\ufeff]", "", cell).replace("\xa0", " ")
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", visible)).strip()


class _RowReader:
    def __init__(self, header: Header, body: dict[int, list[str]], beside: Labels, options: Options) -> None:
        self._header = header
        self._body = body
        self._beside = beside
        self._order = options.date_order
        self._outcomes = _OUTCOMES | (options.outcomes or {})
        self._outcome_names = {bare(name): name for name in self._outcomes}
        numbers = (self._text(number, name) for number in body for name in (*COUNTS, "latency_ms"))
        self._mark = options.decimal_mark or decimal_mark_in(numbers)
        self._filled = {name: self._filled_cells(name) for name in LABELS}

    def row(self, number: int) -> Row:
        cells, width = self._body[number], self._header.width
        if any(cells[width:]):
            beyond = column_letter(next(index for index in range(width, len(cells)) if cells[index]))
            raise InvalidFile(
                f"row {number}, column {beyond} is beyond the header. "
                "Name the column, or put quotation marks around a value that holds the separator."
            )
        if not (case_id := self._text(number, "case_id")):
            raise self._problem(number, "case_id", "it is blank. Every row needs one")
        name = self._parsed(number, "outcome", self._outcome_name) or "pending"
        outcome = self._outcomes[name]
        facts, generated, supported, covered = self._counts(number, outcome)
        others = {column: index for column, index in self._header.others.items() if cells[index]}
        review = Review(
            case_id=case_id,
            outcome=outcome,
            outcome_name=name,
            facts=facts,
            generated=generated,
            supported=supported,
            covered=covered,
            latency_ms=self._parsed(number, "latency_ms", self._milliseconds),
            reasons=reasons_in(self._text(number, REASON)),
            details=tuple((self._header.titles[index], cells[index]) for index in others.values()),
        )
        labels = {name: value for name in LABELS if (value := self._label(number, name))}
        extras = tuple((column, cells[index]) for column, index in others.items())
        return Row(number, sum(map(bool, cells)) == 1, replace(self._beside, **labels), review, extras)

    def adds_up(self, cells: Sequence[str], sums: dict[str, int]) -> bool:
        """One count proves nothing: a pending case has one, and it may equal the sum by chance."""
        filled = {name: text for name in COUNTS if (text := cells[self._header.known[name]])}
        try:
            return len(filled) > 1 and all(
                parse_number(text, self._mark, whole=True) == sums[name] for name, text in filled.items()
            )
        except ValueError:
            return False

    def _counts(self, number: int, outcome: Outcome) -> list[int]:
        read = partial(parse_number, mark=self._mark, whole=True)
        counts = {name: int(value) for name in COUNTS if (value := self._parsed(number, name, read)) is not None}
        for name in _NEEDED[outcome]:
            if name not in counts:
                remedy = (
                    "or mark the row pending" if outcome == "reviewed" else "as a failed request's facts still count"
                )
                raise self._problem(number, name, f"it is blank. Fill it in, {remedy}")
        for part, whole in (("supported_answers", "generated_cards"), ("covered_facts", "source_fact_count")):
            if whole in counts and counts.get(part, 0) > counts[whole]:
                raise self._problem(number, part, f"{counts[part]} is more than {whole}, {counts[whole]}. Correct one")
        if counts.get("covered_facts") and counts.get("generated_cards") == 0:
            raise self._problem(
                number, "covered_facts", "no fact can be covered when generated_cards is 0. Correct one"
            )
        return [counts.get(name, 0) for name in COUNTS]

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
        if not self._text(number, name):
            filled = self._filled[name]
            if getattr(self._beside, name) or not filled:
                return None
            if len(filled) > 1:
                raise self._problem(number, name, "it is blank, and the other rows differ. Fill it in")
            # A merged cell, or a value written once for the whole sheet.
            (number,) = filled.values()
        if name == "date":
            return self._parsed(number, name, partial(parse_date, order=self._order))
        return " ".join(self._text(number, name).split())

    def _filled_cells(self, name: str) -> dict[str, int]:
        """Each distinct text of a column, with the first row that has it."""
        return {text: number for number in reversed(self._body) if (text := self._text(number, name))}

    def _text(self, number: int, name: str) -> str:
        return self._body[number][self._header.known[name]] if name in self._header.known else ""

    def _parsed(self, number: int, name: str, parse: Callable[[str], Value]) -> Value | None:
        text = self._text(number, name)
        try:
            return parse(text) if text else None
        except ValueError as error:
            raise self._problem(number, name, f"{quoted(text)} {error}") from error

    def _problem(self, number: int, name: str, problem: str) -> InvalidFile:
        return InvalidFile(f"{self._header.place(number, name)}: {problem}.")
