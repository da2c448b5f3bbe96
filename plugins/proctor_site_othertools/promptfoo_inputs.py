"""Which of a promptfoo test's variables are its input. Others hold the expected value, say."""

import json
import re
from collections.abc import Iterable, Sequence, Set
from typing import Any

from proctor_site_othertools import values
from proctor_site_othertools.promptfoo_schema import Row

TAG = re.compile(r"\{[{%]([^{}]*)[%}]\}")


def input_variables(template: str | None, rows: Sequence[Row]) -> set[str]:
    """Returns the variables that reach one column's prompt.

    A prompt function or a provider can use variables unseen. So where those that are seen are too little to be
    the input, all count that no assertion names.
    """
    tags = TAG.findall(template or "")
    seen = _words(tags) if tags else _found_in_prompts(rows)
    tests = [row.test_case.vars or {} for row in rows]
    asserted = _words({values.as_text(each.value) for row in rows for each in row.test_case.assertions or ()})
    widened = seen | {name for each in tests for name in each if name not in asserted}
    narrow, wide = _texts(tests, seen), _texts(tests, widened)
    if tags:
        too_little = len(set(narrow)) == 1 < len(set(wide)) or not any(map(str.isalpha, "".join(narrow)))
    else:
        too_little = 2 * sum(map(len, narrow)) < sum(map(len, wide))
    return widened if too_little and any(narrow) else seen


def input_of(given: dict[str, Any], variables: Set[str]) -> str:
    used = {name: value for name, value in given.items() if name in variables} or given
    return "\n".join(f"{name}: " * (len(used) > 1) + values.as_text(used[name]) for name in sorted(used))


def _found_in_prompts(rows: Iterable[Row]) -> set[str]:
    shown: dict[str, bool] = {}
    for row in rows:
        sent = values.as_text(row.prompt.raw)
        for name, value in (row.test_case.vars or {}).items():
            text = values.as_text(value)
            found = text in sent or json.dumps(text, ensure_ascii=False)[1:-1] in sent
            shown[name] = shown.get(name, True) and found
    return {name for name in shown if shown[name]}


def _words(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts)))


def _texts(tests: Iterable[dict[str, Any]], names: Set[str]) -> list[str]:
    return ["".join(values.as_text(each[name]) for name in sorted(each) if name in names) for each in tests]
