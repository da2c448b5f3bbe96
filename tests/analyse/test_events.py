import re
from random import Random

import pytest

from proctor_site.analyse.events import finder
from proctor_site.model.watched import EventType, WatchedFigure
from proctor_site.testing import build_site, make_case, write_runs
from support.bare_site import build_bare_site
from support.commands import proctor
from support.sentences import says
from support.series import FAIL, FLAKY, PASS, SILENT, day_of, night

OS_UPDATE = [{"what": "OS", "before": "OS 1", "after": "OS 2"}]
STRAY = ["yes", "yes", "no"]
JSON = '{"a": 1}'


def course(*results, updates=(), **fields):
    """Case `a` has these results, beside one that always passes."""
    return [night(n, {"a": result, "steady": PASS}, updates, **fields) for n, result in enumerate(results)]


def timed(*latencies, updates=(), **fields):
    return [night(n, [make_case("a", PASS, latency_ms=ms)], updates, **fields) for n, ms in enumerate(latencies)]


def noisy_month(broken=(), nights=30):
    luck = Random(7)
    for variant in range(4):
        chances = [1] * 48 + [0] * 3 + [luck.uniform(0.3, 0.97) for _ in range(9)]
        for number in range(nights):
            now = [0 if number >= 20 and variant < 2 and n in broken else p for n, p in enumerate(chances)]
            cases = {f"c{n}": ["yes" if luck.random() < p else "no" for _ in range(3)] for n, p in enumerate(now)}
            yield night(number, cases, [20], backend=f"backend {variant}", model=f"model-{variant}")


def events(folder, runs, **options):
    """Each as its kind, certainty, night, cases and whether it is open."""
    found = build_bare_site(folder, *runs, **options).report.events
    return [(e.kind, e.certainty, day_of(e.since), [c.id for c in e.cases], e.open) for e in found]


def test_a_month_of_noise_gets_one_neutral_line(tmp_path):
    report = build_bare_site(tmp_path, *noisy_month(), fail_on=["confirmed-regression"]).report
    assert report.gate.passed
    assert [(each.kind, each.tone) for each in report.changes] == [("noise", "neutral")]
    assert "OS 1 to OS 2" in str(report.changes[0].sentence)
    assert "disagreement" not in {each.kind for each in report.findings}
    assert not any("regressed" in case.flags for case in report.suites[0].cases)


def test_an_update_that_broke_two_series_is_told_once_everywhere(tmp_path):
    options = {"fail_on": ["confirmed-regression"], "site_url": "https://example.org/"}
    site = build_site(tmp_path, *noisy_month(broken=[1, 2, 3]), **options)
    started = {run["id"]: run["startedAt"][:10] for run in site.json["runs"]}
    found = [(e["kind"], e["certainty"], started[e["since"]], e["cause"], e["cases"]) for e in site.json["events"]]
    assert found == [("broke", "confirmed", "2026-01-21", OS_UPDATE, ["c1", "c2", "c3"])] * 2
    assert site.json["events"][0]["before"] == {"numerator": 180, "denominator": 180}
    assert [each.kind for each in site.report.changes] == ["broke", "noise"]
    assert len(site.report.gate.reasons) == 1
    assert says(site.report.gate.headline, "3 cases", "broke")
    (when,) = re.findall(r"2026-01-21.*?OS 1.*?OS 2", str(site.report.events[0].sentence))
    for page in ("index.html", "report.md", "pr-comment.md", site.report.series[0].page):
        assert site.text(page).count(when) == 1, page
    assert site.text("history.html").count("c1, c2 and c3") == 2


