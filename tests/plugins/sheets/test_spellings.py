"""Sheets as spreadsheets save them: each reads like the clean file, or is refused with its place."""

import csv
import io
from pathlib import Path

import pytest

from plugins.sheets.sheet_files import CELLS, DONE, HEADER, RIVERS, report_of, sheet
from proctor_site import InvalidFile, ProctorError, SourceFile, build
from proctor_site_sheets.reader import SheetReader

ROWS = [
    [*HEADER.split(","), "date", "source_passage", "batch"],
    ["cellule végétale", "5", "4", "3", "2", "1840.5", DONE, "2026-10-29", "Walls; “vacuoles”,\nand more", "a"],
    ["rivers", "5", "0", "0", "0", "", "timeout", "2026-10-29", "", "b"],
]


def saved(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def respelled(spellings):
    return [[spellings.get(cell, cell) for cell in row] for row in ROWS]


def read(data, name="a.csv", named=False, **options):
    data = data if isinstance(data, bytes) else data.encode()
    return SheetReader(**options)(SourceFile(Path("nowhere", name), data=data, named=named))


SPELLINGS = {
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "excel hint": b"sep=;\r\n" + saved(delimiter=";"),
    "bom": saved(encoding="utf-8-sig"),
    "utf-16": saved(encoding="utf-16", delimiter="\t"),
    "utf-16 with no bom": saved(encoding="utf-16-le"),
    "utf-32 with no bom": saved(encoding="utf-32-be"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "old mac": saved().replace(b"\r\n", b"\r"),
    "header case": saved([[f" {cell.replace('_', ' ').title()} " for cell in ROWS[0][:8]] + ROWS[0][8:], *ROWS[1:]]),
    "header units": saved(respelled({"latency_ms": "Latency (ms)", "case_id": "caseId"})),
    "column order": saved([row[::-1] for row in ROWS]),
    "title": saved([["Cards, by case_id; October"], [], *ROWS], delimiter=";"),
    "title with quotation marks": b'"Review" of 5" cards\n' + saved(),
    "title with an open quotation mark": b'Cards\n"Draft, October\n' + saved(delimiter=";"),
    "margins": saved([[""] * 12, *(["", *row, ""] for row in ROWS)]),
    "empty rows": saved([ROWS[0], [], ROWS[1], [""] * 10, ROWS[2], [" "]]),
    "repeated header": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
    "totals": saved([*ROWS, ["Total", "10", "4", "3", "2"]]),
    "decimal points": saved(respelled({"4": "4.0", "0": "0.00", "1840.5": "1,840.50"})),
    "decimal commas": saved(respelled({"4": "4,0", "1840.5": "1.840,5"}), delimiter=";"),
    "unit": saved(respelled({"1840.5": "1\u202f840,5 ms"})),
    "outcome case": saved(respelled({DONE: "Manual review complete", "timeout": "TIMEOUT "})),
    "decomposed": saved(respelled({"cellule végétale": "cellule\xa0ve\u0301ge\u0301tale"})),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_it_reads_like_the_clean_file(name):
    (clean,) = read(saved())
    assert clean.cases[0].attempts[0].latency_ms == 1840.5
    assert read(SPELLINGS[name]) == [clean]


@pytest.mark.parametrize(("encoding", "case"), [("Windows-1252", "déjà vu"), ("Windows-1251", "Верните деньги")])
def test_a_guessed_encoding_reads_like_the_clean_file_and_is_named(tmp_path, encoding, case):
    text = sheet(f"{case},5,4,3,2,1840,{DONE}")
    report = report_of(tmp_path, {"a.csv": text.encode(encoding), "a.toml": f'model = "{case}"'.encode(encoding)})
    (run,) = (each.run for each in report.runs)
    assert (run.cases, run.environment.model) == (read(text)[0].cases, case)
    assert [warning.partition(". If")[0] for warning in report.warnings] == [
        f"a.csv: {name} is not Unicode, and was read as {encoding}" for name in ("The sheet", "Its TOML file")
    ]


def test_all_spellings_together_are_one_run(tmp_path):
    report = report_of(tmp_path, {f"{name}.csv": data for name, data in SPELLINGS.items()})
    assert (len(report.runs), report.warnings) == (1, ())


def dated(written, **options):
    (run,) = read(sheet(f'{CELLS},"{written}"', more=",date"), **options)
    return run.started_at.strftime("%Y-%m-%d %H:%M")


@pytest.mark.parametrize(
    "written",
    [
        "2026/10/29",
        "20261029",
        "29.10.2026",
        "29.10.26",
        "29. 10. 2026",
        "29/10/2026",
        "10/29/2026",
        "10/29/26",
        "29-Oct-26",
        "29 October 2026",
        "Oct 29, 2026",
        "Thursday, October 29th, 2026",
        "2026年10月29日",
        "2026-10-29 00:00:00",
        "10/29/2026 12:00 AM",
    ],
)
def test_unambiguous_dates(written):
    assert dated(written) == "2026-10-29 00:00"


@pytest.mark.parametrize("written", ["2026-10-29T14:05:00Z", "2026-10-29 16:05+02:00", "Oct 29, 2026 at 2:05 PM"])
def test_times(written):
    assert dated(written) == "2026-10-29 14:05"


def test_the_config_settles_an_ambiguous_date():
    assert dated("03/04/2026", date_order="day-first") == "2026-04-03 00:00"
    assert dated("03/04/26", date_order="month-first") == "2026-03-04 00:00"
    assert dated("04/04/2026") == "2026-04-04 00:00"


def test_other_cells_or_the_config_settle_an_ambiguous_number():
    def latency(row, **options):
        return read(sheet(row), **options)[0].cases[0].attempts[0].latency_ms

    assert latency(f'a,5,"4,0",3,2,1.250,{DONE}') == 1250
    assert latency(f"a,5,4.0,3,2,1.250,{DONE}") == 1.25
    assert latency(f'a,5,4,3,2,"1,250",{DONE}', decimal_mark=".") == 1250


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"a,5,4,5,2,,{DONE},", "D (supported_answers): 5 is more than generated_cards, 4"),
        (f"a,5,4,3,6,,{DONE},", "E (covered_facts): 6 is more than source_fact_count, 5"),
        (f"a,5,0,0,5,,{DONE},", "E (covered_facts): no fact can be covered"),
        (f"a,5,four,3,2,,{DONE},", "C (generated_cards): 'four' is not a number"),
        (f"a,5,4.5,3,2,,{DONE},", "C (generated_cards): '4.5' is not a whole number"),
        (f"a,-5,4,3,2,,{DONE},", "B (source_fact_count): '-5' is below zero"),
        (f"a,1e99,4,3,2,,{DONE},", "B (source_fact_count): '1e99' is above the limit"),
        (f"a,5,4,,2,,{DONE},", "D (supported_answers): it is blank"),
        ("a,,0,0,0,,timeout,", "B (source_fact_count): it is blank"),
        (f"a,5,4,3,2,NaN,{DONE},", "F (latency_ms): 'NaN' is not a number"),
        (f"a,5,4,3,2,1.250,{DONE},", "F (latency_ms): '1.250' could be 1.25 or 1250"),
        (f",5,4,3,2,,{DONE},", "A (case_id): it is blank"),
        ("a,5,4,3,2,,ok,", f"G (outcome): 'ok' is no known outcome. Use {DONE}, pending, timeout, error or a blank"),
        (f"{CELLS},03/04/2026", "H (date): '03/04/2026' could be 2026-03-04 or 2026-04-03"),
        (f"{CELLS},29/10/26", "H (date): '29/10/26' could be 2026-10-29 or 2029-10-26"),
        (f"{CELLS},2026-02-30", "H (date): '2026-02-30' is not a date"),
        (f"{CELLS},2026-10-29 25:00", "H (date): '2026-10-29 25:00' is not a date"),
        (f"{CELLS},46324", "H (date): '46324' is a day number"),
        (f"{CELLS},,x", "I is beyond the header"),
    ],
)
def test_a_bad_cell_is_refused_with_its_row_and_column(row, message):
    with pytest.raises(InvalidFile) as refusal:
        read("A title\n\n" + sheet(RIVERS, row, more=",date"))
    assert str(refusal.value).startswith(f"row 5, column {message}")


