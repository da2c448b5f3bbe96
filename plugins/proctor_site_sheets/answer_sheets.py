"""Sheets that `proctor-site review` wrote: each row is about an answer that some run holds."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from proctor_site import InvalidFile, Ratio, Review, wording
from proctor_site_sheets.cells import TOTALS, Cells, filled_rows, read_each
from proctor_site_sheets.columns import ANSWER_ID, COUNTS, REASON, REQUIRED, Header, bare, header_at
from proctor_site_sheets.options import Options
from proctor_site_sheets.review import PHRASES, reasons_in, verdict_of
from proctor_site_sheets.verdicts import parse_verdict

_NAMES = {bare(name): name for name in (ANSWER_ID, "verdict", "why", *COUNTS, REASON)}
_OUR_ID = re.compile(r"\s*a-[0-9a-f]{12}\s*", re.IGNORECASE)
_LONGEST_ID = 200


def find_answer_header(table: Sequence[Sequence[str]]) -> Header | None:
    """None for any other table. Someone else's may have an answer_id too, and so may a sheet that is a run."""
    for index, cells in enumerate(table[:200]):
        names = [bare(cell) for cell in cells]
        if bare(ANSWER_ID) not in names:
            continue
        column, below = names.index(bare(ANSWER_ID)), table[index + 1 :]
        present = {_NAMES.get(name) for name in names}
        lacking = [name for name in COUNTS if name not in present]
        is_whole = not lacking or ("verdict" in present and len(lacking) == len(COUNTS))
        if not any(_OUR_ID.fullmatch(row[column]) for row in below if column < len(row)):
            is_a_run = all(bare(name) in names for name in REQUIRED)
            return header_at(index + 1, cells, below, _NAMES) if is_whole and not is_a_run else None
        if not is_whole:
            raise InvalidFile(
                f"row {index + 1} is the header of a sheet of answers, but lacks "
                f"{wording.listed(lacking) if len(lacking) < len(COUNTS) else 'verdict'}. Restore what was there."
            )
        return header_at(index + 1, cells, below, _NAMES)
    return None


def reviews_in(table: Sequence[Sequence[str]], header: Header, title: str, options: Options) -> list[Review]:
    body = {n: row for n, row in filled_rows(table, header) if bare(row[header.known[ANSWER_ID]]) not in TOTALS}
    read = partial(_reviews_of_row, Cells(header, body, options), title, options)
    return [review for found in read_each(body, lambda number: list(read(number))) for review in found]


def _reviews_of_row(cells: Cells, title: str, options: Options, number: int) -> Iterator[Review]:
    cells.check_width(number)
    status, why = cells.parsed(number, "verdict", parse_verdict), cells.text(number, "why")
    # The count of facts is there before anybody has looked at the answer.
    counted = any(cells.text(number, name) for name in COUNTS[1:])
    if status is None and not counted:
        return
    if not 0 < len(found := cells.text(number, ANSWER_ID).lower()) <= _LONGEST_ID:
        raise cells.problem(number, ANSWER_ID, "it holds no id, so the review is of no answer. Restore it")
    review = partial(Review, answer_id=found, place=f"{title} row {number}".lstrip())
    if status:
        yield review(status=status, why=why)
    if counted:
        facts, generated, supported, covered = cells.counts(number, COUNTS, "or clear the row's other counts")
        ratios = Ratio(supported, generated), Ratio(covered, facts)
        status, rationale = verdict_of(*ratios, options)
        yield review(
            status=status,
            why=rationale if cells.text(number, "verdict") else f"{rationale} {why}".rstrip(),
            ratios=tuple(zip(("supported", "coverage"), ratios, strict=True)),
            reasons=reasons_in(cells.text(number, REASON)),
            phrases=PHRASES,
        )