@pytest.mark.parametrize(
    ("results", "updates", "expected"),
    [
        ([PASS] * 7 + [FAIL], [7], [("broke", "confirmed", 7, ["a"], True)]),
        ([PASS] * 7 + [FAIL] * 2, [], [("broke", "confirmed", 7, ["a"], True)]),
        ([PASS, FAIL], [1], [("broke", "suspected", 1, ["a"], True)]),
        ([PASS, FAIL], [], [("broke", "suspected", 1, ["a"], True)]),
        ([PASS] * 9 + [STRAY] + [FAIL] * 3, [10], [("broke", "confirmed", 10, ["a"], True)]),
        ([["yes"]] * 19 + [["no"]] * 6, [20], [("broke", "confirmed", 20, ["a"], True)]),
        ([PASS] * 7 + [SILENT, FAIL, SILENT], [7], [("broke", "confirmed", 8, ["a"], True)]),
        ([PASS] * 15 + [FAIL] * 5, [5, 15], [("broke", "confirmed", 15, ["a"], True)]),
        ([PASS] * 15 + [FAIL] * 3 + [FLAKY], [15], [("broke", "confirmed", 15, ["a"], True)]),
        (
            [PASS] * 10 + [FAIL] * 4 + [PASS] * 4,
            [10, 14],
            [("fixed", "confirmed", 14, ["a"], True), ("broke", "confirmed", 10, ["a"], False)],
        ),
        ([PASS] * 10 + [FAIL, PASS, PASS], [], []),
        ([PASS, FLAKY, STRAY, FAIL, STRAY, PASS, FLAKY, PASS, FAIL], [8], []),
        ([PASS] * 10 + [STRAY], [], []),
    ],
)
def test_one_cases_history(tmp_path, results, updates, expected):
    # With `steady` graded every night, an update is dated by the first run on it that graded anything.
    runs = [night(n, {"a": r, "steady": r if r is SILENT else PASS}, updates) for n, r in enumerate(results)]
    assert [each for each in events(tmp_path, runs) if each[0] != "unanswered"] == expected


def test_a_break_is_over_once_the_case_passes_again(tmp_path):
    found = events(tmp_path, course(*[PASS] * 10, FAIL, FAIL, FAIL, PASS, updates=[10]))
    assert ("broke", "confirmed", 10, ["a"], False) in found


def test_a_night_without_the_model_keeps_the_cause(tmp_path):
    runs = course(*[PASS] * 8, SILENT, FAIL, updates=[8])
    runs[8] = night(8, {"a": None, "steady": None}, [8], model=None) | {"availability": "Downloading"}
    (event,) = (each for each in build_bare_site(tmp_path, *runs).json["events"] if each["kind"] == "broke")
    assert (event["certainty"], event["cause"]) == ("confirmed", OS_UPDATE)


def test_six_cases_confirm_each_other_after_one_run(tmp_path):
    names = [f"c{n}" for n in range(20)]
    runs = [night(day, {name: FAIL if day and name in names[:6] else PASS for name in names}) for day in (0, 1)]
    assert events(tmp_path, runs) == [("broke", "confirmed", 1, names[:6], True)]


def test_copies_of_one_attempt_count_once(tmp_path):
    runs = course(*[PASS] * 4, FAIL, PASS, *[PASS] * 4, FAIL, FAIL, updates=[10])
    assert events(tmp_path / "sampled", runs) == [("broke", "confirmed", 10, ["a"], True)]
    for run in runs:
        run["sampling"]["temperature"] = 0
    assert [each for each in events(tmp_path / "fixed", runs) if each[1] == "confirmed"] == []


def test_an_added_or_edited_case_has_no_past(tmp_path):
    def cases(day):
        late = [make_case("added", FAIL), make_case("edited", FAIL, input="Harder")]
        return [make_case("steady", PASS), *(late if day >= 10 else [make_case("edited", PASS)])]

    assert events(tmp_path, [night(day, cases(day), [10]) for day in range(14)]) == []


def test_doing_what_a_suspected_event_asks_settles_it(tmp_path):
    (event,) = build_bare_site(tmp_path, *course(PASS, FAIL, updates=[1])).report.events
    repeats = int(str(event.sentence).partition("run again with ")[2].split()[0])
    rerun = night(2, {"a": ["no"] * repeats, "steady": PASS}, [1])
    assert events(tmp_path, [rerun]) == [("broke", "confirmed", 1, ["a"], True)]


