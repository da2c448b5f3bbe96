"""Cases with different ids and the same input."""

import pytest

from proctor_site import Case, InvalidFile, slug
from proctor_site.model.reviews import answer_id
from proctor_site.testing import build_site, make_case, make_run
from support.sentences import says
from support.series import FAIL, PASS, on_day

INPUTS = {"office": "Where is your office?", "refund": "I want my money back"}


def run_with(ids, answers=("yes", "yes"), inputs=None, expected="yes", **fields):
    rows = zip(ids, answers, inputs or INPUTS.values(), strict=True)
    return make_run([make_case(name, answer, expected, input=text) for name, answer, text in rows], **fields)


def cloud(ids, answers=("no", "yes"), **fields):
    return run_with(ids, answers, backend="cloud", model="cloud", started_at="2026-01-02T00:00:00Z", **fields)


@pytest.mark.parametrize("config", ["", "privacy.publish = 'verdicts'", "privacy.redact = [{ pattern = 'money' }]"])
@pytest.mark.parametrize("ids", [("case-2", "case-1"), ("Asks for the office", "Asks for a refund")])
def test_they_are_one_case_and_each_old_address_still_shows_it(tmp_path, ids, config):
    site = build_site(tmp_path / "both", run_with(INPUTS), cloud(ids), config=config)
    (suite,) = site.report.suites
    assert [(case.id, len(case.results), case.kind) for case in suite.cases] == [
        ("office", 2, "disagreement"),
        ("refund", 2, None),
    ]
    assert [each.paired for each in site.report.comparisons] == [2]
    alone = build_site(tmp_path / "alone", cloud(ids), config=config).report.suites[0].cases[0]
    assert "<h1>office</h1>" in site.text(alone.page)


def test_a_tool_that_records_no_expected_value_is_still_compared(tmp_path):
    other = cloud(("case-1", "case-2"))
    for case in other["cases"]:
        case["expected"] = None
    report = build_site(tmp_path, run_with(INPUTS), other).report
    assert [(case.expected, case.kind) for case in report.suites[0].cases] == [("yes", "disagreement"), ("yes", None)]
    assert [change.change for change in report.comparisons[0].changes] == ["disagrees"]
    assert not any("different cases" in str(each) for each in report.limits)


def test_giving_the_cases_names_keeps_their_history_and_what_was_accepted(tmp_path):
    def night(day, name, result):
        return on_day(day, [make_case(name, result, input="Where?")], suite_passed=True)

    runs = night(1, "case-1", PASS), night(2, "case-1", FAIL), night(3, "office", FAIL)
    assert not build_site(tmp_path / "a", *runs, fail_on=["regression"]).report.gate.passed
    accept = build_site(tmp_path / "b", *runs[:2], fail_on=["regression"]).report.gate.accept_line
    assert slug("\x001 Where?") in accept
    assert build_site(tmp_path / "c", *runs, config=f"[gate]\n{accept}", fail_on=["regression"]).report.gate.passed


@pytest.mark.parametrize(
    ("other", "cases"),
    [
        (run_with(("bureau", "money"), expected="other", started_at="2026-01-02T00:00:00Z"), 4),
        (cloud(("case-1", "case-2"), inputs=[INPUTS["office"]] * 2), 4),
        (cloud(("case-1", "office"), inputs=[INPUTS["office"], "Something else"]), 3),
        (cloud(("case-1", "case-2"), inputs=["", ""]), 4),
    ],
    ids=["renamed with another expected value", "one input twice", "the name is taken", "no input"],
)
def test_what_is_ambiguous_stays_apart_and_nothing_is_lost(tmp_path, other, cases):
    report = build_site(tmp_path, run_with(INPUTS), other).report
    assert len(report.suites[0].cases) == cases
    assert [len(run.cases) for run in report.runs] == [2, 2]


def test_a_case_file_reaches_the_case_under_either_id(tmp_path):
    config, files = "suites.suite.cases = 'cases.csv'", {"cases.csv": "id,skip\noffice,Closed\n"}
    report = build_site(tmp_path, run_with(INPUTS), cloud(("case-1", "case-2")), config=config, files=files).report
    assert [list(run.cases) for run in report.runs] == [["refund"]] * 2


def test_a_skip_under_the_other_name_leaves_out_one_case_everywhere(tmp_path):
    config, files = "suites.suite.cases = 'cases.csv'", {"cases.csv": "id,skip\nq1,Closed\n"}
    report = build_site(tmp_path, run_with(INPUTS), cloud(("q1", "q2")), config=config, files=files).report
    assert [list(run.cases) for run in report.runs] == [["refund"]] * 2
    assert "1 case is skipped." in report.gate.caveats


def test_a_row_with_only_a_position_is_refused_once_the_cases_have_moved(tmp_path):
    moved = run_with(("case-2", "case-1"), started_at="2026-01-02T00:00:00Z")
    config, files = "suites.suite.cases = 'cases.csv'", {"cases.csv": "id,skip\ncase-1,Closed\n"}
    with pytest.raises(InvalidFile, match="only a position"):
        build_site(tmp_path, run_with(("case-1", "case-2")), moved, config=config, files=files)


@pytest.mark.parametrize("config", ["", "[[label]]\nfiles = '*.json'\nsuite = 'renamed'"])
def test_a_review_follows_its_answer_to_the_paired_case_and_the_renamed_suite(tmp_path, config):
    review = f"answer_id,verdict\n{answer_id('suite', Case.of('case-1', INPUTS['office'], 'yes', []), 'no')},pass\n"
    runs = run_with(INPUTS, ("no", "yes")), cloud(("case-1", "case-2"))
    report = build_site(tmp_path, *runs, config=config, files={"proctor-results/reviews.csv": review}).report
    assert ([run.figures.passed for run in report.runs], report.warnings) == ([2, 2], ())
    assert any(says(each, "2 failed", "passed", "review") for each in report.gate.caveats)
