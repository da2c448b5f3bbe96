"""A verdict as a person or a script writes it in a cell."""

from proctor_site import Status, yes_or_no

_PASSING = ("pass", "passed", "ok", "okay", "good", "correct", "right", "success")
_FAILING = ("fail", "failed", "not ok", "nok", "bad", "incorrect", "wrong", "failure")


def parse_verdict(text: str) -> Status:
    """Raises `ValueError` with the rest of a sentence that begins with the text."""
    word = text.casefold().rstrip(".!")
    if (passed := word in _PASSING if word in (*_PASSING, *_FAILING) else yes_or_no(text)) is None:
        raise ValueError("is no verdict. Write pass or fail, or leave it blank")
    return Status.PASSED if passed else Status.FAILED
