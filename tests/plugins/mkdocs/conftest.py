"""This folder is named like the package that it tests, so the fixtures are here rather than in a module to import."""

import pytest

from proctor_site.testing import make_run, write_runs
from support.needs import need_module


@pytest.fixture(autouse=True)
def _extra():
    # Not "mkdocs" alone: this folder would pass for that.
    need_module("mkdocs.plugins", "mkdocs")


@pytest.fixture
def docs(tmp_path):
    """Writes a team's docs, beside a run that fails its gate. Returns their mkdocs.yml."""

    def write(pages, plugin="{}", more=""):
        folder = tmp_path / "team"
        theme = "theme: {name: mkdocs, highlightjs: false}"
        files = {"mkdocs.yml": f"site_name: Team\n{theme}\nplugins: [{{proctor: {plugin}}}]\n{more}"}
        for name, text in (files | {f"docs/{name}": text for name, text in pages.items()}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        write_runs(folder / "proctor-results", make_run({"good": "yes", "bad": "no"}, suite="tickets"))
        return folder / "mkdocs.yml"

    return write
