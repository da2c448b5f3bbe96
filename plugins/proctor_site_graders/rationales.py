"""How graders word a grade, and the grades and limits that several share."""

from typing import Annotated

from msgspec import Meta

from proctor_site import Grade

Text = Annotated[str, Meta(min_length=1)]

MAX_QUOTED_LENGTH = 200
REMEMBERED_GRADES = 20_000

PASSED = Grade.passed()
NO_EXPECTED_VALUE = Grade.not_graded("The case has no expected value")


def shown(text: str, *, quote: str = '"') -> str:
    """A value for a rationale: whole and unescaped, or not at all. Redaction would miss half of an address."""
    return f"{quote}{text}{quote}" if len(text) <= MAX_QUOTED_LENGTH else f"a value of {len(text):,} characters"