def test_several_bad_rows_are_listed_at_once():
    with pytest.raises(InvalidFile, match=r"(?s)row 2,.*row 6,.*and 3 more rows"):
        read(sheet(*["a,x"] * 8))


def test_a_remark_under_the_table_is_pointed_out():
    assert "see row 3" in read(sheet(CELLS, "Exported on Friday"))[0].warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sheet(), "nothing under the header"),
        (sheet(CELLS, more=",Case ID"), "columns A and H are both case_id"),
        (
            "case_id,generated_cards,supported_answers,outcome\n",
            "lacks source_fact_count, covered_facts and latency_ms",
        ),
        (sheet('"a,5'), "row 2 is not valid CSV"),
    ],
)
def test_a_broken_sheet_in_a_folder_is_an_error(tmp_path, text, message):
    with pytest.raises(ProctorError, match=f"sheet.csv: .*{message}"):
        report_of(tmp_path, text)


def test_other_files_in_a_folder_are_passed_over(tmp_path):
    others = {
        "prices.csv": 'name,price\n"unclosed,1\n',
        "timings.csv": "case_id,latency_ms,outcome\na,1,ok\n",
        "glossary.csv": "column,meaning\n" + HEADER.replace(",", ",x\n"),
        "binary.csv": bytes(range(256)),
        "README.md": sheet(RIVERS),
    }
    assert [run.run.file for run in report_of(tmp_path, {"a.TSV": sheet(CELLS), **others}).runs] == ["a.TSV"]


