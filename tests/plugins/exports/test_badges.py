import re
from xml.etree import ElementTree

from plugins.exports.export_site import MIXED, exported, hostile_site, undated_sheets
from proctor_site.testing import make_run

SVG = "{http://www.w3.org/2000/svg}"
GREEN, RED, AMBER, GREY = "#1a7f37", "#cf222e", "#9a6700", "#656d76"


def badges(site, pattern):
    """The words and the colour of each."""
    roots = [ElementTree.parse(path).getroot() for path in (site.folder / "badges").glob(pattern)]
    return sorted((root.findtext(f"{SVG}title"), root.findall(f".//{SVG}rect")[-1].get("fill")) for root in roots)


def test_a_clean_pass_is_green(tmp_path):
    site = exported(tmp_path, make_run({"a": "yes"}), config='renderers = [{ use = "badges", label = "on device" }]')
    assert badges(site, "**/*.svg") == [
        ("on device: passed", GREEN),
        ("suite · v1 · test-model: pass · 1/1 passed", GREEN),
        ("suite: 1/1 runs pass", GREEN),
    ]


def test_a_pass_with_gaps_names_them_and_is_not_green(tmp_path):
    assert badges(exported(tmp_path, make_run(MIXED, suite_passed=True)), "**/*.svg") == [
        ("evaluations: passed · 1/4 not graded · 5/8 answered", AMBER),
        ("suite · v1 · test-model: pass · 2/3 passed · 1/4 not graded · 5/8 answered", AMBER),
        ("suite: 1/1 runs pass · 1/4 not graded · 5/8 answered", AMBER),
    ]


def test_no_graded_case_is_no_data(tmp_path):
    site = exported(tmp_path, make_run({"a": None}))
    assert badges(site, "series/*") == [
        ("suite · v1 · test-model: fail · no data · 1/1 not graded · 0/1 answered", RED)
    ]
    assert badges(site, "gate.svg") == [("evaluations: failed · 1/1 not graded · 0/1 answered", RED)]


def test_sheets_with_no_condition_are_grey_and_show_both_ratios(tmp_path):
    site = undated_sheets(tmp_path)
    assert [colour for _, colour in badges(site, "**/*.svg")] == [GREY] * 4
    assert badges(site, "series/*")[0][0].endswith("supported 3/4 · coverage 2/10")


def test_an_address_outlives_a_new_run_and_a_new_model(tmp_path):
    before = exported(tmp_path, make_run({"a": "yes"})).text("badges.md")
    site = exported(tmp_path, make_run({"a": "no"}, model="newer", started_at="2026-01-02T12:00:00Z"))
    paths = re.findall(r"\((badges/.*?)\)", before)
    assert len(paths) == 3
    assert all(RED in site.text(path) for path in paths)


def test_the_snippets_use_the_sites_address(tmp_path):
    site = exported(tmp_path, make_run({"a": "yes"}), site_url="https://example.org/r")
    assert "[![evaluations](https://example.org/r/badges/gate.svg)](https://example.org/r/index.html)" in site.text(
        "badges.md"
    )


def test_any_text_stays_text(tmp_path):
    site = hostile_site(tmp_path)
    (path,) = (site.folder / "badges/suites").iterdir()
    root = ElementTree.parse(path).getroot()
    assert root.findtext(f".//{SVG}text").startswith("<script>]]>&amp;\"' \\x00\\x1b[2J")
    assert root.find(f".//{SVG}script") is None
    assert len(badges(site, "**/*.svg")) == 3
    assert "<" not in site.text("badges.md")