@pytest.mark.parametrize(
    ("latencies", "updates", "expected"),
    [
        ([200] * 8 + [400], [8], [("slower", "confirmed", 8, [], True)]),
        ([200] * 8 + [400], [], [("slower", "suspected", 8, [], True)]),
        ([200] * 8 + [400] * 3, [], [("slower", "suspected", 8, [], True)]),
        ([200] * 8 + [400] * 3 + [200], [], []),
        ([200] * 8 + [400] * 5, [], [("slower", "confirmed", 8, [], True)]),
        ([200] * 8 + [900] + [200] * 3, [], []),
        ([200] * 8 + [220] * 8, [8], []),
        ([2] * 8 + [4] * 8, [8], []),
        ([0] * 8, [4], []),
        (
            [200] * 8 + [400] * 4 + [200] * 4,
            [8, 12],
            [("faster", "confirmed", 12, [], True), ("slower", "confirmed", 8, [], False)],
        ),
    ],
)
def test_latency(tmp_path, latencies, updates, expected):
    assert events(tmp_path, timed(*latencies, updates=updates)) == expected


def test_slow_cases_that_were_added_slow_nothing(tmp_path):
    slow = [make_case(name, PASS, latency_ms=2000) for name in "xyz"]
    runs = [night(day, [make_case("a", PASS), *slow * (day >= 8)], [8]) for day in range(12)]
    assert events(tmp_path, runs) == []


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (JSON, f"```json\n{JSON}\n```", ("now", "code fence")),
        (f"```json\n{JSON}\n```", JSON, ("no longer", "code fence")),
        (JSON, f"Here is the JSON that you asked for, with every one of its fields: {JSON}", ("no longer", "JSON")),
    ],
)
@pytest.mark.parametrize("config", ["", "suites.suite.publish = 'verdicts'"])
def test_a_new_format_is_named(tmp_path, before, after, words, config):
    runs = [night(day, {name: [after if day >= 5 else before] * 3 for name in "abc"}, [5]) for day in range(9)]
    report = build_bare_site(tmp_path, *runs, config=config, fail_on=["format-change"]).report
    assert [(e.kind, len(e.cases)) for story in report.stories for e in story.events] == [("format", 3)]
    assert says(report.gate.summary, *words)
    assert ("fence" in report.gate.summary) is ("```" in before + after)
    assert not report.gate.passed


UNANSWERED = [f"c{n}" for n in range(24)]


@pytest.mark.parametrize(
    ("bad_nights", "expected"),
    [
        ([9], [("unanswered", "suspected", 9, UNANSWERED, True)]),
        ([7, 8, 9], [("unanswered", "confirmed", 7, UNANSWERED, True)]),
        ([4], []),
    ],
)
def test_failing_requests(tmp_path, bad_nights, expected):
    runs = [night(d, {f"c{n}": SILENT if d in bad_nights and n < 24 else PASS for n in range(30)}) for d in range(10)]
    assert events(tmp_path, runs) == expected


@pytest.mark.parametrize(("nights", "on_overview"), [(14, True), (16, False)])
def test_only_a_break_outlasts_two_weeks(tmp_path, nights, on_overview):
    runs = [
        night(day, [make_case("a", FAIL if day >= 8 else PASS, latency_ms=400 if day >= 8 else 200)], [8])
        for day in range(8 + nights)
    ]
    site = build_site(tmp_path, *runs, fail_on=["slower"])
    assert [each.kind for each in site.report.changes] == ["broke", *["slower"] * on_overview, "noise"]
    assert site.report.gate.passed is not on_overview
    assert "2.0 times slower" in site.text(site.report.series[0].page)


@pytest.mark.parametrize(
    ("results", "red"),
    [
        ((PASS, FAIL), ["suspected-regression"]),
        ((*[PASS] * 7, FAIL, FAIL), ["suspected-regression", "confirmed-regression"]),
    ],
)
def test_which_gates_are_red(project, results, red):
    write_runs(project / "proctor-results", *course(*results))
    gates = ["suspected-regression", "confirmed-regression", "slower", "format-change"]
    assert [gate for gate in gates if proctor("check", "--fail-on", gate).exit_code] == red


