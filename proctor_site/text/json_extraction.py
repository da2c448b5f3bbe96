"""Finding the one JSON value in an answer, without repairing it or choosing between several."""

import re
from collections.abc import Iterable

from proctor_site.text.fences import MAX_FENCES, find_fences
from proctor_site.text.json_values import (
    JSON_STRING,
    MAX_DEPTH,
    TOO_DEEP,
    compact_json,
    is_json,
    levels,
    parse_json,
    same_json,
)
from proctor_site.text.rejected import Rejected
from proctor_site.text.thinking import strip_thinking

MAX_BRACKETED = 10_000

_PADDING = " \t\r\n\xa0\ufeff\u200b\u2060"
_JSON_LANGUAGES = {"json", "jsonc", "json5", "jsonl"}

_BRACKET = re.compile(rf"{JSON_STRING}|(?P<open>[{{\[])|(?P<close>[}}\]])")
# How data begins, be it valid or not, as opposed to "{name}" or "[see above]".
_DATA = re.compile(
    r"""(?x) \{ \s*+ (?: ["'“‘{}\[] | /[/*] | \\" | [\w$-]++ ["”]? \s*+ : | \Z )
    | \[ \s*+ (?: ["'“‘{\[\]] | /[/*] | -?\d++ (?! [\d.,\ ]*+ \) ) | (?:true|false|null|NaN)\b | \Z )"""
)
# What prose has too: a citation, a tick box, a time stamp, "{}", "{{name}}", "[[link]]".
_COMMON_IN_PROSE = re.compile(r"""\[[^\[\]{}"']*+\]|\{\s*+\}|\{\{[\w .]++\}\}|\[\[[^\W\d][\w ]*+\]\]""")
_CITATION = re.compile(r"\[\s*+\d*+\s*+\]|\{\s*+\}")
_INTRODUCTION = re.compile(r"(?:\b(?:is|are)|[:=])[\s`*]*\Z")
_NAME_BEFORE = re.compile(r"[A-Za-z0-9]\Z")
_INDEX = re.compile(r"""\[(?:"[^"]*+"|(?!\[)[^{"]*)\]""")
_KEY_BEFORE = re.compile(r'"\s*:\s*\Z')
_MORE_AFTER = re.compile(r'\s*+(?:[}\]]|,\s*+(?:"[^"\n]*+(?:"\s*+:|\Z)|\Z))')
_REST_OF_LINE = re.compile(r"[ \t\r]*+(?:\n|\Z)")


class _Unusable(Exception):
    """The message is the reason for rejecting the answer."""


def extract_json(text: str) -> str | Rejected:
    """The JSON in an answer, character for character, without fences, reasoning or prose.

    Rejected when there is none, when it is cut off or invalid, and when there are several that differ.
    """
    if is_json(whole := text.strip(_PADDING)):
        return whole
    answer = strip_thinking(whole)
    if isinstance(answer, Rejected):
        return answer
    try:
        return _only(_candidates(answer))
    except _Unusable as error:
        return Rejected(str(error))


def _candidates(text: str) -> list[str]:
    """A JSON or untagged fence outranks the prose before it, and fences of other languages."""
    fences = find_fences(text)
    if len(fences) >= MAX_FENCES:
        raise _Unusable(f"Too long: there are {MAX_FENCES:,} code fences or more.")
    blocks = [(fence.language, fence.content.strip(_PADDING)) for fence in fences]
    fenced: list[str] = []
    first = None
    for language, content in dict.fromkeys(blocks):
        if language in _JSON_LANGUAGES and content:
            fenced += _in_text(content) or [content]
        elif not language and _DATA.match(content):
            fenced += _in_text(content)
        if fenced and first is None:
            first = blocks.index((language, content))
    edges = [0, *(edge for fence in fences for edge in (fence.start, fence.end)), len(text)]
    prose = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if first is not None:
        return fenced + _second_answers(fenced[0], "\n".join(prose[first + 1 :]))
    # Source code is full of brackets, so it counts only where the whole of it is data.
    rest = [fence.content for fence in fences if not fence.language or _DATA.match(fence.content.lstrip())]
    found = _in_text("\n".join([*prose, *rest]).strip(_PADDING))
    return found or [
        content for content in dict.fromkeys(fence.content.strip() for fence in fences) if is_json(content)
    ]


def _second_answers(answer: str, prose: str) -> list[str]:
    """Values of the answer's type in the prose after it, apart from pieces of it that a sentence quotes."""
    later = [
        (prose[start:end], bool(_REST_OF_LINE.match(prose, end)))
        for start, end in _outermost_brackets(prose)
        if prose[start] == answer[0]
        and not _CITATION.fullmatch(prose, start, end)
        and not _KEY_BEFORE.search(prose[max(0, start - 40) : start])
        and is_json(prose[start:end])
    ]
    if not later or not is_json(answer):
        return []
    pieces = {piece for level in levels(parse_json(answer)) for each in level for piece in _pieces(each)}
    return [text for text, ends_line in later if ends_line or not pieces.issuperset(_pieces(parse_json(text)))]


def _pieces(value: object) -> list[str]:
    if isinstance(value, dict):
        return [compact_json({key: member}) for key, member in value.items()]
    return [compact_json(value)] if isinstance(value, list) else []


def _in_text(text: str) -> list[str]:
    if is_json(text):
        return [text]
    likely, possible = [], []
    for start, end in _outermost_brackets(text):
        if not _DATA.match(text, start):
            continue
        found, before = text[start:end], text[max(0, start - 40) : start]
        if _KEY_BEFORE.search(before) or _MORE_AFTER.match(text, end):
            raise _Unusable("Invalid JSON: its brackets do not match.")
        on_own_line = not before.rpartition("\n")[2].strip() and _REST_OF_LINE.match(text, end)
        is_an_index = _NAME_BEFORE.search(before) and _INDEX.fullmatch(found)
        if found[0] == "[" and (is_an_index or text.startswith("(", end)):
            continue
        if on_own_line or not _COMMON_IN_PROSE.fullmatch(found):
            likely.append(found)
        elif not _CITATION.fullmatch(found) or _INTRODUCTION.search(before):
            possible.append(found)
    return likely or possible


def _outermost_brackets(text: str) -> list[tuple[int, int]]:
    """Only these can be the answer: a whole object inside a broken one is a part of it."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for token in _BRACKET.finditer(text):
        if token.lastgroup == "open":
            opened.append(token.start())
            if len(opened) > MAX_DEPTH:
                raise _Unusable(f"Invalid JSON: {TOO_DEEP}.")
        elif token.lastgroup == "close" and opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, token.end()))
            if not opened and len(spans) > MAX_BRACKETED:
                break
    if any(_DATA.match(text, start) for start in opened):
        raise _Unusable("Truncated: the JSON ends before its closing bracket.")
    if len(spans) > MAX_BRACKETED:
        raise _Unusable(f"Too long: there are more than {MAX_BRACKETED:,} passages in brackets.")
    return spans


def _only(candidates: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(candidates))
    if not distinct:
        raise _Unusable("No answer: there is no JSON.")
    try:
        first = parse_json(distinct[0])
        if not all(same_json(first, parse_json(other)) for other in distinct[1:]):
            raise _Unusable("Ambiguous: there are several different JSON values.")
    except ValueError as error:
        raise _Unusable(f"Invalid JSON: {error}.") from None
    return distinct[0]
