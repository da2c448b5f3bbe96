"""A count that links to a page is the same on that page."""

import html
import re
from collections import Counter
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from benchmarks.histories import History
from proctor_site.testing import build_site, make_case
from support.series import FAIL, PASS, on_day
from support.simulated import run_files

NOISY = History(6, series=3, cases=24, flaky=0.6, updates=(3,), changes={3: (5, 0)})
CALM = History(2, series=2, cases=20, flaky=0.4, repeat=2)
CHANGES = r"\d+ (regressed|improved|shifted|drifted|in disagreement|not comparable|edited|added|removed)\b.*"


@pytest.fixture(scope="module", params=["one suite", "two suites"])
def site(request, tmp_path_factory):
    runs = run_files(NOISY, 1) + (run_files(CALM, 2, "calm") if request.param == "two suites" else [])
    return build_site(tmp_path_factory.mktemp("counted"), *runs)


def plain_text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def counted_links(site):
    """Every link of every page whose text begins with a count, as its text and address."""
    found = set()
    for file in [*site.folder.rglob("*.html"), site.folder / "report.md"]:
        links = re.findall(r'(?s)<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', file.read_text())
        links += [(address, text) for text, address in re.findall(r"\[([^]]*)\]\(([^)]*)\)", file.read_text())]
        found |= {(plain_text(text), urljoin(file.as_uri(), html.unescape(address))) for address, text in links}
    return sorted(each for each in found if re.match(r"(?i)(all )?\d+(/\d+| [a-z])", each[0]))


def test_every_counted_link_opens_as_many_as_it_says(page, site):
    followed = Counter()
    for text, address in counted_links(site):
        numbers = [int(each) for each in re.findall(r"\d+", text)]
        file, _, anchor = address.partition("?")[0].removeprefix(f"{site.folder.as_uri()}/").partition("#")
        target = site.text(file)
        if "?show=" in address:
            kind = address.rpartition("=")[2]
            page.goto(address)
            expect(page.locator("#cases tbody[id]:visible"), text).to_have_count(numbers[0])
            expect(page.locator("[aria-pressed=true] span"), text).to_have_text(str(numbers[0]))
        elif re.fullmatch(r"All \d+ cases", text):
            kind = "cases"
            assert target.count('<tbody id="case-') == numbers[0], text
        elif re.fullmatch(CHANGES, text):
            kind = "changes"
            listed = [section.count('<tr id="c') for section in target.split("<section data-group>")[1:]]
            assert listed == [int(each) for each in re.findall(r"\d+", re.sub(r"\(.*?\)", "", text))], text
        elif file.startswith("runs/") and anchor:
            kind = "attempts"
            row = target.partition(f'<tr id="{anchor}"')[2].partition("</tr>")[0]
            passed = sum(each.count("<a id=") for each in row.split("<div>") if '<i class="p">' in each)
            assert [passed, row.count("<a id=")] == numbers, text
        elif file.startswith("runs/"):
            kind = "run"
            rows = target.count('<tr id="c')
            cases, requests = [rows - target.count('data-flags="failing'), rows], [target.count('<a id="c')] * 2
            assert numbers[:2] in (cases, requests), text
        elif anchor == "warnings":
            kind = "warnings"
            assert target.partition('id="warnings"')[2].partition("</section>")[0].count("<li>") == numbers[0]
        else:
            pytest.fail(f"Say how to check '{text}', which opens {file}.")
        followed[kind] += 1
    assert followed.keys() >= {"flaky", "flipped", "cases", "changes", "attempts", "run"}


def test_a_total_is_the_sum_of_the_lists_that_it_links_to(site):
    for flag, total in {"flaky": r"(\d+) cases are flaky", "flipped": r"(\d+) of \d+ cases flipped"}.items():
        shares = re.findall(rf'\?show={flag}">(\d+)', site.text())
        assert len(shares) == len(site.report.suites)
        assert sum(map(int, shares)) == int(re.search(total, site.text())[1])


def test_the_picker_lists_the_cases_of_the_page_that_it_links_to(page, tmp_path):
    prose = "A sampled sentence that runs on for rather more than twelve words, which is number {}"

    def cases(day, model):
        yield make_case("sampled", [prose.format(f"{model}{day}{n}") for n in range(3)])
        yield make_case("one-new-answer", ["no", "no", "no" if day < 2 else "never"])
        yield make_case("broke", PASS if day < 3 else FAIL)
        yield make_case("unlabelled", PASS, "yes" if model == "a" else None)
        yield from (make_case(f"steady-{n}", PASS) for n in range(6))

    runs = [on_day(day, list(cases(day, model)), model=model, backend=model) for day in (1, 2, 3) for model in "ab"]
    site = build_site(tmp_path, *runs, on_day(4, {"broke": PASS}, model="a", backend="a"))
    assert {each.kind for each in site.report.comparisons} == {"history", "variant"}
    for each in site.report.comparisons:
        for base, other in [(each.base, each.other), (each.other, each.base)]:
            page.goto((site.folder / "compare.html").as_uri() + f"?base={base.id}&other={other.id}")
            expect(page.locator(".built a")).to_have_attribute("href", each.page)
            listed = page.locator("#result .changes th > a").all_inner_texts()
            assert sorted(listed) == sorted(change.id for change in each.changes)
            assert page.inner_text("#result .lead").startswith(f"{len(listed)} of {len(listed) + each.unchanged} ")
