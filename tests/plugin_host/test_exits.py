import pytest

from proctor_site.testing import make_run, write_runs
from support.commands import proctor

PLUGIN = """
import sys
from proctor_site import Grade, hookimpl

class Grader:
    def __init__(self):
        {factory}
    def cache_key(self, answer):
        return {key}
    def __call__(self, answer):
        return Grade.passed()

@hookimpl
def proctor_graders():
    {hook}
    return {{"mine": Grader}}
"""


@pytest.mark.parametrize(
    ("place", "code", "exit_code"),
    [("hook", "sys.exit(0)", 2), ("factory", "sys.exit(0)", 2), ("key", "sys.exit(0)", 1), ("key", "None", 1)],
)
def test_a_plugin_that_bails_out_never_gives_a_green_build(project, place, code, exit_code):
    write_runs(project / "proctor-results", make_run({"a": "yes"}))
    (project / "mine.py").write_text(PLUGIN.format_map({"hook": "pass", "factory": "pass", "key": "1", place: code}))
    (project / "proctor-site.toml").write_text("plugins = ['mine.py']\nsuites.suite.graders = ['mine']")
    result = proctor("check")
    assert (result.exit_code, "plugin 'mine.py'" in result.output) == (exit_code, True)
