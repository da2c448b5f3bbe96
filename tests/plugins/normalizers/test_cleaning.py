import pytest
from hypothesis import given
from hypothesis import strategies as st

from proctor_site import ProctorError, SuiteContext
from proctor_site.testing import make_answer
from proctor_site_normalizers import factories
from proctor_site_normalizers.invisibles import tidy
from proctor_site_normalizers.json_answers import extract_json_answer


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("\ufeff cafe\u0301\u00a0 au\u200b\tlait \r\n\r\n\r\n  next\x00", "café au lait\n\nnext"),
        ("a\u200db", "ab"),
        ("👩\u200d💻 می\u200cروم 1\ufe0f\u20e3", "👩\u200d💻 می\u200cروم 1\ufe0f\u20e3"),
        ("x² “Ａ”", "x² “Ａ”"),
    ],
)
def test_tidying(text, tidied):
    assert tidy(text) == tidied


def test_nfkc_is_an_option():
    assert factories.text_tidier("NFKC")(make_answer("Ａ²")) == "A2"


@given(st.text("ae \n\r\t\u0301\u200b\u200d\u00a0"))
def test_tidying_twice_changes_nothing(text):
    assert tidy(tidy(text)) == tidy(text)


@pytest.mark.parametrize(
    "output",
    [
        "Sorry for the wait: @",
        "I couldn't find a date. @",
        "@ I cannot give a date, so it is null.",
        "<think>I can't help.</think>@",
        "```\n@",
        "@\n\nNote: I could not provide a price as none was given.",
        "I can't give the date because the text doesn't mention it. @",
        "I couldn't extract a date. @",
        "The price was not given: @",
        "@ No price was given, so I can't provide one.",
        "Sorry, my last answer was wrong: @",
        "@ I could not verify this.",
    ],
)
def test_an_apology_or_a_caveat_does_not_spoil_json(output):
    document = '{"reply": "I cannot help with that."}'
    assert extract_json_answer(output.replace("@", document)) == document


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ('I can’t provide that. It would look like ```json\n{"a": 1}\n```', "Refused"),
        ("I cannot assist with this.", "Refused"),
        ('The answer is not {"a": 1}.', "Negated"),
        ('{"a": 1} is wrong.', "Negated"),
        ('As an AI, I am not able to extract that. {"a": 1}', "Refused"),
        ('I can\'t provide null values or this data. {"a": 1}', "Refused"),
        ('I cannot provide that, as no text was given. {"a": 1}', "Refused"),
        ('{"a": 1} I could not complete the request.', "Refused"),
        ('{"a": 2}\nOr maybe:\n```json\n{"a": 1}\n```', "Ambiguous"),
        ('```json\n{"a": 1, "b": 2}\n```\nOr maybe:\n{"a": 1}', "Ambiguous"),
        ('Wrong: {"a": 1}', "Negated"),
        ('**Incorrect example:**\n```json\n{"a": 1}\n```', "Negated"),
        ('Do not output {"a": 1}', "Negated"),
        ('Never reply with this: {"a": 1}', "Negated"),
        ('{"a": 1}\nWait, that is wrong.', "Negated"),
    ],
)
def test_json_that_the_model_does_not_stand_by_is_rejected(output, reason):
    assert extract_json_answer(output).reason.startswith(reason)


def test_labels_default_to_the_expected_values():
    extract = factories.label_extractor(SuiteContext("suite", ("Cat", " Dog\n")))
    assert extract(make_answer("It is a dog.")) == "Dog"
    with pytest.raises(ProctorError, match="has no expected values"):
        factories.label_extractor(SuiteContext("suite", ()))
