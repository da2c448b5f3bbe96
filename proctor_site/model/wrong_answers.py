"""What a failing attempt got wrong, in few enough words for a cell."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from proctor_site.model.grades import Status
from proctor_site.model.runs import Attempt, Case
from proctor_site.text.characters import shortened
from proctor_site.text.field_differences import ROOT, field_differences

LONGEST_LABEL = 40
_LONGEST_SHOWN, _MOST_FIELDS = 80, 5
# A run file does not hold the normalized text, but exactMatch quotes it.
_GOT = re.compile(r'\AExpected ".*", got "(.*)"\Z', re.DOTALL)


class WrongAnswer(NamedTuple):
    """`key` is equal for answers that are wrong in the same way. Free text never repeats, so it has none."""

    key: str | None
    answer: str
    reason: str


def wrong_answers(case: Case) -> Counter[WrongAnswer]:
    return Counter(wrong_answer(each, case.expected) for each in case.attempts if each.status is Status.FAILED)


def wrong_answer(attempt: Attempt, expected: str | None) -> WrongAnswer:
    failing = [each for each in attempt.graders if each.status is Status.FAILED]
    # A review comes last, and overrules the graders.
    if attempt.review and failing:
        failing = [replace(failing[-1], rationale=f"review: {failing[-1].rationale or 'failed'}"), *failing[:-1]]
    reasons = tuple(filter(None, [", ".join(attempt.reasons), *(each.rationale for each in failing)]))
    reasons = reasons or tuple(f"fails {each.name}" for each in failing)
    text = attempt.regrading.normalized if attempt.regrading else None
    text = attempt.output if text is None else text
    if text is None:
        key = attempt.form.content if attempt.form and expected and not attempt.form.prose else None
        return WrongAnswer(key, "", _first(reasons))
    return _read(text, expected, reasons)


def trouble(case: Case) -> str:
    """The commonest wrong answer, or else why an attempt was not graded. Empty when all passed."""
    if wrong := wrong_answers(case):
        commonest = wrong.most_common(1)[0][0]
        return commonest.answer or commonest.reason
    for attempt in case.attempts:
        if not attempt.answered:
            return _first([f"Request failed: {attempt.note}" if attempt.note else "Request failed"])
        if attempt.status is Status.NOT_GRADED:
            reasons = [each.rationale for each in attempt.graders if each.status is Status.NOT_GRADED]
            return _first([*filter(None, [*reasons, attempt.note])])
    return ""


def label_key(text: str) -> str:
    return text.strip().rstrip(".!").casefold()


@lru_cache(maxsize=1 << 14)
def _read(text: str, expected: str | None, reasons: tuple[str, ...]) -> WrongAnswer:
    reason = _first(reasons)
    if fields := _wrong_fields(text, expected, " ".join(reasons)):
        return WrongAnswer(fields, shortened(fields, _LONGEST_SHOWN), reason)
    label = next((found[1] for each in reasons if (found := _GOT.match(each))), text).strip()
    # An answer that is right, and failed for being slow or badly formed, explains nothing.
    if expected is not None and label == expected.strip():
        return WrongAnswer(None, "", reason)
    shown = shortened(label, _LONGEST_SHOWN) or "(empty)"
    return WrongAnswer(
        label_key(label) if expected is not None and len(label) <= LONGEST_LABEL else None, shown, reason
    )


def _wrong_fields(text: str, expected: str | None, reasons: str) -> str:
    differences = [each for each in field_differences(expected, text) if each.path != ROOT]
    # A lenient grader lets some differences pass, and names the others.
    named = [each for each in differences if re.search(rf"(?<!\w){re.escape(each.path)}(?!\w)", reasons)]
    wrong = (named or differences)[:_MOST_FIELDS]
    return ", ".join(f"{each.path}: {'absent' if each.after is None else each.after}" for each in wrong)


def _first(reasons: Sequence[str]) -> str:
    return shortened(reasons[0], _LONGEST_SHOWN) if reasons else ""
