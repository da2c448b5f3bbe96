"""Who answered what."""

from random import Random

import pytest

from proctor_site import Ratio, build
from proctor_site.testing import build_site, make_case, make_run
from support.bare_site import build_bare_site
from support.needs import ROOT
from support.sentences import says
from support.series import FAIL, FLAKY, PASS, night, nights, on_day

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
        (["Other"] * 3, ["Bug", "Other", "Other"], "flaky"),
        (["Other"] * 10, ["Bug"] * 8 + ["Other"] * 2, "disagreement"),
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


def kinds_after(folder, number, answers, variants="ab"):
    """Each case's kind after so many nights. `answers` gives a variant's outputs on a night, by case."""
    runs = [night(n, answers(name, n), model=name, backend=name) for n in range(number) for name in variants]
    (suite,) = build_bare_site(folder, *runs).report.suites
    assert all(("different" in case.flags) == (case.kind == "disagreement") for case in suite.cases)
    return {case.id: case.kind for case in suite.cases}


@pytest.mark.parametrize(("number", "repeat", "copies"), [(1, 3, 1), (3, 3, 1), (10, 3, 1), (10, 1, 1), (10, 1, 3)])
def test_variants_with_the_same_chances_do_not_disagree(tmp_path, number, repeat, copies):
    luck = Random(0)
    chances = {f"c{n}": luck.uniform(0.3, 0.97) for n in range(30)}

    def answers(name, _):
        drawn = {key: ["yes" if luck.random() < p else "no" for _ in range(repeat)] for key, p in chances.items()}
        return {key: outputs * copies for key, outputs in drawn.items()} | {"real": FAIL if name == "a" else PASS}

    kinds = kinds_after(tmp_path, number, answers, "abcd")
    assert [key for key, kind in kinds.items() if kind == "disagreement"] == ["real"]


def test_a_history_tells_a_lasting_difference_from_one_night_s_luck(tmp_path):
    def answers(name, n):
        return {
            "mostly-fails": [FAIL, FLAKY][n == 5] if name == "a" else [PASS, FLAKY][n % 4 == 1],
            "flaky-on-one": [FAIL, FLAKY][n % 2] if name == "a" else PASS,
            "in-turns": [PASS, FLAKY, FAIL][(n + 2 * (name == "a")) % 3],
            "broke-lately": FAIL if name == "a" and n >= 10 else PASS,
            "same-mistakes": ["Bug", "Billing"][(n + (name == "a")) % 2],
            "own-mistakes": "Bug" if name == "a" else "Billing",
        }

    assert kinds_after(tmp_path, 13, answers) == {
        "mostly-fails": "disagreement",
        "flaky-on-one": "flaky",
        "in-turns": "flaky",
        "broke-lately": "disagreement",
        "same-mistakes": "fails everywhere",
        "own-mistakes": "disagreement",
    }


@pytest.mark.parametrize(("outputs", "shown"), [(["OTHER"] * 2, "OTHER"), (["OTHER", "other"], "")])
def test_a_passing_group_has_its_own_answer_and_never_the_expected_value(tmp_path, outputs, shown):
    runs = [make_run([make_case("a", each, "Other")], model=each[0], backend=each[0]) for each in (outputs, ["Bug"])]
    config = "[suites.suite]\ngraders = [{ use = 'exactMatch', ignore_case = true }]"
    site = build_site(tmp_path, *runs, config=config)
    assert [group.answer for group in site.report.suites[0].cases[0].groups] == ["Bug", shown]
    assert "<code>Other</code>" not in site.text().partition('class="groups"')[2].partition("</ul>")[0]


def test_a_pass_with_failed_requests_stands_apart_and_says_so(tmp_path):
    (case,) = suite_of(tmp_path, {"android": ["Other"] * 3, "ios": ["Other", None, None]}).cases
    assert [(group.who, group.gaps) for group in case.groups] == [("ios", "2 of 3 requests failed"), ("android", "")]
    assert says(case.summary, "2 of 6 requests failed")


def test_a_rejection_in_a_run_file_is_clean_up_and_not_a_grader():
    report = build(output=None, config=ROOT / "sample-runs/proctor-site.toml")
    suite = next(each for each in report.suites if each.name == "booking-extraction")
    run = next(each for each in suite.runs if each.label == "SmolLM2-135M-Instruct float32")
    rows = {each.title: each.rows for each in suite.breakdowns}
    assert list(rows["Passed per grader"]) == ["jsonSchema", "jsonFields"]
    assert rows["Clean-up needed"]["extractJson (rejected)"][run.id] == Ratio(2, 18)
