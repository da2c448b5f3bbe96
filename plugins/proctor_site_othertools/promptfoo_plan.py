"""How many tests a promptfoo config asks for."""

from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

from proctor_site_othertools.promptfoo_schema import Config, Output


class Plan(NamedTuple):
    """The tests and attempts of one column. Unless it is `exact`, the config names files that hold more."""

    tests: int
    attempts: int
    exact: bool


def repeat_of(output: Output) -> int:
    return max((output.runtime_options and output.runtime_options.repeat) or 1, 1)


def plan_of(output: Output) -> Plan:
    config, rows = output.config, output.results.results
    # An environment variable can turn expansion off, and only the rows show that.
    unexpanded = {name for row in rows for name, value in (row.test_case.vars or {}).items() if _is_choice(value)}
    tests = attempts = 0
    exact = True
    for layers in _tests(config):
        if not all(isinstance(each, dict) for each in layers):
            exact = False
            continue
        variables, options = (_merged([config.default_test, *layers], key) for key in ("vars", "options"))
        lists = [value for name, value in variables.items() if _is_choice(value) and name not in unexpanded]
        count = 1 if options.get("disableVarExpansion") else prod(map(len, lists))
        repeat = options.get("repeat")
        tests += count
        attempts += count * (repeat if isinstance(repeat, int) and repeat > 0 else repeat_of(output))
    return Plan(tests, attempts, exact)


def _tests(config: Config) -> Iterator[tuple[object, ...]]:
    """Yields each test after what it inherits. A scenario runs each of its tests with each entry of its `config`."""
    yield from ((each,) for each in _listed(config.tests))
    for scenario in _listed(config.scenarios):
        if isinstance(scenario, dict):
            tests = _listed(scenario.get("tests", {}))
            yield from ((shared, test) for shared in _listed(scenario.get("config")) for test in tests)
        else:
            yield (scenario,)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _merged(layers: list[Any], key: str) -> dict[str, Any]:
    tables = (each.get(key) for each in layers if isinstance(each, dict))
    return {name: value for table in tables if isinstance(table, dict) for name, value in table.items()}


def _is_choice(value: object) -> bool:
    """promptfoo makes a test of each item in a list of texts."""
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)
