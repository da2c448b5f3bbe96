"""The sheet that `proctor-site review` writes."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

from proctor_site import SourceFile, read_tables
from proctor_site.testing import make_case, make_run
from support.commands import proctor
from support.reviewing import review, sheet, start
from support.series import on_day

pytestmark = pytest.mark.usefixtures("project")
AWKWARD = ["=1+1", "+1", "-2", "@SUM(A1)", "a;=1", "bell\x07", "_x000A_", "007", "#N/A", "x" * 40_000]


def outputs(*flags):
    return sorted(row["output"] for row in sheet(*flags))


def three_runs():
    start(
        on_day(1, {"a": ["yes", "old"], "b": [None, "yes"]}, model="secret-model"),
        on_day(2, {"a": ["yes", "new"], "b": "yes"}, model="secret-model"),
        on_day(2, {"a": "other", "b": "yes"}, model="second", backend="second", prompt="v2"),
    )


def test_it_is_blind_and_has_each_answer_once():
    three_runs()
    rows = sheet()
    assert list(rows[0]) == ["answer_id", "case_id", "input", "expected", "output", "verdict", "why"]
    assert [row["case_id"] for row in rows] == ["a", "a", "a", "a", "b"]
    assert [row["answer_id"] for row in rows[:4]] == sorted({row["answer_id"] for row in rows[:4]})
    assert {row["verdict"] + row["why"] for row in rows} == {""}
    assert not any(word in str(rows) for word in ("secret-model", "v2", "exactMatch", "ailed"))


def test_the_ids_in_stored_sheets_do_not_move():
    start(make_run([make_case("a", "yes", input="Is it?"), make_case("case-2", "yes", input="Is it?")]))
    assert sorted(row["answer_id"] for row in sheet()) == ["a-14d16c97750d", "a-e6d559b8b62a"]


def test_options_choose_runs_failures_and_a_sample():
    three_runs()
    assert outputs("--prompt", "v2") == ["other", "yes"]
    assert outputs("--model", "secret-model", "--current") == ["new", "yes", "yes"]
    assert outputs("--failures") == ["new", "old", "other"]
    samples = [outputs("--sample", 2, "--seed", seed) for seed in (0, 0, 1, 2, 3)]
    assert (samples[0], {len(each) for each in samples}) == (samples[1], {2})
    assert len(set(map(tuple, samples))) > 1


def test_only_what_has_no_review_is_listed_and_nothing_makes_no_file():
    three_runs()
    review({"yes": "pass", "old": "fail"})
    assert outputs() == ["new", "other"]
    review({"new": "fail", "other": "pass"}, "second.csv")
    assert sheet() == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["suite", "-o", "mine.csv"], "already exists"),
        (["suite", "-o", "new.ods"], ".csv or .xlsx"),
        (["suit", "-o", "new.csv"], "Did you mean 'suite'"),
        (["suite", "-o", "new.csv", "--prompt", "v3"], "none of the chosen runs has 'v3'"),
        (["suite", "-o", "new.csv", "--facts"], "`facts` column"),
    ],
)
def test_a_mistake_writes_nothing(arguments, problem):
    start(make_run({"a": "yes"}), mine="my work")
    result = proctor("review", *arguments)
    assert (result.exit_code, problem in result.stderr) == (2, True)
    assert (Path("mine.csv").read_text(), list(Path().glob("new.*"))) == ("my work", [])


def test_no_cell_of_a_csv_file_is_a_formula():
    start(make_run({"a": AWKWARD}))
    assert set(outputs()) >= {"'=1+1", "'+1", "'-2", "'@SUM(A1)", "a;'=1"}


def test_a_workbook_has_text_in_wrapped_cells_and_a_drop_down():
    start(make_run({"a": AWKWARD}))
    assert proctor("review", "suite", "-o", "r.xlsx").exit_code == 0
    worksheet = load_workbook("r.xlsx").active
    assert {(cell.data_type, cell.alignment.wrap_text) for cell in worksheet["E"][1:]} == {("s", True)}
    assert {worksheet.row_dimensions[row].height for row in range(2, 12)} == {30, 409}
    (choices,) = worksheet.data_validations.dataValidation
    assert (choices.formula1, str(choices.sqref)) == ('"pass,fail"', "F2:F11")
    (table,) = read_tables(SourceFile(Path("r.xlsx"))).values()
    assert set(AWKWARD) - {row[4] for row in table} == {"bell\x07", "x" * 40_000}


def test_a_sheet_of_private_text_comes_with_a_warning():
    start(make_run({"a": "ann@example.org"}), config="privacy.redact = ['email']")
    assert "as recorded" in proctor("review", "suite", "-o", "r.csv").stderr
    assert "ann@example.org" in Path("r.csv").read_text(encoding="utf-8")
