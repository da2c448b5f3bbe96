"""Which columns are slices, their counts, and changes that are concentrated in one."""

import random

import pytest

from proctor_site.analyse.compare.concentration import concentration
from proctor_site.model.slices import Slice
from proctor_site.testing import make_case
from support.bare_site import build_bare_site
from support.series import FAIL, PASS, on_day

GERMAN = {f"c{number}" for number in range(6)}


def cases(failing=(), described=True):
    names = [f"c{number}" for number in range(14)]
    metadata = {name: {"language": "de" if name in GERMAN else "en"} for name in names} if described else {}
    return [make_case(name, FAIL if name in failing else PASS, metadata=metadata.get(name)) for name in names]


def test_labels_and_tags_are_slices_in_every_run_and_free_text_is_not(tmp_path):
    rows = ["a,de,one,x,red; big", "b,de,two,x,red", "c,en,three,x,", "d,en,four,y,", "e,,five,y,"]
    site = build_bare_site(
        tmp_path,
        on_day(1, {"a": "yes", "c": "no"}),
        on_day(2, {"a": "yes", "b": "no", "c": None, "d": "yes", "e": "no"}),
        config="suites.suite.cases = 'cases.csv'",
        files={"cases.csv": "\n".join(["id,language,note,facts,Tags", *rows])},
    )
    old, new = (
        {column: {value: tuple(n.values()) for value, n in values.items()} for column, values in run["slices"].items()}
        for run in site.json["runs"]
    )
    assert new == {"language": {"de": (1, 1, 0), "en": (1, 0, 1)}, "Tags": {"big": (1, 0, 0), "red": (1, 1, 0)}}
    assert old["language"] == {"de": (1, 0, 0), "en": (0, 1, 0)}
    assert list(site.json["runs"][0]["slices"]["language"]["de"]) == ["passed", "failed", "notGraded"]


@pytest.mark.parametrize(("failing", "named"), [(GERMAN - {"c0"}, True), ({"c0", "c1", "c2", "c7", "c8"}, False)])
def test_a_comparison_names_the_slice_that_a_prompt_made_worse(tmp_path, failing, named):
    site = build_bare_site(tmp_path, on_day(1, cases()), on_day(1, cases(failing, described=False), prompt="v2"))
    (comparison,) = site.json["comparisons"]
    assert ("language “de”: 5 of its 6 cases" in (comparison["concentration"] or "")) is named
    assert any(each.kind == "slice" and each.brief for each in site.report.findings) is named


def test_an_event_names_the_slice_and_a_new_prompt_text_as_its_cause(tmp_path):
    runs = [on_day(day, cases(GERMAN if day > 5 else ()), prompt_text=f"{day > 5} {{input}}") for day in range(1, 8)]
    site = build_bare_site(tmp_path, *runs)
    (event,), (story,) = site.json["events"], site.report.stories
    assert [each["what"] for each in event["cause"]] == ["prompt text"]
    for told in (event["text"], str(story.detail)):
        assert ("the prompt text changed" in told, "language “de”: 6 of its 6 cases" in told) == (True, True)


def test_shards_are_compared_by_the_slices_of_all_their_cases(tmp_path):
    later = cases(GERMAN)
    runs = [on_day(1, cases()), on_day(2, later[::2]), on_day(2, later[1::2])]
    (comparison,) = build_bare_site(tmp_path, *runs).json["comparisons"]
    assert "6 of its 6 cases" in comparison["concentration"]


def test_changes_that_fall_at_random_are_rarely_pinned_on_a_slice():
    chance, keys = random.Random(0), [str(number) for number in range(30)]
    slices = [Slice("", "tags", str(n), frozenset(chance.sample(keys, chance.randint(4, 15)))) for n in range(20)]
    found = [concentration(slices, set(chance.sample(keys, chance.randint(3, 6))), set(keys)) for _ in range(500)]
    assert 0 < sum(map(bool, found)) <= 50


def test_values_that_differ_only_in_letter_case_are_one_slice(tmp_path):
    def slices(name, *languages):
        described = [make_case(f"c{n}", PASS, metadata={"language": each}) for n, each in enumerate(languages)]
        (suite,) = build_bare_site(tmp_path / name, on_day(1, described)).report.suites
        return [(each.id, each.value, len(each.keys)) for each in suite.slices]

    assert slices("mixed", "de", "DE", "De", "en", "en") == slices("clean", "de", "de", "de", "en", "en")
    assert [each[1:] for each in slices("again", "de", "DE", "en", "EN")] == [("de", 2), ("en", 2)]
