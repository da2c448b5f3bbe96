"""The example package, installed as a user would install it."""

import json

import pytest

from support.commands import proctor_process
from support.installing import pip_install, run_python
from support.needs import ROOT

EXAMPLE = ROOT / "examples/proctor-site-example"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return pip_install(EXAMPLE, tmp_path_factory.mktemp("example"))


def test_a_build_uses_each_kind(installed, tmp_path):
    run_python("-m", "proctor_site", "build", "-c", EXAMPLE / "sample/proctor-site.toml", cwd=tmp_path, env=installed)

    def text(path):
        return (tmp_path / "site" / path).read_text(encoding="utf-8")

    (run,) = json.loads(text("report.json"))["runs"]
    assert (run["file"], run["requests"]) == ("replies.answers.jsonl", {"answered": 4, "total": 5})
    assert run["ratios"] == {"keywords": {"numerator": 5, "denominator": 6}}
    assert "The answer is only a greeting." in text("cases/replies/hours.html")
    assert text("todo.txt") == "replies/refund on imaginary-model: failed\nreplies/hours on imaginary-model: failed\n"
    assert "Median words" in text("suites/replies.html")
    assert "Set in the paper theme" in text("index.html")
    assert "Georgia" in text("assets/site.css")


def test_its_check_and_its_command(installed, tmp_path):
    config = ("-c", EXAMPLE / "sample/proctor-site.toml")
    checked = proctor_process("check", *config, "--fail-on", "enough-cases", cwd=tmp_path, env=installed)
    assert (checked.returncode, "Cases graded: 4, of 5 needed." in checked.stdout) == (1, True)
    listed = proctor_process("failing", *config, cwd=tmp_path, env=installed)
    assert (listed.returncode, sorted(listed.stdout.split())) == (0, ["replies/hours", "replies/refund"])


def test_its_reader_names_a_bad_line(installed, tmp_path):
    (tmp_path / "x.answers.jsonl").write_text('\n{"id": 1}\n')
    result = proctor_process("check", ".", cwd=tmp_path, env=installed)
    assert result.returncode == 2
    assert "x.answers.jsonl: line 2 needs id" in result.stderr
