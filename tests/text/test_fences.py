import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proctor_site import is_fenced, strip_fences


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("```\nplain\n```", "plain"),
        ("~~~yaml\na: 1\nb: 2\n~~~\n", "a: 1\nb: 2"),
        ('```python title="x.py"\nprint("```")\n```', 'print("```")'),
        ("````md\n```\ninner\n```\n````", "```\ninner\n```"),
        ('```json{"a": 1}```', '{"a": 1}'),
        ("```plain```", "plain"),
        ("```json\n[1]", "[1]"),
        ("[1]```", "[1]"),
        ("```json\n```", ""),
        ("Before\n```\none\n```\nbetween\n```\ntwo\n```\nafter", "Before\none\nbetween\ntwo\nafter"),
        ("> ```\n> one\n> two\n> ```\nafter", "one\ntwo\nafter"),
        ('```json\n{"tip": "type ```go```"}\n```', '{"tip": "type ```go```"}'),
    ],
)
def test_strips_the_marks_and_keeps_the_rest(text, stripped):
    assert is_fenced(text)
    assert strip_fences(text) == stripped


@pytest.mark.parametrize("text", [" plain ", "`code`", "Type ``` to open one", "so~~~ nice", 'See {"a": "```x```"}.'])
def test_leaves_other_text_alone(text):
    assert not is_fenced(text)
    assert strip_fences(text) == text


@given(st.text('`~\n"\\ a{:,'), st.sampled_from([lambda s: s, lambda s: [s], lambda s: {s: [1, s]}]))
def test_marks_in_json_strings_are_no_fence(text, shape):
    assert not is_fenced(json.dumps(shape(f"```{text}```"), indent=1))


def test_common_answers_import_nothing_heavy():
    script = """if True:
        import sys
        from proctor_site import extract_json, json_differences, parse_json
        value = parse_json(extract_json(sys.argv[1]))
        assert json_differences(value, parse_json('{"a": [1], "b": 2}')) == ()
        print(sorted({"deepdiff", "markdown_it"} & sys.modules.keys()))"""
    command = [sys.executable, "-c", script, '```json\n{"a": [1], "b": 2}\n```']
    assert subprocess.run(command, capture_output=True, text=True).stdout == "[]\n"
