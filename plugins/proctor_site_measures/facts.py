"""Measures of the numbers and names that a summary or a rewrite takes from its input."""

import re
from functools import lru_cache

from proctor_site import Answer, strip_fences
from proctor_site_measures.refusals import declines
from proctor_site_measures.style import LIST_MARK

_NUMBER = re.compile(r"\d++")
_THOUSANDS = re.compile(r"[,.'\u00a0\u202f](?<=\d.)(?=\d{3}\b)")
_TWO_TO_TWELVE = "two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: str(number) for number, word in enumerate(_TWO_TO_TWELVE.split(), 2)}
_WORD = re.compile(r"[^\W\d_]{3,}+")
# After a word, a comma or a title, a capital does not mark the start of a sentence.
_WITHIN_A_SENTENCE = re.compile(r" (?:(?<=[\w,] )|(?<=\b(?:Dr|Mr|Ms)\. )|(?<=Mrs\. ))([^\W\d_a-z][^\W\d_]{2,}+)")
_HEADING_OR_LABEL = re.compile(r"\n(?:#[^\n]*+|[^\n:.,]{1,30}+:(?!\d))|\*\*[^*\n]{1,80}+\*\*")
# Names are compared by their first letters, since many languages change their endings.
_STEM = 5
_LEAST_LENGTH, _LEAST_ROOM, _GROWTH = 20, 300, 3


class Kept:
    """The share of the input's numbers and names that the answer has too."""

    worse = "lower"

    def __call__(self, answer: Answer) -> float | None:
        if not _works_from_its_input(answer) or not (facts := _facts_of_input(answer.input)):
            return None
        return len(facts & _mentions(answer.raw_output)) / len(facts)


class Invented:
    """Whether the answer has a number or a name that the input and the prompt lack."""

    worse = "higher"

    def __call__(self, answer: Answer) -> bool | None:
        if not _works_from_its_input(answer):
            return None
        # Headings are in capitals, and lists are numbered, whatever they say.
        text = LIST_MARK.sub("\n", "\n" + strip_fences(answer.raw_output))
        facts = _numbers(text) | _names(_HEADING_OR_LABEL.sub("\n", text))
        return bool(facts - _mentions_in_prompt(answer.input, answer.prompt_text, answer.expected))


def _works_from_its_input(answer: Answer) -> bool:
    """A label or a refusal keeps nothing, and an answer to a question or a long essay must bring facts of its own."""
    text, asked = answer.raw_output, answer.input
    fits = _LEAST_LENGTH <= len(text) <= max(_LEAST_ROOM, _GROWTH * len(asked))
    return fits and not _asks(asked) and not declines(text)


@lru_cache(maxsize=4096)
def _asks(text: str) -> bool:
    """Whether it opens with a question, or leaves a place for the answer at its end."""
    return bool(re.match(r"(?:[^.!?？。\n]|\.\d)*+[?？]", text)) or text.rstrip().endswith((":", "："))


def _numbers(text: str) -> set[str]:
    return {each.lstrip("0") for each in _NUMBER.findall(_THOUSANDS.sub("", text))} - {""}


def _names(text: str) -> set[str]:
    return {word.casefold()[:_STEM] for word in _WITHIN_A_SENTENCE.findall(text) if word.istitle()}


def _mentions(text: str) -> set[str]:
    """Returns all that may be a name, in any case and place, and the numbers in digits or in English words."""
    words = set(_WORD.findall(text.casefold()))
    return {word[:_STEM] for word in words} | _numbers(text) | {_NUMBER_WORDS[w] for w in words & _NUMBER_WORDS.keys()}


@lru_cache(maxsize=4096)
def _facts_of_input(text: str) -> set[str]:
    return _numbers(text) | _names(text)


@lru_cache(maxsize=4096)
def _mentions_in_prompt(*texts: str | None) -> set[str]:
    return _mentions("\n".join(filter(None, texts)))
