from itertools import permutations

import pytest
from playwright.sync_api import expect

from proctor_site.analyse.compare.comparison import compare
from proctor_site.testing import build_site, make_case, make_run
from proctor_site_html.texts import markdown_view


def visible_cases(page):
    return page.locator("#cases tbody:visible th > a").all_inner_texts()


def test_filters_and_search_are_kept_in_the_address(page, eventful):
    page.goto((eventful.folder / "suites" / "suite.html").as_uri())
    assert visible_cases(page)[0] == "firm"
    assert "steady" not in visible_cases(page)
    for name, expected in {"Flaky": ["on-and-off", "shifted"], "Not graded": ["lost"], "Different": ["firm"]}.items():
        page.get_by_role("button", name=name).click()
        assert visible_cases(page) == expected
    page.get_by_role("button", name="All").click()
    page.get_by_role("searchbox").fill("STEADY")
    page.wait_for_url("**/suite.html?q=STEADY")
    page.reload()
    assert visible_cases(page) == ["steady"]


def test_search_reaches_across_pages(page, tmp_path):
    site = build_site(tmp_path, make_run([make_case(f"n{number}", "yes") for number in range(700)]))
    for address in ("suites/suite.html", site.report.runs[0].page):
        page.goto((site.folder / address).as_uri())
        page.get_by_role("searchbox").fill("n699")
        page.locator(".elsewhere a").click()
        page.wait_for_url(lambda url: ".3.html?q=n699#" in url)
        expect(page.locator(":is(tr, tbody)[id]:visible")).to_have_count(1)


def test_a_case_shows_folded_attempts_fields_and_a_safe_markdown_view(page, eventful):
    page.goto((eventful.folder / "cases/suite/field.html").as_uri())
    assert page.locator(".answer .tries b").all_inner_texts() == ["×3"]
    assert page.locator(".fields tbody tr").inner_text().split() == ["qty", "2", "3"]

    page.goto((eventful.folder / "cases/suite/fenced.html").as_uri())
    assert "After stripFences" in page.inner_text(".answer")
    assert "Passed here; failed on the device." in page.inner_text(".answer")

    page.goto((eventful.folder / "cases/suite/markdown.html").as_uri())
    expect(page.locator(".markdown strong")).to_be_hidden()
    page.get_by_text("View as Markdown").click()
    expect(page.locator(".markdown strong")).to_have_text("b")
    assert page.locator(".markdown :is(img, b, h1, [href^=javascript], [style])").count() == 0


def test_a_long_answer_is_cut_with_a_link_to_all_of_it(page, eventful):
    page.goto((eventful.folder / "cases/suite/long.html").as_uri())
    page.get_by_role("link", name="the full text").first.click()
    assert page.inner_text("body").split() == ["word"] * 1000


def test_huge_and_deeply_nested_answers_make_small_pages(tmp_path):
    answers = ["x " * 2_500_000, "[" * 100_000, "`" * 100_000, '{"a":' * 5000 + "1" + "}" * 5000, "> " * 50_000]
    runs = [
        make_run([make_case(f"c{n}", text + day, '{"a": 1}') for n, text in enumerate(answers)], started_at=day)
        for day in ("2026-01-01T00:00Z", "2026-01-02T00:00Z")
    ]
    assert max(page.stat().st_size for page in build_site(tmp_path, *runs).folder.rglob("*.html")) < 100_000


def test_any_two_runs_can_be_picked_and_the_address_keeps_them(page, eventful):
    first, *_, last = (run.id for run in eventful.report.runs if run.variant.platform == "android")
    page.goto((eventful.folder / "compare.html").as_uri())
    page.select_option("#base", first)
    page.select_option("#other", last)
    page.wait_for_url(f"**/compare.html?base={first}&other={last}")
    page.reload()
    expect(page.locator("#result section").first).to_contain_text("3/3 → 0/3 Firm")
    expect(page.locator("#result")).to_contain_text("Too few cases to tell")
    page.goto((eventful.folder / "compare.html").as_uri() + "?base=../x&other=gone")
    expect(page.locator("#result .notice").first).to_contain_text("not in this suite's report")


def test_the_browser_compares_as_the_build_does(page, eventful, samples):
    script = """async ([base, other, suite]) => {
      const data = {};
      window.proctorData = (name, value) => data[name] = value;
      for (const name of [base, other, suite]) await new Promise(onload =>
        document.head.append(Object.assign(document.createElement("script"), {src: `data/${name}.js`, onload})));
      const found = proctorChanges(data[base], data[other]);
      const changes = found.changes.map(each =>
        [data[suite][each.index][0], each.change, !!each.firm, each.drift ?? null]);
      return [changes.sort(), found.scoreDelta, found.pValue, found.latency];
    }"""
    for report, folder in [(eventful.report, eventful.folder), samples]:
        page.goto((folder / "compare.html").as_uri())
        expect(page.locator("#result .lead")).to_be_visible()
        for base, other in permutations([run for run in report.runs if run.run.suite == report.suites[0].name], 2):
            same = base.series_id == other.series_id or base.variant == other.variant
            built = compare("history" if same else "variant", base, other)
            changes, score_delta, p_value, latency = page.evaluate(script, [base.id, other.id, "suite-0"])
            assert sorted(changes) == sorted([each.id, each.change, each.firm, each.drift] for each in built.changes)
            assert (score_delta, p_value) == pytest.approx((built.score_delta, built.p_value))
            assert latency == [each.p50 for each in built.latency]


def test_with_many_suites_the_overview_tables_the_failing_ones_and_lists_the_rest(tmp_path):
    runs = [make_run({"a": "no" if number == 12 else "yes"}, suite=f"s{number}") for number in range(1, 13)]
    tables, _, rest = build_site(tmp_path, *runs).text().partition("Other suites")
    assert tables.count('<table class="figures">') == 10
    assert '<h2><a href="suites/s12.html">' in tables
    assert '<a href="suites/s11.html">s11</a></th><td>0 of 1</td>' in rest


def test_a_lone_fence_looks_the_same_with_and_without_the_parser():
    fence = "```json\n<b>&\n  two\n```"
    assert markdown_view(fence) == markdown_view(f"\n{fence}") == "<pre><code>&lt;b&gt;&amp;\n  two\n</code></pre>\n"