def test_a_confirmed_event_that_is_not_gated_is_in_the_headline(tmp_path):
    gate = build_bare_site(tmp_path, *course(*[PASS] * 7, FAIL, updates=[7])).report.gate
    assert gate.passed
    assert says(gate.headline, "1 case", "broke", "test-model", "OS update", "not gated")


def test_one_update_is_told_apart_where_it_is_gated_and_where_it_is_not(tmp_path):
    runs = [run for name in "xy" for run in course(*[PASS] * 7, FAIL, updates=[7], model=name, backend=name)]
    config = "gate = { fail_on = ['confirmed-regression'], ignore = [{ model = 'y' }] }"
    report = build_bare_site(tmp_path, *runs, config=config).report
    told = {each.events[0].since.label: (each.gated, "not gated" in str(each.detail)) for each in report.stories}
    assert told == {"x": (True, False), "y": (False, True)}
    assert report.gate.reasons == tuple(each for each in report.section("changes") if each.gated)


def test_a_figure_needs_only_to_be_listed(tmp_path, monkeypatch):
    longer = EventType(
        kind="longer", precedence=2, worse=True, plural="", fail_on=("slower",), title="{where} got wordier"
    )
    words = WatchedFigure(
        name="words",
        value=lambda run: len(run.cases["a"].attempts[0].output.split()),
        scale="log",
        spread=0.1,
        least_step=0.2,
        unit="words",
        rise=longer,
        fall=None,
    )
    monkeypatch.setattr(finder, "FIGURES", (words,))
    runs = [night(day, [make_case("a", text, text)], [8]) for day, text in enumerate(["a b c"] * 8 + ["a b c " * 3])]
    site = build_site(tmp_path, *runs, fail_on=["slower"])
    assert says(site.report.gate.headline, "wordier", "OS update")
    assert not site.report.gate.passed
    assert [(each["kind"], each["latencyMs"]) for each in site.json["events"]] == [("longer", None)]
    assert "<polyline" in site.text("index.html") and "3 → 9 words" in site.text("index.html")


def test_accepting_a_slowdown_accepts_no_break_and_the_reverse(tmp_path):
    runs = [
        night(day, [make_case("a", FAIL if day >= 8 else PASS, latency_ms=400 if day >= 8 else 200)], [8])
        for day in range(10)
    ]
    gate = "[gate]\nfail_on = ['confirmed-regression', 'slower']\n"
    _, broke, slower, _ = build_bare_site(tmp_path, *runs, config=gate).report.gate.accept_line.split("\n")
    for entries, still_open in [(broke, ["slower"]), (slower, ["broke"]), (broke + slower, [])]:
        report = build_bare_site(tmp_path, config=f"{gate}accept = [{entries}]").report
        assert [each.kind for each in report.events if each.open] == still_open
        assert report.gate.passed is (not still_open)


@pytest.mark.parametrize("prompt", ["v1", "v2"])
def test_new_runs_are_weighed_against_the_baselines_whole_history(tmp_path, prompt):
    def results(day, new):
        return {
            "old": FAIL if day >= 10 else PASS,
            "flaky": FAIL if day == 21 else [PASS, FLAKY, STRAY][day % 3],
            "a": FAIL if new else PASS,
        }

    past = [night(day, results(day, new=False)) for day in range(21)]
    write_runs(tmp_path / "main", *past)
    new = [night(day, results(day, new=True), prompt=prompt) for day in ([21] if prompt == "v2" else [21, 22])]
    site = build_bare_site(tmp_path, *past, *new, baseline=tmp_path / "main", fail_on=["confirmed-regression"])
    (event,) = (each for each in site.json["events"] if each["certainty"] == "confirmed")
    assert event["cases"] == ["a"]
    assert [each["what"] for each in event["cause"]] == ["prompt"] * (prompt == "v2")
    assert not site.report.gate.passed
    assert says(site.report.gate.summary, "baseline", "1 broken")


