import json

import jsonschema
import pytest

from proctor_site import ProctorError, Status
from proctor_site.testing import build_site, make_answer, make_run
from proctor_site.text import timed_pattern
from proctor_site_graders.json_shape import JsonSchema
from proctor_site_graders.text import Regex

ENDLESS, STALLING = "^(a|aa)+$", "a" * 80 + "!"
DRAFTS = ["https://json-schema.org/draft/2020-12/schema", "https://json-schema.org/draft/2019-09/schema"]


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(timed_pattern, "_RESERVE", 0.05)


def schema_grader(folder, schema):
    (folder / "other.json").write_text(json.dumps(schema))
    (folder / "main.json").write_text('{"$ref": "other.json"}')
    return JsonSchema(folder / "main.json")


@pytest.mark.parametrize("negate", ["true", "false"])
def test_a_grader_that_times_out_is_broken_and_fails_the_gate(tmp_path, negate):
    run = make_run({f"c{number}": f"{STALLING}{number}" for number in range(300)} | {"fine": "aa"})
    config = f"[suites.suite]\ngraders = [{{ use = 'regex', pattern = '{ENDLESS}', negate = {negate} }}]\n"
    report = build_site(tmp_path, run, config=config + "pass_when = { pass_rate = 0 }").report
    (fault,) = report.faults
    assert (fault.count, report.gate.passed) == (300, False)
    assert "ran out of time" in fault.message


def test_a_pattern_that_stalls_pythons_engine_gives_its_verdict():
    answer = make_answer("The quick brown fox jumps over the lazy dog and keeps on running on")
    assert Regex(r"(\w+,?\s?)+\.")(answer).status is Status.FAILED


@pytest.mark.parametrize("draft", DRAFTS)
@pytest.mark.parametrize(
    "schema",
    [
        {"additionalProperties": {"pattern": ENDLESS}},
        {"propertyNames": {"pattern": ENDLESS}},
        {"patternProperties": {ENDLESS: True}},
        {"additionalProperties": False, "patternProperties": {ENDLESS: True}},
        {"unevaluatedProperties": False, "allOf": [{"patternProperties": {ENDLESS: True}}]},
        {"not": {"propertyNames": {"pattern": ENDLESS}}},
    ],
)
def test_every_keyword_that_runs_a_pattern_has_the_limit(tmp_path, draft, schema):
    grader = schema_grader(tmp_path, {"$schema": draft, **schema})
    with pytest.raises(ProctorError, match="ran out of time"):
        grader(make_answer(json.dumps({STALLING: STALLING})))


@pytest.mark.parametrize("closed_by", ["additionalProperties", "unevaluatedProperties"])
def test_a_schema_may_use_unicode_properties(tmp_path, closed_by):
    grader = schema_grader(tmp_path, {closed_by: False, "patternProperties": {r"^\p{L}+$": {"pattern": r"^\p{Lu}"}}})
    statuses = [grader(make_answer(each)).status for each in ('{"é": "Ö"}', '{"é": "ö"}', '{"1": "Ö"}')]
    assert statuses == [Status.PASSED, Status.FAILED, Status.FAILED]


@pytest.mark.parametrize(
    ("schema", "passing", "failing", "rationale"),
    [
        ({"format": "email", "pattern": "^a"}, "a", "b", "'b' does not match '^a'"),
        ({"pattern": "^a", "format": "email"}, 1, "b", "'b' does not match '^a'"),
        ({"not": {"pattern": "^a"}}, "b", "a", "'a' should not be valid under {'pattern': '^a'}"),
        ({"pattern": "^a"}, "a", "b" * 500, "the value breaks `pattern`"),
        ({"const": {"pattern": "a"}}, {"pattern": "a"}, {"format": "a"}, "{'pattern': 'a'} was expected"),
        ({"properties": {"enum": {"pattern": r"\p{L}"}}}, {"enum": "é"}, {"enum": "1"}, "enum: '1' does not match"),
        ({"$ref": "#/x/y", "x": {"y": {"pattern": r"\p{L}"}}}, "é", "1", "'1' does not match"),
        ({"patternProperties": {"a": {"minimum": 1}, "b": {"maximum": 2}}}, {"ab": 1}, {"ab": 0}, "ab: 0 is less"),
        ({"patternProperties": {"a": {"const": 1}}, "items": {"$ref": "#/patternProperties/a"}}, [1], [2], "[0]: 1"),
        (
            {"patternProperties": {r"^a\.": True, "^$": True}, "additionalProperties": False},
            {"a.": 1, "": 1},
            {"a.": 1, "ab": 1},
            r"'ab' does not match any of the regexes: '^$', '^a\\.'",
        ),
    ],
)
def test_timing_changes_neither_verdicts_nor_rationales(tmp_path, schema, passing, failing, rationale):
    grader = schema_grader(tmp_path, schema)
    grades = [grader(make_answer(json.dumps(each))) for each in (passing, failing, passing)]
    assert [each.status for each in grades] == [Status.PASSED, Status.FAILED, Status.PASSED]
    assert grades[1].rationale.startswith(rationale)


def test_a_schemas_bad_pattern_is_an_error_at_once(tmp_path):
    (tmp_path / "main.json").write_text('{"pattern": "("}')
    with pytest.raises(ProctorError, match="not a valid JSON Schema"):
        JsonSchema(tmp_path / "main.json")


def test_other_users_of_jsonschema_keep_pythons_engine(tmp_path):
    schema_grader(tmp_path, {"pattern": "a"})(make_answer('"a"'))
    with pytest.raises(Exception, match="bad escape"):
        jsonschema.Draft202012Validator({"pattern": r"\p{L}"}).is_valid("a")
