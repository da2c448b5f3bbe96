"""`[history] detail`."""

import json

import pytest

from proctor_site.testing import build_site, make_case, write_runs
from support.links import dead_links
from support.series import FAIL, FLAKY, PASS, SILENT, on_day

URL = "https://example.invalid/"


def month():
    """A break with no update on the 8th, a harmless update on the 15th, and a silent night before the last."""
    for day in range(1, 26):
        cases = {"a": FAIL if day >= 8 else PASS, "b": FLAKY if day % 3 else PASS, "c": FAIL if day > 3 else FLAKY}
        cases = dict.fromkeys(cases, SILENT) if day == 24 else cases
        yield on_day(day, cases, os=f"OS {1 + (day >= 15)}", suite_passed=True)


def days_with_pages(site):
    days = [run.run.started_at.day for run in site.report.runs if run.has_page]
    assert len(days) == len(list(site.folder.glob("runs/*.html")))
    return days


@pytest.mark.parametrize(("detail", "newest"), [(1, [23, 24, 25]), (5, [21, 22, 23, 24, 25])])
def test_the_newest_runs_and_both_sides_of_each_change_get_pages(tmp_path, detail, newest):
    site = build_site(tmp_path, *month(), config=f"history.detail = {detail}")
    assert days_with_pages(site) == [7, 8, 14, 15, *newest]


@pytest.mark.parametrize("gate", ["fail_on = ['confirmed-regression']", "scope = 'all'\nfail_on = ['removed-case']"])
def test_every_run_still_counts_and_no_link_is_dead(tmp_path, gate):
    def built(name, config):
        extra = on_day(4, [make_case("gone", PASS), make_case("a", PASS)], backend="other")
        runs = [*month(), extra, *(on_day(day, {"a": PASS}, backend="other") for day in range(5, 12))]
        config = f"renderers = ['junit', 'csv', 'badges']\n{config}\n[gate]\n{gate}"
        return build_site(tmp_path / name, *runs, config=config, site_url=URL)

    whole, short = built("whole", ""), built("short", "history.detail = 2")
    assert not short.report.gate.passed
    for key in ("gate", "events", "changes", "findings"):
        assert short.json[key] == whole.json[key]
    assert [run | {"page": ""} for run in short.json["runs"]] == [run | {"page": ""} for run in whole.json["runs"]]
    assert len(days_with_pages(short)) < len(days_with_pages(whole)) == 33
    assert dead_links(short.folder) == []
    assert all((short.folder / each["page"]).is_file() for key in ("runs", "comparisons") for each in short.json[key])
    menu = json.loads(short.text("data/index.js").partition(",")[2].rstrip(");\n"))
    offered = [run for _, runs in menu[0]["series"] for run, _ in runs]
    assert offered
    assert all(f'proctorData("{run}"' in short.text(f"data/{menu[0]['files'][run]}.js") for run in offered)
    series = short.report.series[0]
    assert short.text(series.page).count("L") >= len(series.timeline) - 3


def test_shards_and_a_baseline_keep_their_pages(tmp_path):
    def night(day):
        halves = [dict.fromkeys(names, FAIL if day == 9 else PASS) for names in ("abc", "def")]
        return [on_day(day, half) | {"startedAt": f"2026-01-0{day}T12:0{n}:00Z"} for n, half in enumerate(halves)]

    old = [run for day in range(1, 7) for run in night(day)]
    write_runs(tmp_path / "main", *old)
    runs = [*old, *night(7), *night(8), *night(9)]
    site = build_site(tmp_path, *runs, config="history.detail = 1", baseline=tmp_path / "main")
    assert days_with_pages(site) == [6, 6, 8, 8, 9, 9]
    assert dead_links(site.folder) == []


def test_a_single_page_is_the_same_with_it(tmp_path):
    pages = [
        build_site(tmp_path / str(number), *month(), config=f"theme = 'plain'\n{config}").text()
        for number, config in enumerate(["", "history.detail = 2"])
    ]
    assert pages[0] == pages[1]


def test_reruns_in_shards_link_to_their_pages_without_a_comparison(tmp_path):
    runs = [on_day(day, dict.fromkeys("abcdef", PASS)) for day in (1, 2, 4, 5)]
    runs += [on_day(3, {name: PASS}) | {"startedAt": f"2026-01-03T12:0{n}:00Z"} for n, name in enumerate("ab")]
    site = build_site(tmp_path, *runs, config="history.detail = 3")
    assert days_with_pages(site) == [3, 3, 4, 5]
    assert dead_links(site.folder) == []


def test_a_baseline_with_one_shard_of_a_night_leaves_no_dead_link(tmp_path):
    first, second = on_day(1, dict.fromkeys("abc", PASS)), on_day(1, dict.fromkeys("def", PASS))
    write_runs(tmp_path / "main", first)
    runs = [first, second, *(on_day(day, dict.fromkeys("abcdef", PASS)) for day in (2, 3, 4))]
    site = build_site(tmp_path, *runs, config="history.detail = 1", baseline=tmp_path / "main")
    assert days_with_pages(site) == [1, 3, 4]
    assert dead_links(site.folder) == []
