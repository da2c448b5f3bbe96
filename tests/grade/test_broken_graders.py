"""A broken grader or normalizer never gives a green build."""

import pytest

from proctor_site.testing import make_run
from support.commands import proctor
from support.plugin_files import attempts, built, registering, verdicts

NONSENSE = [
    ("graders", "1 / 0", "ZeroDivisionError"),
    ("graders", "__import__('sys').exit(0)", "SystemExit"),
    ("graders", "None", "not a Grade"),
    ("graders", "True", "not a Grade"),
    ("graders", "Grade.passed(score=float('nan'))", "score nan"),
    ("graders", "Grade.passed(score=1.5)", "score 1.5"),
    ("graders", "Grade('passed')", "needs a Status"),
    ("graders", "Grade.passed(ratios={'r': (3, 2)})", "3 of 2"),
    ("normalizers", "1 / 0", "ZeroDivisionError"),
    ("normalizers", "None", "not text or Rejected"),
]


def breaking_on_no(hook, expression):
    healthy = "Grade.passed()" if hook == "graders" else "answer.output"
    return registering(hook, "mine", f"lambda: lambda answer: {expression} if answer.output == 'no' else {healthy}")


@pytest.mark.parametrize(("hook", "expression", "message"), NONSENSE)
def test_the_result_is_not_graded_and_the_gate_fails(tmp_path, hook, expression, message):
    uses = 'graders = ["mine"]' if hook == "graders" else 'normalizers = ["mine"]\ngraders = ["exactMatch"]'
    config = f"{uses}\ndevice_graders = false\npass_when = {{ score = 0 }}"
    site = built(tmp_path, breaking_on_no(hook, expression), config, make_run({"a": "yes", "b": ["no", "no"]}))
    (fault,) = site.report.faults
    assert (fault.count, fault.culprit) == (2, f"{hook[:-1]} 'mine' of plugin 'mine.py'")
    assert message in fault.message
    assert [str(each.status) for each in attempts(site).values()] == ["passed", "not graded"]
    assert site.json["gate"]["passed"] is False


def test_the_site_is_written_with_the_error_and_its_count(project):
    run = make_run({"a": ["no"] * 3})
    built(project, breaking_on_no("graders", "1 / 0"), 'graders = ["mine"]', run, pages=True)
    result = proctor("build", "-o", "again")
    assert result.exit_code == 1
    for text in (result.stdout, (project / "again/index.html").read_text(encoding="utf-8")):
        assert "broke on 3 answers" in text
        assert "ZeroDivisionError" in text


@pytest.mark.parametrize("escape", ["", 'gate.ignore = [{ suite = "suite" }]', 'gate.accept = [{ case = "a" }]'])
def test_neither_a_device_pass_nor_negating_nor_the_config_hides_it(tmp_path, escape):
    plugin = registering("graders", "mine", "lambda: lambda answer: 1 / 0")
    site = built(tmp_path, plugin, 'graders = [{ use = "mine", negate = true }]', top=escape)
    assert verdicts(attempts(site)["a"]) == {"exactMatch": "passed", "not(mine)": "not graded"}
    assert not site.report.gate.passed


def test_declining_to_grade_is_no_fault(tmp_path):
    plugin = registering("graders", "mine", "lambda: lambda answer: Grade.not_graded('no opinion')")
    report = built(tmp_path, plugin, 'graders = ["mine"]').report
    assert report.faults == ()
    assert ["decided none" in str(reason) for reason in report.gate.reasons] == [True]
