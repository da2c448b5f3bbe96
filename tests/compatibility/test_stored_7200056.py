"""Files stored with the second release give what they gave then."""

import shutil
from pathlib import Path

import pytest

from proctor_site import build, run_suite
from support.commands import proctor
from support.stored import cut_to, read_json

STORED = Path(__file__).with_name("stored-7200056")
EXPECTED = read_json(STORED / "expected.json")


@pytest.fixture(autouse=True)
def _stored(project, monkeypatch):
    monkeypatch.delenv("STORED_JUDGE_KEY", raising=False)
    shutil.copytree(STORED, project, dirs_exist_ok=True)


def assert_as_released(name, actual):
    assert cut_to(EXPECTED[name], actual) == EXPECTED[name]


def current_cases(report):
    """Returns what the case files, the graders and the reviews made of each case, by its suite and id."""
    return {
        f"{suite.name}/{case.id}": {
            "expected": case.expected,
            "metadata": dict(case.metadata),
            "attempts": [
                {
                    "output": attempt.output,
                    "graders": {each.name: str(each.status) for each in attempt.graders},
                    "score": attempt.score,
                }
                for attempt in case.attempts
            ],
        }
        for suite in report.suites
        for run in suite.runs
        for case in run.cases.values()
    }


def test_the_config_runs_case_files_and_sheets_give_the_same_figures_and_pages():
    report = build()
    assert_as_released("report.json", read_json("site/report.json"))
    assert_as_released("cases", current_cases(report))
    assert [each.suite for each in report.findings if each.kind == "worse-answers"] == ["tickets"]
    assert [address for address in EXPECTED["addresses"] if not Path("site", address).is_file()] == []


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("suites/tickets.html", "Name the queue for this ticket"),
        ("suites/tickets.html", "Asks two things at once"),
        ("suites/echo.html", "Repeat in {case.language}"),
        ("suites/echo.html", "Not ready"),
        ("cases/echo/thanks.html", "Noted in the CSV file"),
        ("cases/tickets/invoice.html", "Noted in the workbook"),
        ("cases/replies/rude.html", "It blames the customer"),
    ],
)
def test_stored_text_reaches_its_page(page, text):
    build()
    assert text in Path("site", page).read_text(encoding="utf-8")


def test_the_judges_cache_answers_with_no_server_and_no_key():
    def judged(report):
        return {name: case for name, case in current_cases(report).items() if name.startswith("replies/")}

    report = build(output=None)
    assert report.faults == ()
    assert judged(report) == {name: EXPECTED["cases"][name] for name in ("replies/kind", "replies/rude")}
    shutil.rmtree("cache")
    assert build(output=None).faults


def test_a_suite_with_a_case_file_gives_the_same_run():
    (path,) = run_suite("suite.toml", "echo", output="new")
    assert_as_released("suite.toml", read_json(path))


def test_an_unfinished_run_keeps_its_answers(monkeypatch):
    monkeypatch.setenv("ANSWER", "asked again")
    (path,) = run_suite("suite.toml", "echo", output="unfinished")
    assert_as_released("unfinished", read_json(path))
    assert list(Path("unfinished").iterdir()) == [path]


def test_the_plugins_command_still_runs():
    assert proctor("notify").stdout == "5 suites\n"
