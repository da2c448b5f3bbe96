"""Finding the judge's own verdict in a reply that may also hold drafts, and scores quoted from what it graded."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from proctor_site import Rejected, strip_fences, strip_thinking

# Far past any verdict, and quick to scan.
_MAX_LENGTH = 50_000
_LOOK_BACK = 80

_OF_FOUR = r"(?: ?/ ?4| (?:out )?of 4)"
_NUMBER = rf"([1-4])(?:\.0)?{_OF_FOUR}?"
_BARE_SCORE = re.compile(rf"[\s*`\"]*+{_NUMBER}[\s*`\".]*+")
_UNQUOTED_FRACTION = re.compile(r'(?i)("score"\s*+:\s*+[1-4]) ?/ ?4(?=\s*+[,}])')
_STATEMENT = re.compile(
    rf"""(?i)\{{\s*+"|(?:\bscore(?:\**+ ?[:=：]| is)[\s*"]*+|(?<![\w./])(?=[1-4]{_OF_FOUR})){_NUMBER}"""
    r"""(?=[*"]*+(?:\.?[ *\r]*+(?:\n|\Z)|(?:[.,;]\**+ | [-–—] | \()(?!or\b|maybe\b)[^\W\d]))"""
)
_NEW_SENTENCE = re.compile(
    r"""(?i)(?:\A|\n|[.!?…};]["”)*`]*+ |。|, (?=so ))[-#* \t]*+(?>(?:so|therefore|the|my|final|overall),? )*+\Z"""
)
# After a score, these make it a draft even where no other score can be read.
_SECOND_THOUGHTS = re.compile(
    r"(?i)(?:\n|[.!] )[#* ]*+(?:but )?(?:(?:wait|hmm+|actually)[,.…]|(?:final )?score\**+:(?!\W*+\d))"
)
_INTRODUCTION = re.compile(r'(?<!"):[\s*`]*+\Z')
_UNQUOTED_MENTION = re.compile(rf"""(?i)(?<!["“'`])\b(?:score\b[^\d\n.]{{0,20}}+(\d)|(\d){_OF_FOUR})""")
_WORD = re.compile(r"\w")
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=tuple)


class Verdict(NamedTuple):
    score: int
    reason: str = ""


class _Statement(NamedTuple):
    """A JSON object with a score, `Score: 3` or `3/4`. `score` is None if it is off the scale."""

    start: int
    end: int
    score: int | None
    reason: str = ""
    is_json: bool = False


def verdict_in(reply: str, material: str) -> Verdict | None:
    """The last score that stands as a statement of its own, unless it may be a draft or a quote of `material`."""
    answer = strip_thinking(reply)
    if isinstance(answer, Rejected) or len(answer) > _MAX_LENGTH:
        return None
    text = _UNQUOTED_FRACTION.sub(r"\1", strip_fences(answer).strip())
    if bare := _BARE_SCORE.fullmatch(text):
        return Verdict(int(bare[1]))
    own = [each for each in _statements(text) if _stands_alone(each, text)]
    if not own or (last := own[-1]).score is None:
        return None
    if not _WORD.search(text[: last.start] + text[last.end :]):
        return Verdict(last.score, last.reason)
    return Verdict(last.score, last.reason if last.is_json else text) if _is_final(own, text, material) else None


def occurs_in(passage: str, material: str) -> bool:
    """Whatever its case and spacing."""
    return _squeezed(passage) in _squeezed(material)


@lru_cache(maxsize=8)
def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _statements(text: str) -> Iterator[_Statement]:
    position = 0
    while found := _STATEMENT.search(text, position):
        position = found.end()
        if found[1]:
            yield _Statement(*found.span(), int(found[1]))
            continue
        try:
            pairs, position = _DECODER.raw_decode(text, found.start())
        except (ValueError, RecursionError):
            # A verdict that breaks off still outdates those before it.
            yield _Statement(*found.span(), None, is_json=True)
            continue
        if scores := {_on_the_scale(value) for key, value in pairs if key.casefold() == "score"}:
            reasons = (value for key, value in pairs if key.casefold() == "rationale" and isinstance(value, str))
            score = scores.pop() if len(scores) == 1 else None
            yield _Statement(found.start(), position, score, next(reasons, ""), is_json=True)


def _on_the_scale(value: object) -> int | None:
    found = _BARE_SCORE.fullmatch(str(value)) if isinstance(value, int | float | str) else None
    return int(found[1]) if found else None


def _stands_alone(statement: _Statement, text: str) -> bool:
    """It opens a sentence or follows a colon, outside quotation marks."""
    line = text[text.rfind("\n", 0, statement.start) + 1 : statement.start]
    if line.count('"') % 2 or line.count("“") > line.count("”"):
        return False
    return _follows(_NEW_SENTENCE, statement, text) or _follows(_INTRODUCTION, statement, text)


def _is_final(own: list[_Statement], text: str, material: str) -> bool:
    *earlier, last = own
    if _repeats(last, text, material):
        return False
    closes = not _WORD.search(text, last.end)
    if _may_be_quoted(last, text):
        return closes and {each.score for each in own} | _mentioned(text) == {last.score}
    rivals = [
        each
        for each in earlier
        if each.score != last.score and not (_may_be_quoted(each, text) or _repeats(each, text, material))
    ]
    if closes:
        # Two scores with no word between them are not a draft and its correction.
        return not rivals or bool(_WORD.search(text, rivals[-1].end, last.start))
    line_goes_on = last.is_json and _WORD.search(text[last.end :].partition("\n")[0])
    reconsiders = _SECOND_THOUGHTS.search(text, last.end) or _mentioned(text[last.end :]) - {last.score}
    return not (rivals or line_goes_on or reconsiders)


def _repeats(statement: _Statement, text: str, material: str) -> bool:
    return occurs_in(text[statement.start : statement.end], material)


def _may_be_quoted(statement: _Statement, text: str) -> bool:
    """After a colon or in "the score is 4" it may be what the output said. A rationale shows that it is the judge's."""
    is_told = text[statement.start : statement.end].casefold().startswith("score is")
    return is_told or (_follows(_INTRODUCTION, statement, text) and not statement.reason)


def _follows(pattern: re.Pattern[str], statement: _Statement, text: str) -> bool:
    return bool(pattern.search(text, max(0, statement.start - _LOOK_BACK), statement.start))


def _mentioned(text: str) -> set[int]:
    return {int(found[1] or found[2]) for found in _UNQUOTED_MENTION.finditer(text)}
