"""Runs that seem to belong to a withheld suite, yet are under a name that would publish them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from proctor_site.config.schema import Config
from proctor_site.errors import ProctorError
from proctor_site.model.inputs import Inputs
from proctor_site.model.runs import Case, Run

# How alike two names must be. A withheld suite that no run has is probably misspelt, so there less is enough.
_ALIKE, _ALIKE_IF_UNUSED = 0.8, 0.6


def refuse_lookalikes(inputs: Inputs, config: Config) -> None:
    own = [run for run in inputs.runs if run.id not in inputs.baseline_only]
    # A suite that only the baseline has is not shown, and this change may be the one that renames it.
    suites = {run.suite for run in own}
    published = [run for run in inputs.runs if run.suite in suites and not config.withholds(run.suite)]
    withheld = [run for run in own if config.withholds(run.suite)]
    for problem in (*_copies(published, withheld), *_doubtful_names(published, suites, config)):
        raise ProctorError(f"{problem} Nothing was built, because its text would have been published.")


def _copies(published: Sequence[Run], withheld: Sequence[Run]) -> Iterator[str]:
    originals = [(run, notes) for run in withheld if (notes := _reviewers_notes(run))]
    for run in published if originals else ():
        notes = _reviewers_notes(run)
        for original, theirs in originals:
            if 2 * len(notes & theirs) > min(len(notes), len(theirs)):
                yield (
                    f"{run.file}, of suite '{run.suite}', repeats the rows of {original.file}, of the withheld suite "
                    f"'{original.suite}'. Remove the copy, or give both the same suite in a TOML file beside each."
                )


def _reviewers_notes(run: Run) -> set[Case]:
    """The cases with text in a run that records no outputs, as a sheet's does."""
    cases = run.cases if run.fingerprint else ()
    return {case for case in cases if any(attempt.reasons or attempt.details for attempt in case.attempts)}


def _doubtful_names(published: Sequence[Run], suites: set[str], config: Config) -> Iterator[str]:
    withheld = [name for name in config.suites if config.withholds(name)]
    for run in {(run.suite, run.suite_assumed): run for run in published}.values():
        if run.suite in config.suites and config.suites[run.suite].publish:
            continue
        remedy = f'set publish = "verdicts" or "everything" under [suites."{run.suite}"].'
        for name in withheld:
            if _alike(name, run.suite, unused=name not in suites):
                yield (
                    f"{run.file} is of suite '{run.suite}', which looks like the withheld suite '{name}'. "
                    f"Correct the name, or {remedy}"
                )
        if withheld and run.suite_assumed:
            yield (
                f"{run.file} names no suite, so it may belong to one that is withheld. "
                f"Name its suite, as in a TOML file beside a sheet, or {remedy}"
            )


def _alike(one: str, other: str, *, unused: bool) -> bool:
    (words, letters), (other_words, other_letters) = sorted(map(_spelling, (one, other)), key=lambda each: len(each[1]))
    return (
        words <= other_words
        # Two or three letters are part of many a word by chance.
        or (letters in other_letters and (unused or len(letters) > 3))
        or letters == other_letters.rstrip("s0123456789")
        or sorted(letters) == sorted(other_letters)
        or _differ_only_in_script(letters, other_letters)
        or SequenceMatcher(None, letters, other_letters).ratio() >= (_ALIKE_IF_UNUSED if unused else _ALIKE)
    )


def _spelling(name: str) -> tuple[set[str], str]:
    """A name's words, and its letters, whatever their case, accents, width and punctuation."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(each))
    words = re.findall(r"[^\W_]+", plain) or [plain]
    return set(words), "".join(words)


def _differ_only_in_script(one: str, other: str) -> bool:
    """As when some Latin letters were typed as their Cyrillic twins."""
    if len(one) != len(other):
        return False
    differing = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    return len(differing) < len(one) and all(a.isascii() != b.isascii() for a, b in differing)
