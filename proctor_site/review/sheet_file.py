"""Writing a sheet for somebody to fill in."""

import os
import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from proctor_site.errors import ProctorError
from proctor_site.text.cells import csv_text, fitted, visible
from proctor_site.whole_file import write_whole

Rows = Sequence[Mapping[str, str | int]]

COUNTS = ("generated_cards", "supported_answers", "covered_facts")
# In characters. Any other column is as wide as its name.
_WIDTHS = {"answer_id": 16, "case_id": 14, "input": 50, "expected": 18, "output": 50, "facts": 40, "why": 36}
_LINE_POINTS, _TALLEST_ROW = 15, 409
# A workbook would take this for the escape of a character.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def check_sheet_path(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise ProctorError(f"{path}: a sheet's name must end in .csv or .xlsx.")
    if os.path.lexists(path):
        raise _exists(path)


def write_sheet(path: Path, rows: Rows) -> None:
    data = csv_text(rows).encode() if path.suffix.lower() == ".csv" else _workbook(rows)
    try:
        written = write_whole(path, data, replace=False)
    except OSError as error:
        raise ProctorError(f"{path}: cannot be written: {error.strerror}. Name another file with -o.") from error
    if not written:
        raise _exists(path)


def _exists(path: Path) -> ProctorError:
    return ProctorError(
        f"{path} already exists, and may hold reviews, so it is left as it is. Name another file with -o."
    )


def _width(column: str) -> int:
    return _WIDTHS.get(column, len(column) + 3)


def _lines(column: str, cell: str | int) -> int:
    """With one to spare, as letters differ in width."""
    return 1 + sum(len(line) // _width(column) + 1 for line in str(cell).split("\n"))


def _workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Review", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    verdicts = DataValidation(type="list", formula1='"pass,fail"', allow_blank=True)
    counts = DataValidation(type="whole", operator="greaterThanOrEqual", formula1="0", showErrorMessage=True)
    for column, name in enumerate(rows[0], 1):
        letter = get_column_letter(column)
        sheet.column_dimensions[letter].width = _width(name)
        sheet.cell(1, column, name).font = Font(name="Calibri", size=11, bold=True)
        for number, row in enumerate(rows, 2):
            cell = sheet.cell(number, column)
            cell.alignment = wrapped
            if isinstance(value := row[name], int):
                cell.value = value
            elif value:
                cell.value = fitted(_LIKE_AN_ESCAPE.sub("_x005F_", visible(value)))
                # Text, whatever it starts with, and still text after somebody has clicked into it.
                cell.data_type, cell.quotePrefix = "s", True
        if name == "verdict" or name in COUNTS:
            (verdicts if name == "verdict" else counts).add(f"{letter}2:{letter}{len(rows) + 1}")
    for number, row in enumerate(rows, 2):
        # Not every spreadsheet fits a row to its wrapped text by itself.
        sheet.row_dimensions[number].height = min(_LINE_POINTS * max(map(_lines, row, row.values())), _TALLEST_ROW)
    sheet.add_data_validation(verdicts if "verdict" in rows[0] else counts)
    workbook.save(data := BytesIO())
    return data.getvalue()
