"""The two references list every name and option, and their examples are valid."""

import inspect
import re
import tomllib

import pytest

from proctor_site.plugin_host.options import checked_options
from proctor_site.plugin_host.registry import split_use
from proctor_site_backends import proctor_graders as model_graders
from proctor_site_graders import proctor_graders
from proctor_site_normalizers import proctor_normalizers
from support.needs import ROOT

FACTORIES = {"graders": proctor_graders() | model_graders(), "normalizers": proctor_normalizers()}


def page(kind):
    return (ROOT / "docs" / f"{kind}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in FACTORIES for name in FACTORIES[kind]])
def test_each_has_a_summary_and_a_row_with_its_options(kind, name):
    factory = FACTORIES[kind][name]
    assert len(factory.__doc__.splitlines()) == 1
    (options,) = re.findall(rf"^\| \[?`{name}`\S* \|(.*?)\|", page(kind), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", options)) == inspect.signature(factory).parameters.keys() - {"context"}


@pytest.mark.parametrize("kind", FACTORIES)
def test_the_examples_are_valid(kind, tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", page(kind), re.DOTALL)
    assert examples
    for suite in (suite for example in examples for suite in tomllib.loads(example)["suites"].values()):
        for key, factories in FACTORIES.items():
            for name, options in map(split_use, suite.get(key, ())):
                own = {option: value for option, value in options.items() if option not in ("name", "negate")}
                assert checked_options(factories[name], own, tmp_path).keys() == own.keys()