def test_a_named_file_is_read_whatever_its_suffix_and_told_what_it_lacks(project):
    assert read(sheet(CELLS), "export.dat", named=True) == read(sheet(CELLS))
    (project / "few.csv").write_text("case_id,generated_cards\n", encoding="utf-8")
    with pytest.raises(ProctorError, match="lacks source_fact_count, supported_answers"):
        build("few.csv", None)


def test_the_spelling_of_another_header_is_shown_but_does_not_identify_the_run():
    (one,), (two,) = (read(sheet(f"{CELLS},x", more=more)) for more in (",Checked_By", ",checked by"))
    assert one.cases[0].attempts[0].details == (("Checked_By", "x"),)
    assert one.fingerprint == two.fingerprint


def test_redaction_meets_whole_cells_and_headers(tmp_path):
    late = "to be reviewed later on by someone_private@mail.example"
    files = {
        "a.csv": sheet(f"{CELLS},y", more=",Ask someone_private@my-mail.example"),
        "b.csv": sheet(f"a,5,4,1,1,,{late}", f"b,5,4,1,1,,{late}{' x' * 200}"),
        "c.csv": sheet(RIVERS),
        "c.toml": f'date = "{late}"',
    }
    report = report_of(tmp_path, files, '[privacy]\nredact = ["email"]', skip_invalid=True)
    shown = str([report.skipped, report.runs[0].run.cases])
    assert shown.count("[email ") == 3
    assert "someone" not in shown


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("sum,5,,,,,", "named like a total"),
        ("Total,9,4,3,2,,", "named like a total"),
        (f"a,5,4,0,5,,{DONE}", "Only supported answers cover facts"),
    ],
)
def test_a_doubtful_row_is_pointed_out(row, warning):
    (given,) = read(sheet(CELLS, row))[0].warnings
    assert warning in given
    assert "see row 3" in given


def test_a_stray_quotation_mark_under_the_header_is_no_title():
    with pytest.raises(InvalidFile, match="row 2 is not valid CSV"):
        read(sheet('"Review" of cards', CELLS))
