"""Our plugins and themes use no more of a report than docs/api.md promises to anyone's."""

import inspect
import re
import sys
import typing

import msgspec
import pytest

from compatibility import surface
from proctor_site import Report, build
from proctor_site.testing import build_site, make_run
from support.needs import ROOT
from support.series import FAIL, FLAKY, PASS, SILENT, nights

OURS = [ROOT / "plugins", ROOT / "themes", ROOT / "examples/proctor-site-example/src"]
PROMISED = set(map(surface.owner_of, surface.documented_attributes()))


def shapes_in(hint, found):
    if inspect.isclass(hint) and issubclass(hint, msgspec.Struct) and hint not in found:
        found.add(hint)
        for inner in typing.get_type_hints(hint).values():
            shapes_in(inner, found)
    for inner in typing.get_args(hint):
        shapes_in(inner, found)
    return found


SHAPES = shapes_in(Report, set())
UNPROMISED = {(shape, name) for shape in SHAPES for name in dir(shape) if not name.startswith("_")} - PROMISED


@pytest.fixture
def users(monkeypatch):
    """The unpromised attributes that are read, each with the file that read it."""
    found = set()

    def recording(value, name):
        if (type(value), name) in UNPROMISED:
            frame = sys._getframe(1)
            while frame.f_globals.get("__name__", "").startswith("jinja2"):
                frame = frame.f_back
            found.add((frame.f_code.co_filename, f"{type(value).__name__}.{name}"))
        return object.__getattribute__(value, name)

    for shape in SHAPES:
        monkeypatch.setattr(shape, "__getattribute__", recording)
    return lambda *folders: sorted(each for each in found if each[0].startswith(tuple(map(str, folders))))


@pytest.mark.parametrize("theme", ["default", "plain"])
def test_a_build_reads_only_promised_attributes(tmp_path, users, theme):
    config = f"""
    theme = "{theme}"
    renderers = ["junit", "csv", "badges"]
    gate.fail_on = ["regression"]
    suites.suite = {{ normalizers = ["tidyText"], graders = [{{ use = "exactMatch", ignore_case = true }}] }}
    """
    runs = [*nights(FLAKY, PASS, SILENT, FAIL), make_run({"a": "YES", "steady": "no"}, platform="ios", model="other")]
    runs += [make_run({"a": "yes"}, suite="second", prompt=prompt) for prompt in ("v1", "v2")]
    build_site(tmp_path, *runs, config=config, site_url="https://example.org/")
    build(output=tmp_path / "sheets", config=ROOT / "examples/review-sheets/proctor-site.toml")
    build(output=tmp_path / "guide", config=ROOT / "examples/guide/proctor-site.toml")
    assert users(*OURS) == []


def test_a_template_that_reads_another_is_noticed(tmp_path, users):
    files = {"mine/history.html": "{{ report.runs[0].in_baseline }}"}
    build_site(tmp_path, *nights(PASS, PASS), config="custom_dir = 'mine'", files=files)
    assert users(tmp_path) == [(str(tmp_path / "mine/history.html"), "RunReport.in_baseline")]


def test_no_branch_names_an_unpromised_attribute():
    """For the code that those builds do not reach. A name that some other type promises cannot be told from it."""
    names = {name for _, name in UNPROMISED} - {name for _, name in PROMISED}
    pattern = re.compile(rf"""(?:\.|attr\(["']|attribute=["'])({"|".join(names)})\b""")
    files = [file for folder in OURS for suffix in ("py", "html") for file in folder.rglob(f"*.{suffix}")]
    assert names and files
    assert [(file.name, name) for file in files for name in pattern.findall(file.read_text(encoding="utf-8"))] == []
