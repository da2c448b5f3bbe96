"""A workbook's cells, as they are stored and as they are shown."""

from datetime import datetime, time, timedelta

import pytest
from openpyxl import Workbook

from proctor_site import SourceFile, build, read_tables

MOMENT = datetime(2027, 2, 5, 14, 7, 9)
SHOWN = [
    (False, "General", "FALSE"),
    (0.1 + 0.2, "General", "0.3"),
    ("007", "0.00", "007"),
    (0.075, "0.0%", "7.5%"),
    (2.675, "0.00", "2.68"),
    (2.5, "0", "3"),
    (-0.001, "0.00", "0.00"),
    (0.5, "#.0#", ".5"),
    (72, "00000", "00072"),
    (5550142, "000\\-0000", "555-0142"),
    (-1234567.5, "#,##0.00", "-1,234,567.50"),
    (-12, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($12.00)"),
    (12, "#,##0.00\\ [$€-407]", "12.00 €"),
    (0, '0;-0;"none; at all"', "none; at all"),
    (1_250_000, '0.0,,"M"', "1.3M"),
    (12, 'General" kg"', "12 kg"),
    (12, "@", "12"),
    (0.00123, "0.00E+00", "1.23E-03"),
    (0.5, "# ?/?", "0.5"),
    (time(8, 5), "hh:mm", "08:05"),
    (time(0, 5), "h:mm AM/PM", "12:05 AM"),
    (timedelta(hours=26, minutes=3), "[h]:mm:ss", "26:03:00"),
    (MOMENT, "dd.mm.yyyy", "05.02.2027"),
    (MOMENT, "[$-409]dddd, mmm d, yy;@", "Friday, Feb 5, 27"),
    (MOMENT, "yyyy-mm-dd hh:mm:ss", "2027-02-05 14:07:09"),
    (datetime(2027, 2, 5), "mm-dd-yy", "2027-02-05"),
]


def table_of(workbook, tmp_path, **options):
    workbook.save(tmp_path / "a.xlsx")
    return read_tables(SourceFile(tmp_path / "a.xlsx"), **options)[""]


@pytest.mark.parametrize(("value", "code", "text"), SHOWN)
def test_a_cell_is_the_text_that_it_shows(tmp_path, value, code, text):
    workbook = Workbook()
    workbook.active.cell(1, 1, value).number_format = code
    assert table_of(workbook, tmp_path, as_shown=True) == [[text]]


def test_a_format_does_not_round_a_stored_value(tmp_path):
    workbook = Workbook()
    workbook.active.cell(1, 1, 1234.5).number_format = "#,##0"
    assert table_of(workbook, tmp_path) == [["1234.5"]]


def test_a_table_ends_where_its_values_do(tmp_path):
    workbook = Workbook()
    for row in (["id", "input"], [], ["a"]):
        workbook.active.append(row)
    for row in (1, 2, 3, 50_000):
        workbook.active.cell(row, 16_384).number_format = "0.00"
    assert table_of(workbook, tmp_path) == [["id", "input"], [], ["a", ""]]


def test_expected_values_are_what_the_cells_show(shared):
    folder = shared / "fault-inputs" / "workbook-cells"
    (run,) = build(folder, config=folder / "proctor-site.toml", output=None).runs
    assert (run.figures.passed, run.figures.graded) == (9, 9)
