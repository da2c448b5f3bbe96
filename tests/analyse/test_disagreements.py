"""Who answered what."""

import pytest

from proctor_site import Ratio, build
from proctor_site.testing import build_site, make_case, make_run
from support.needs import ROOT
from support.sentences import says
from support.series import FAIL, FLAKY, PASS, nights, on_day

PROSE = "Long wrong answer number {}, which no other run would ever give word for word"


def suite_of(folder, answers, expected="Other"):
    """`answers` are by the model's name, which starts with its platform."""
    runs = [
        make_run([make_case("a", outputs, expected)], platform=name.split()[0], model=name, backend=name)
        for name, outputs in answers.items()
    ]
    return build_site(folder, *runs, config="theme = 'plain'").report.suites[0]


@pytest.mark.parametrize(
    ("android", "ios", "kind"),
    [
        (["Bug"] * 3, ["Billing"] * 3, "disagreement"),
        (["Bug"] * 3, ["Bug", "Other", "Other"], "disagreement"),
        (["Bug"] * 3, ["Other"] * 3, "disagreement"),
        (["Bug"] * 3, ["bug.", " BUG", "Bug"], "fails everywhere"),
        (["Bug", "Bug", "Billing"], ["Billing", "Billing", "Bug"], "fails everywhere"),
        ([PROSE.format(1)], [PROSE.format(2)], "fails everywhere"),
        (["Bug"] * 3, [None] * 3, "fails"),
    ],
)
def test_what_counts_as_a_disagreement(tmp_path, android, ios, kind):
    (case,) = suite_of(tmp_path, {"android": android, "ios": ios}).cases
    assert (case.kind, "different" in case.flags) == (kind, kind == "disagreement")


def test_json_answers_differ_by_their_wrong_fields_and_not_by_their_layout(tmp_path):
    answers = {"android 1": '{"n": 3, "ok": true}', "android 2": '```json\n{"ok":true,"n":3}\n```', "ios": '{"n": 2}'}
    (case,) = suite_of(tmp_path, answers, '{"n": 2, "ok": true}').cases
    assert [(group.answer, group.who) for group in case.groups] == [("ok: absent", "ios"), ("n: 3", "all Android")]


@pytest.mark.parametrize(
    ("failing", "names"),
    [
        (["ios"], ["ios", "all Android"]),
        (["android 1"], ["android 1", "the other 4"]),
        (["android 2", "android 3", "android 4", "ios"], ["all but android 1", "android 1"]),
        (["android 1", "android 2", "android 3", "android 4", "ios"], ["all 5 variants"]),
    ],
)
def test_a_group_is_named_rather_than_listed(tmp_path, failing, names):
    everyone = ["android 1", "android 2", "android 3", "android 4", "ios"]
    (case,) = suite_of(tmp_path, {name: "Bug" if name in failing else "Other" for name in everyone}).cases
    assert [group.who for group in case.groups] == names


def test_an_update_that_breaks_a_whole_platform_names_it(tmp_path):
    runs = [
        on_day(day, {"a": FAIL if day > 4 else PASS}, backend=backend, model=backend, os=f"OS {day > 4}")
        for day in range(1, 7)
        for backend in ("fast", "full")
    ]
    report = build_site(tmp_path, *runs, fail_on=["confirmed-regression"]).report
    assert says(report.gate.headline, "1 case", "broke", "all Android", "OS update")
    assert (len(report.stories), report.troubled) == (1, ())


def test_failures_are_grouped_by_their_wrong_answer(tmp_path):
    run = make_run({"a": ["no", "No.", "yes"], "b": ["no", "maybe", None], "c": [PROSE.format(1), PROSE.format(2)]})
    mistakes = build_site(tmp_path, run).report.suites[0].mistakes
    assert [(each.answer, str(each.attempts), sorted(case.id for case in each.cases)) for each in mistakes] == [
        ("no", "3/6", ["a", "b"]),
        ("maybe", "1/6", ["b"]),
        ("", "2/6", ["c"]),
    ]


def test_precision_and_recall_leave_out_what_was_not_graded(tmp_path):
    cases = [make_case("a", ["yes", "yes", "no", None]), make_case("b", ["no", "yes", "what?", "No"], "no")]
    (matrix,) = build_site(tmp_path, make_run(cases)).report.suites[0].confusions
    assert dict(matrix.rows) == {"no": (1, 1, 1, 1, 0), "yes": (1, 2, 0, 0, 1)}
    assert (matrix.recall, matrix.mistakes) == ({"no": Ratio(1, 4), "yes": Ratio(2, 3)}, 4)
    assert matrix.precision == {"no": Ratio(1, 2), "yes": Ratio(2, 3)}


def test_in_the_demo_a_passed_attempt_is_never_a_mistake():
    report = build(output=None, config=ROOT / "sample-runs/proctor-site.toml")
    matrices = [matrix for suite in report.suites for matrix in suite.confusions]
    assert len(matrices) == 8
    for matrix in matrices:
        passed, graded = (sum(getattr(case, name) for case in matrix.run.run.cases) for name in ("passed", "graded"))
        assert sum(row[index] for index, row in enumerate(matrix.rows.values())) == passed
        assert matrix.mistakes == graded - passed


def test_a_flaky_case_that_failed_every_attempt_tonight_is_found_by_the_flaky_filter(tmp_path):
    report = build_site(tmp_path, *nights(*[FLAKY, PASS, FAIL] * 3)).report
    (case,) = report.troubled
    assert (case.kind, set(case.flags) & {"failing", "flaky"}) == ("flaky", {"failing", "flaky"})
    assert says(report.findings[0].sentence, "history", "flaky")
