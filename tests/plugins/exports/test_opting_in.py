import re

from plugins.exports.export_site import MIXED, RENDERERS, exported
from proctor_site.testing import make_run
from support.needs import ROOT

FILES = ("junit.xml", "runs.csv", "attempts.csv", "badges.md", "badges/gate.svg")
DOCS = (ROOT / "docs/exports.md").read_text(encoding="utf-8")


def test_nothing_is_exported_unless_asked_for(tmp_path):
    site = exported(tmp_path, make_run(MIXED), config="")
    assert not [name for name in FILES if (site.folder / name).exists()]


def test_the_config_in_the_docs_writes_the_files_and_columns_that_they_name(tmp_path):
    site = exported(tmp_path, make_run(MIXED), config=re.findall(r"```toml\n(.*?)```", DOCS, re.DOTALL)[0])
    assert all(site.text(name) and f"`{name}`" in DOCS for name in FILES)
    headers = [site.text(name).lstrip("\ufeff").splitlines()[0] for name in ("runs.csv", "attempts.csv")]
    assert not [column for column in ",".join(headers).split(",") if f"`{column}`" not in DOCS]


def test_withheld_text_is_in_no_export(tmp_path):
    site = exported(tmp_path, make_run({"a": "a secret"}), config=RENDERERS + 'suites.suite.publish = "verdicts"')
    assert not [name for name in FILES if "secret" in site.text(name)]
    assert "true,failed" in site.text("attempts.csv")
