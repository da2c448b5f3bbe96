"""The cache of slow graders, and their concurrency."""

import shutil

import pytest

from proctor_site import build
from proctor_site.testing import make_run
from support.bare_site import build_bare_site
from support.plugin_files import attempts, built, registering

SLOW = registering(
    "graders",
    "slow",
    "Slow",
    """
    from dataclasses import dataclass

    @dataclass
    class Slow:
        rubric: Path
        level: int = 1
        timeout: int = 1
        cache_ignores = ("timeout",)

        def cache_key(self, answer):
            return answer.output

        def __call__(self, answer):
            with self.rubric.with_name("calls.txt").open("a") as calls:
                calls.write(answer.output + " ")
            assert not self.rubric.with_name("outage").exists()
            return Grade.passed("fine", score=0.5, ratios={"r": (1, 2)}, fields={"f": True})
    """,
)


def rebuilt(folder, options="", plugin=SLOW, rubric="Be kind.", top=""):
    """The site, and the answers that the grader was really asked about."""
    config = (
        f'plugins = ["mine.py"]\n{top}\nsuites.suite.graders = [{{ use = "slow", rubric = "rubric.txt"{options} }}]'
    )
    files = {"mine.py": plugin, "rubric.txt": rubric, "calls.txt": ""}
    site = build_bare_site(folder, make_run({"a": ["yes", "yes"], "b": "no"}), config=config, files=files)
    return site, (folder / "calls.txt").read_text().split()


def test_each_distinct_answer_is_asked_about_once_and_a_rebuild_asks_nothing(tmp_path):
    (first, asked), (second, asked_again) = rebuilt(tmp_path), rebuilt(tmp_path)
    assert (asked, asked_again) == (["yes", "no"], [])
    assert attempts(first) == attempts(second)


@pytest.mark.parametrize(
    ("change", "calls"),
    [
        ({"options": ", level = 2"}, 2),
        ({"rubric": "Be strict."}, 2),
        ({"plugin": SLOW + "# edited"}, 2),
        ({"options": ", timeout = 9"}, 0),
        ({"options": ', negate = true, name = "other"'}, 0),
    ],
)
def test_the_key_holds_all_that_a_grade_depends_on_and_no_more(tmp_path, change, calls):
    rebuilt(tmp_path)
    assert len(rebuilt(tmp_path, **change)[1]) == calls


def test_a_committed_cache_works_in_another_checkout(tmp_path):
    rebuilt(tmp_path / "here", top='cache_dir = "grades"')
    shutil.copytree(tmp_path / "here/grades", tmp_path / "there/grades")
    assert rebuilt(tmp_path / "there", top='cache_dir = "grades"')[1] == []


def test_a_fault_is_not_kept_and_a_damaged_entry_is_replaced(tmp_path):
    (tmp_path / "outage").touch()
    assert rebuilt(tmp_path)[0].report.faults[0].count == 3
    (tmp_path / "outage").unlink()
    assert len(rebuilt(tmp_path)[1]) == 2
    next((tmp_path / ".proctor-cache").rglob("*.json")).write_text("{")
    assert [len(rebuilt(tmp_path)[1]) for _ in range(2)] == [1, 0]


def test_a_check_writes_no_cache(tmp_path):
    rebuilt(tmp_path)
    shutil.rmtree(tmp_path / ".proctor-cache")
    build(output=None, config=tmp_path / "proctor-site.toml")
    assert not (tmp_path / ".proctor-cache").exists()


def test_as_many_calls_run_at_once_as_it_declares(tmp_path):
    code = """
    import threading

    class Parallel:
        concurrency = 3
        together = threading.Barrier(3, timeout=60)

        def cache_key(self, answer):
            return answer.output

        def __call__(self, answer):
            self.together.wait()
            return Grade.passed(f"{answer.output} {threading.get_ident()}")
    """
    run = make_run({name: name for name in "abcdef"})
    site = built(tmp_path, registering("graders", "p", "Parallel", code), 'graders = ["p"]', run)
    outputs, threads = zip(*(each.graders[-1].rationale.split() for each in attempts(site).values()), strict=True)
    assert ("".join(outputs), len(set(threads))) == ("abcdef", 3)
