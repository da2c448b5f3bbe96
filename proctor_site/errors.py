"""Errors that a user can fix. The command line prints them without a traceback and exits with 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class ProctorError(Exception):
    """Input, config or a plugin is unusable. The message names the place and the remedy."""


class InvalidFile(ProctorError):
    """Raised by a reader for a file of its kind that it cannot read. The core adds the file's name."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to a wrong one, or else all of them."""
    by_folded = {each.casefold(): each for each in sorted(valid)}
    if nearest := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {', '.join(by_folded.values())}." if by_folded else "There are none to choose from."


def suggest_public(name: str, valid: Iterable[str]) -> str:
    """For names that are always published. Where a suite is withheld, a warning loses whatever it has in quotes."""
    return suggest(name, valid).replace("'", "`")


def describe(error: BaseException) -> str:
    """One line for an exception, with its type unless the message was written for users."""
    return str(error) if isinstance(error, ProctorError) else f"{type(error).__name__}: {error}"
