import pytest

from proctor_site import Status
from proctor_site.testing import make_answer
from proctor_site_graders.json_fields import JsonFields

ORDER = '{"id": 7, "note": null, "items": [{"name": "Tea", "at": 1}, {"name": "Jam", "at": 2}]}'


def grade(output, expected=ORDER, **options):
    return JsonFields(**options)(make_answer(output, expected))


def wrong(result):
    return [path for path, right in result.fields.items() if not right]


def test_credit_is_given_per_field():
    result = grade('{"id": 7.0, "items": [{"name": "tea", "at": true}, {"name": "Jam", "at": 2}], "more": 1}')
    assert (result.status, result.score) == (Status.FAILED, 3 / 7)
    assert wrong(result) == ["note", "items[0].name", "items[0].at"]
    assert result.rationale == (
        'items[0].at: expected 1, got true; items[0].name: expected "Tea", got "tea"; '
        "more: expected nothing, got 1; note: expected null, got nothing"
    )


def test_a_wrong_parent_makes_all_its_fields_wrong():
    assert len(wrong(grade('{"id": 7, "note": null, "items": "none"}'))) == 4
    assert len(wrong(grade("[]"))) == len(wrong(grade("no JSON"))) == 6


def test_an_empty_array_is_a_field():
    assert grade('{"tags": ["a"]}', '{"tags": []}').fields == {"tags": False}
    assert grade("{}", "{}").status is Status.PASSED


def test_a_threshold_passes_partial_credit():
    result = grade('{"a": 1, "b": 0}', '{"a": 1, "b": 2}', threshold=0.5)
    assert (result.status, result.score) == (Status.PASSED, 0.5)


@pytest.mark.parametrize(
    ("options", "expected", "passing", "failing"),
    [
        ({"ignore": ("id",)}, '{"id": 1, "idea": 2}', '{"idea": 2}', '{"id": 1, "idea": 3}'),
        ({"ignore": ("$.meta",)}, '{"a": 1}', '{"a": 1, "meta": {"b": 2}}', '{"a": 1, "other": 2}'),
        ({"ignore": ("[*].at",)}, '[{"at": 1, "n": 1}]', '[{"at": 5, "n": 1}]', '[{"at": 1, "n": 2}]'),
        ({"ignore": ("*_at",)}, '{"sent_at": 1, "n": 1}', '{"sent_at": 2, "n": 1}', "{}"),
        ({"ignore_extra": True}, '{"a": {"b": 1}}', '{"a": {"b": 1, "c": 2}, "d": 3}', '{"a": {"c": 2}}'),
        ({"loose": ("a",)}, '{"a": "Big Cat", "b": "x"}', '{"a": " big  cat", "b": "x"}', '{"a": "Big Cat", "b": "X"}'),
        ({"loose": True}, '{"n": 1}', '{"n": "1.0"}', '{"n": true}'),
        ({"loose": True}, '{"n": null}', '{"n": null}', "{}"),
        ({"loose": ("tags",)}, '{"tags": ["a", "b", "b"]}', '{"tags": ["B", "a", "b"]}', '{"tags": ["a", "a", "b"]}'),
        (
            {"loose": True, "ignore": ("[*].at",), "ignore_extra": True},
            '[{"n": 1, "at": 1}, {"n": 2, "at": 2}]',
            '[{"n": 2, "x": 0}, {"n": 1, "at": 9}]',
            '[{"n": 2}, {"n": 1}, {"n": 3}]',
        ),
    ],
)
def test_lenient_options(options, expected, passing, failing):
    assert grade(passing, expected, **options).status is Status.PASSED
    assert grade(failing, expected, **options).status is Status.FAILED


def test_ignored_fields_are_not_counted():
    assert list(grade(ORDER, ignore=("items[*].at", "note")).fields) == ["id", "items[0].name", "items[1].name"]


def test_a_missing_item_of_a_loose_array_spoils_no_other():
    result = grade('["c", "b"]', '["a", "b", "c"]', loose=True)
    assert (wrong(result), result.rationale) == (["[0]"], '[0]: expected "a", got nothing')