def test_a_comparison_marks_known_flaky_cases(tmp_path):
    site = build_site(tmp_path, *course(FLAKY, PASS, STRAY, PASS, FAIL))
    assert [each["flaky"] for each in site.json["comparisons"][-1]["changes"]] == [True]
    assert ">Flaky<" in site.text(site.report.comparisons[-1].page)
    assert not build_bare_site(tmp_path / "sound", *course(*[PASS] * 4, FAIL)).json["comparisons"][-1]["changes"][0][
        "flaky"
    ]


@pytest.mark.parametrize("recovered", [FLAKY, FAIL])
def test_seven_breaks_against_one_recovery_are_no_trade_off(tmp_path, recovered):
    names = [f"c{n}" for n in range(7)]
    runs = night(0, {"x": recovered} | dict.fromkeys(names, PASS)), night(1, {"x": PASS} | dict.fromkeys(names, FAIL))
    (comparison,) = build_bare_site(tmp_path, *runs).report.comparisons
    assert comparison.trade_off is None
    assert comparison.pass_rate_delta.high < 0
    assert "Too few" not in comparison.evidence


def test_an_improved_case_hides_neither_a_slowdown_nor_failed_requests(tmp_path):
    before = [make_case(f"c{n}", PASS if n else FAIL) for n in range(30)]
    after = [make_case(f"c{n}", PASS if n < 6 else SILENT, latency_ms=300) for n in range(30)]
    site = build_site(tmp_path, night(0, before), night(1, after))
    page = site.text(site.report.comparisons[0].page)
    assert "3.0 times slower" in page
    assert "72 of 90 requests failed" in page
    assert {"slower", "unanswered"} <= {each.kind for each in site.report.events}


def test_a_second_break_does_not_reopen_the_first(tmp_path):
    found = events(tmp_path, course(*[PASS] * 10, *[FAIL] * 3, *[PASS] * 12, *[FAIL] * 3, updates=[10, 13, 25]))
    assert [(night, is_open) for kind, _, night, _, is_open in found if kind == "broke"] == [(25, True), (10, False)]


@pytest.mark.parametrize(("broken", "certainty"), [(9, "suspected"), (14, "confirmed")])
def test_many_cases_break_with_one_attempt_a_run(tmp_path, broken, certainty):
    runs = [night(day, {f"c{n}": "no" if day and n < broken else "yes" for n in range(60)}, [1]) for day in (0, 1)]
    assert [(each[1], len(each[3])) for each in events(tmp_path, runs)] == [(certainty, broken)]


def test_several_failures_on_the_eve_are_no_stray(tmp_path):
    runs = [night(d, {name: "no" if d >= 9 and name != "d" else "yes" for name in "abcd"}, [10]) for d in range(16)]
    assert events(tmp_path, runs) == [("broke", "confirmed", 9, ["a", "b", "c"], True)]


def test_an_update_that_is_rolled_back_and_applied_again(tmp_path):
    models = ["m1"] * 10 + ["m2"] * 5 + ["m1"] * 10 + ["m2"] * 5
    runs = [night(d, [make_case("a", PASS, latency_ms=500 * int(m[1]))], model=m) for d, m in enumerate(models)]
    assert ("slower", "confirmed", 25, [], True) in events(tmp_path, runs)


def test_history_shows_what_the_gate_found_against_a_baseline(tmp_path):
    write_runs(tmp_path / "main", *course(*[["yes"]] * 19, ["no"]))
    new = course(*[["no"]] * 26)[20:]
    site = build_site(tmp_path, *new, baseline=tmp_path / "main", fail_on=["confirmed-regression"])
    assert not site.report.gate.passed, "one stray failure in the baseline does not make the break an old one"
    assert "1 case broke" in site.text(site.report.series[0].page)
    assert ">Broke<" in site.text("history.html")
