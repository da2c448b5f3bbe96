"""An answer's form: whether it is fenced, structured or prose, and what it says apart from that."""

import re
from functools import lru_cache

from proctor_site.model.runs import AnswerForm, Attempt
from proctor_site.text.fences import is_fenced, strip_fences

_PROSE_WORDS = 12
_STRING_OR_SPACE = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|\s+', re.DOTALL)


def answer_form(attempt: Attempt) -> AnswerForm | None:
    """What comparisons look at in an attempt's raw output, or None where there is none."""
    return attempt.form if attempt.form or attempt.output is None else _form_of(attempt.output)


def answer_shape(attempt: Attempt) -> tuple[bool, bool, bool] | None:
    """Whether it is fenced, structured and prose."""
    return (form.fenced, form.structured, form.prose) if (form := answer_form(attempt)) else None


@lru_cache(maxsize=8192)
def _form_of(text: str) -> AnswerForm:
    bare = strip_fences(text).strip()
    structured = bare.startswith(("{", "["))
    # Spacing inside a JSON string is content.
    content = _STRING_OR_SPACE.sub(r"\1", bare) if structured else " ".join(bare.split())
    prose = not structured and content.count(" ") >= _PROSE_WORDS
    return AnswerForm(text, content, is_fenced(text), structured, prose)
