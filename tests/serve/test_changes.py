import subprocess
import sys
from pathlib import Path

import pytest

from proctor_site import source_paths
from proctor_site.serve.changes import look, wait_for_change

CONFIG = """
runs = ["runs"]
plugins = ["graders.py"]
custom_dir = "custom"
logo = "logo.svg"
readers = { sheet = { mapping = "mapping.toml" } }

[suites.a]
graders = ["exactMatch", { use = "x", schema = "a.json", folders = ["examples"], texts = ["", "..", "\\u0000"] }]
"""


@pytest.fixture
def sources(project):
    for folder in ("runs/old", "custom/templates", "examples", "site"):
        (project / "app" / folder).mkdir(parents=True)
    (project / "app/config.toml").write_text(CONFIG)
    return [*source_paths(Path("app/config.toml")), Path("extra.txt")]


def test_everything_that_is_named_is_watched_and_nothing_else(project, sources):
    named = ["runs/old/a.json", "graders.py", "custom/templates/base.html", "logo.svg", "mapping.toml", "a.json"]
    named += ["examples/one.txt", "../extra.txt"]
    before = look(sources)
    for name in [*named, "notes.txt", "site/index.html", "runs/.a.json.swp", "runs/a.json~", "../notes.txt"]:
        (project / "app" / name).touch()
    assert {*map(Path, wait_for_change(sources, before, {}))} == {(project / "app" / n).resolve() for n in named}


def test_the_labels_beside_a_named_sheet_are_watched(project):
    Path("cards.csv").touch()
    assert Path("cards.toml") in source_paths(None, [Path("cards.csv")])


def test_a_deleted_run_is_a_change(project, sources):
    run = project / "app/runs/a.json"
    run.touch()
    before = look(sources)
    run.unlink()
    assert wait_for_change(sources, before, {}) == [str(run)]


def test_our_own_log_in_a_watched_folder_is_no_change(project):
    (project / "a.json").touch()
    script = (
        "from pathlib import Path; from proctor_site.serve.changes import wait_for_change\n"
        "print(*wait_for_change([Path()], {}, {}))"
    )
    with (project / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True, timeout=120)
    assert (project / "log").read_text().strip() == str(project / "a.json")
