"""One-file plugins to test with."""

from textwrap import dedent

from proctor_site.testing import build_site, make_run
from support.bare_site import build_bare_site

IMPORTS = "from pathlib import Path\nfrom proctor_site import *\n"


def registering(hook, name, factory, code=""):
    """A plugin whose `hook` registers one thing. `factory` is an expression, which may use what `code` defines."""
    return f"{IMPORTS}{dedent(code)}\n@hookimpl\ndef proctor_{hook}():\n    return {{{name!r}: {factory}}}\n"


def built(folder, plugin, suite_config, *runs, top="", pages=False):
    """A build with the plugin, and with `suite_config` under the suite."""
    config = f'plugins = ["mine.py"]\n{top}\n[suites.suite]\n{suite_config}'
    build = build_site if pages else build_bare_site
    return build(folder, *(runs or [make_run({"a": "yes"})]), config=config, files={"mine.py": plugin})


def attempts(site):
    """The first attempt of each case of the newest run."""
    return {key: case.attempts[0] for key, case in site.report.runs[-1].cases.items()}


def verdicts(attempt):
    return {result.name: str(result.status) for result in attempt.graders}
