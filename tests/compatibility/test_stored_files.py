"""Files stored with the first release give what they gave then. More fields and more pages are no break."""

import shutil
from pathlib import Path

import pytest

from proctor_site import build, run_suite
from support.stored import cut_to, read_json

STORED = Path(__file__).with_name("stored")
EXPECTED = read_json(STORED / "expected.json")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def _stored(project):
    shutil.copytree(STORED, project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("site"))


def assert_as_released(name, actual):
    assert cut_to(EXPECTED[name], actual) == EXPECTED[name]


def test_runs_a_sheet_a_config_and_a_plugin_give_the_same_figures_and_pages():
    shutil.rmtree("cache")
    build()
    assert_as_released("report.json", read_json("site/report.json"))
    assert_as_released("tally.txt", Path("site/tally.txt").read_text())
    assert [address for address in EXPECTED["addresses"] if not Path("site", address).is_file()] == []


def test_the_grader_cache_still_answers(monkeypatch):
    monkeypatch.setenv("CACHE_ONLY", "1")
    assert build(output=None).faults == ()
    shutil.rmtree("cache")
    assert build(output=None).faults


def test_a_suite_gives_the_same_run():
    (path,) = run_suite("suite.toml", "echo", output="new")
    assert_as_released("suite.toml", read_json(path))


def test_an_unfinished_run_keeps_its_answers(monkeypatch):
    monkeypatch.setenv("ANSWER", "asked again")
    (path,) = run_suite("suite.toml", "echo", output="unfinished")
    assert_as_released("unfinished", read_json(path))
    assert list(Path("unfinished").iterdir()) == [path]


def test_a_site_that_the_release_wrote_is_replaced():
    shutil.copytree(STORED / "site", "site")
    for name in Path("site/.proctor-site").read_text(encoding="utf-8").splitlines()[1:]:
        Path("site", name).parent.mkdir(parents=True, exist_ok=True)
        Path("site", name).touch()
    build()
    assert read_json("site/report.json")["runs"]
