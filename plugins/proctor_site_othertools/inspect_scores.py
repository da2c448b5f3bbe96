"""Which of an Inspect log's scores are verdicts, and which are measures."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from proctor_site_othertools import values

_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


class Scorers(NamedTuple):
    """The names of a log's graders and measures. One that says true or false is both, so its share can be bounded."""

    graders: list[str]
    measures: set[str]


def scorers_of(scores: Iterable[tuple[str, object]]) -> Scorers:
    """Sorts scorers by all their values, because one scorer may mix letters, words and numbers.

    A scorer is a grader if it has more verdicts than numbers other than 0 and 1.
    """
    by_name = defaultdict(list)
    for name, value in scores:
        if number_of(value) is not None:
            by_name[name].append(value)
    graders = [name for name in sorted(by_name) if sum(map(_vote, by_name[name])) > 0]
    lettered = {name for name in graders if any(each in _LETTERS for each in by_name[name])}
    return Scorers(graders, by_name.keys() - lettered)


def number_of(value: object) -> float | None:
    """Returns what Inspect counts a score as, or None if it is no letter, yes, no or number."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(_LETTERS.get(value, _WORDS.get(value.lower(), value)))
    return values.as_number(value)


def _vote(value: object) -> int:
    if value in _LETTERS or str(value).lower() in _WORDS:
        return 1
    return 0 if number_of(value) in (0, 1) else -1
