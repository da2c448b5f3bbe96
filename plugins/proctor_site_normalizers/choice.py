"""Deciding which of the labels or numbers in a text, if any, the model gives as its answer."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import islice
from typing import Literal, NamedTuple

from proctor_site import Rejected, extract_json, strip_fences, strip_thinking
from proctor_site_normalizers import cues
from proctor_site_normalizers.invisibles import tidy
from proctor_site_normalizers.refusals import REFUSED, doubts, refuses

MAX_LENGTH = 100_000
MAX_MENTIONS = 2_000
_REACH = 120
_CUE_LENGTH = 60

Noun = Literal["label", "number"]


class Mention(NamedTuple):
    """A label or a number in a text. Its value is a rejection where it could not be read."""

    start: int
    end: int
    value: str | Rejected


class Emphasis(IntEnum):
    IN_A_REASON = -1
    PLAIN = 0
    STATED = 1
    SET_APART = 2
    MARKED = 3
    FINAL = 4


class _InContext(NamedTuple):
    value: str | Rejected
    before: str
    after: str

    @property
    def lead(self) -> str:
        return self.before[-_CUE_LENGTH:]


def plain_answer(text: str) -> str | Rejected:
    """The text without reasoning, fences or invisible characters."""
    answer = strip_thinking(text)
    if isinstance(answer, Rejected):
        return answer
    answer = tidy(strip_fences(answer)).replace(cues.SLOT, "\ufffd")
    if len(answer) > MAX_LENGTH:
        return Rejected(f"Too long: the answer has more than {MAX_LENGTH:,} characters, apart from its reasoning.")
    if answer.startswith(('{"', '{ "', '{\n"', '["')) and isinstance(broken := extract_json(answer), Rejected):
        return broken
    for opener, closer in (("<answer>", "</answer>"), ("\\boxed{", "}")):
        if opener in answer and closer not in answer.rpartition(opener)[2]:
            return Rejected(f"Truncated: the answer ends inside {opener}.")
    return answer


def choose(text: str, found: Iterable[Mention], noun: Noun) -> str | Rejected:
    """The one value that is stated, or the one that is marked as the answer among several."""
    mentions = list(islice(found, MAX_MENTIONS + 1))
    if len(mentions) > MAX_MENTIONS:
        return Rejected(f"Ambiguous: there are more than {MAX_MENTIONS:,} {noun}s.")
    masked, slots = _masked(text, mentions)
    if refuses(masked):
        return REFUSED
    if not slots:
        return REFUSED if doubts(masked) else Rejected(f"No answer: there is no {noun}.")
    if cues.ERROR_MESSAGE.match(masked):
        return Rejected("No answer: the text is an error message.")
    offered = [slot for slot in slots if not cues.REQUEST_BEFORE.search(slot.before)]
    if not offered:
        return REFUSED
    stated = [slot for slot in offered if not _is_negated(slot) and not cues.QUESTION_AFTER.match(slot.after)]
    if doubts(masked):
        stated = [slot for slot in stated if _is_conclusion(slot)]
        if not stated:
            return REFUSED
    if not stated:
        return Rejected(f"Negated: each {noun} is denied or questioned, not chosen.")
    chosen = _strongest(stated, noun)
    if chosen is None:
        return Rejected(f"Ambiguous: the answer does not settle on one {noun}.")
    if any(_retracts(slot, chosen) for slot in slots[slots.index(chosen) + 1 :]):
        return Rejected(f"Negated: the answer takes its {noun} back.")
    if isinstance(chosen.value, str):
        same = [slot for slot in stated if slot.value == chosen.value]
        if _marks_another(masked, same, noun):
            return Rejected(f"Ambiguous: something other than the {noun} is marked as the answer.")
        if _is_cut_off(masked, same, noun):
            return Rejected(f"Truncated: the answer breaks off before it settles on a {noun}.")
    return chosen.value


def _masked(text: str, mentions: Sequence[Mention]) -> tuple[str, list[_InContext]]:
    """Hides the mentions, so that a label such as "No" or "not spam" negates nothing."""
    edges = [0, *(edge for mention in mentions for edge in (mention.start, mention.end)), len(text)]
    masked = cues.SLOT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    joined = cues.INNER_COMMAS.sub("", masked)
    slots, at = [], -1
    for mention in mentions:
        at = joined.index(cues.SLOT, at + 1)
        slots.append(_InContext(mention.value, joined[max(0, at - _REACH) : at], joined[at + 1 : at + _REACH]))
    return masked, slots


def _is_negated(slot: _InContext) -> bool:
    clause = cues.CLAUSE_BREAK.split(slot.before + cues.SLOT)[-1]
    return bool(
        cues.NEGATION.search(clause) or cues.NEGATED_BEFORE.search(slot.lead) or cues.NEGATED_AFTER.match(slot.after)
    )


def _is_conclusion(slot: _InContext) -> bool:
    return bool(cues.CONCLUDED_BEFORE.search(slot.lead)) or _emphasis(slot, "number") > Emphasis.PLAIN


def _retracts(slot: _InContext, chosen: _InContext) -> bool:
    return slot.value == chosen.value and bool(
        cues.RETRACTED_BEFORE.search(slot.lead) and cues.PAUSE_AFTER.match(slot.after)
    )


def _marks_another(masked: str, chosen: list[_InContext], noun: Noun) -> bool:
    """As in "Category: refund", where that is no label. Only a marker as strong outweighs so firm a one."""
    others = list((cues.OTHER_LABEL_MARKED if noun == "label" else cues.OTHER_NUMBER_MARKED).finditer(masked))
    if not others:
        return False
    strongest = max(_emphasis(slot, noun) for slot in chosen)
    if any(masked.endswith(("final ", "Final ", "FINAL "), 0, other.start()) for other in others):
        return strongest < Emphasis.FINAL
    if strongest >= Emphasis.MARKED:
        return False
    return any(other.groupdict().get("firm") for other in others) or not any(map(_is_given_outright, chosen))


def _is_given_outright(slot: _InContext) -> bool:
    alone = cues.PHRASE_START_BEFORE.search(slot.lead) and cues.PAUSE_AFTER.match(slot.after)
    return bool(alone or cues.STATED_BEFORE.search(slot.lead)) and not cues.EXPLANATION_BEFORE.search(slot.before)


def _is_cut_off(masked: str, chosen: list[_InContext], noun: Noun) -> bool:
    """Whether the text breaks off before the answer is given. An explanation after it may break off."""
    end = masked[-_CUE_LENGTH:]
    if not cues.CUT_OFF.search(end):
        return False
    return bool(cues.SECOND_THOUGHTS.search(end.rpartition(cues.SLOT)[2])) or not any(
        _is_settled(slot, noun) for slot in chosen
    )


def _is_settled(slot: _InContext, noun: Noun) -> bool:
    is_a_step = noun == "number" and cues.RESULT_BEFORE.search(slot.lead)
    stands_out = _emphasis(slot, noun) > (Emphasis.SET_APART if is_a_step else Emphasis.PLAIN)
    return stands_out and bool(cues.SENTENCE_END_AFTER.match(slot.after))


def _strongest(stated: list[_InContext], noun: Noun) -> _InContext | None:
    emphases = [Emphasis.PLAIN]
    if len(stated) > 1:
        emphases = [_emphasis(slot, noun) for slot in stated]
    top = max(emphases)
    leaders = [slot for slot, emphasis in zip(stated, emphases, strict=True) if emphasis == top]
    chosen = leaders[-1]
    if any(slot.value != chosen.value for slot in leaders) or all(map(_is_alternative, leaders)):
        return None
    later = [slot for slot in stated[stated.index(chosen) + 1 :] if slot.value != chosen.value]
    return None if any(_is_rival(slot, chosen, top) for slot in later) else chosen


def _emphasis(slot: _InContext, noun: Noun) -> Emphasis:
    if cues.OPERATOR_AFTER.match(slot.after):
        return Emphasis.PLAIN
    if cues.FINAL_BEFORE.search(slot.lead):
        return Emphasis.FINAL
    if cues.MARKED_BEFORE.search(slot.lead) or cues.MARKED_AFTER.match(slot.after):
        return Emphasis.MARKED
    if noun == "label":
        # "Billing, because..." sets a label apart, which would be rash for a number.
        starts = slot.after.startswith(") ") or cues.SENTENCE_START_BEFORE.search(slot.lead)
        alone = starts and cues.PAUSE_AFTER.match(slot.after)
    else:
        alone = cues.LINE_START_BEFORE.search(slot.lead) and cues.LINE_END_AFTER.match(slot.after)
    bold = slot.before.endswith("**") and slot.after.startswith("**")
    if alone or bold or cues.RESULT_BEFORE.search(slot.lead):
        return Emphasis.SET_APART
    if noun == "number":
        return Emphasis.PLAIN
    if cues.EXPLANATION_BEFORE.search(slot.before):
        return Emphasis.PLAIN if cues.IS_BEFORE.search(slot.lead) else Emphasis.IN_A_REASON
    return Emphasis.STATED if cues.STATED_BEFORE.search(slot.lead) else Emphasis.PLAIN


def _is_alternative(slot: _InContext) -> bool:
    is_one_choice = cues.OR_BEFORE.search(slot.lead) or cues.OR_AFTER.match(slot.after)
    return bool(is_one_choice or cues.PART_BEFORE.search(slot.lead) or cues.PART_AFTER.match(slot.after))


def _is_rival(later: _InContext, chosen: _InContext, emphasis: Emphasis) -> bool:
    """Whether a different value further on is a second answer, and not part of an explanation."""
    if cues.LIST_AFTER.match(chosen.after) or cues.RIVAL_BEFORE.search(later.lead):
        return True
    if emphasis > Emphasis.SET_APART:
        return False
    if emphasis is Emphasis.STATED:
        is_a_thing = cues.THING_BEFORE.search(later.lead) and not cues.KIND_AFTER.match(later.after)
        return not is_a_thing and _emphasis(later, "label") is not Emphasis.IN_A_REASON
    if cues.RESULT_BEFORE.search(chosen.lead):
        return not cues.ASIDE_BEFORE.search(later.lead)
    return bool(cues.CONCLUDED_BEFORE.search(later.lead) and cues.PAUSE_AFTER.match(later.after))
