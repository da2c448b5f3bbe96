"""Respelling a pattern so that the `regex` package reads it as Python's `re` does.

Left alone, `regex` takes `{id}` for fuzzy matching and `[[:alpha:]]` for a class, and has another idea of `\\w`.
"""

import re

_WORD = r"[\p{L}\p{N}_]"
_CLASSES = {r"\w": _WORD, r"\W": r"[^\p{L}\p{N}_]", r"\s": r"[\s\x1c-\x1f]", r"\S": r"[^\s\x1c-\x1f]"}
_OUTSIDE_A_SET = {
    **_CLASSES,
    r"\b": rf"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": rf"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD})(?!\A\Z))",
    "{": r"\{",
}
_ESCAPE = r"\\[pPN]\{[^}]*\}|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\[0-7]{1,3}|\\."
_PART = rf"{_ESCAPE}|(?P<open>\[\^?+)(?P<members>\]?+(?>\\.|[^\]\\])*+)\]|\(\?#[^)]*\)|\{{(?!\d+\}}|\d*,\d*\}})"
_MEMBER = rf"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?"
_VERBOSE = r"\(\?[a-zA-Z]*x"


def in_regex_syntax(pattern: str) -> str:
    """For `regex.V1`, whose sets nest. That also folds `ß` to `ss`, which `(?-f)` turns off."""
    comment = r"|(?<!\\)#[^\n]*" if re.search(_VERBOSE, pattern) else ""
    return "(?-f)" + re.sub(_PART + comment, _part, pattern, flags=re.DOTALL)


def _part(found: re.Match[str]) -> str:
    if not found["open"]:
        return _OUTSIDE_A_SET.get(found[0], found[0])
    ranges = re.findall(_MEMBER, found["members"], re.DOTALL)
    return found["open"] + "".join("-".join(_member(end) for end in ends if end) for ends in ranges) + "]"


def _member(written: str) -> str:
    return _CLASSES.get(written, written) if len(written) > 1 else re.escape(written)
