"""Rewrites a schema so that its patterns run as `TimedPattern`s, and jsonschema's `re` never sees one.

jsonschema has no setting for its engine. Replacing keywords is not enough: `unevaluatedProperties` searches on its own,
and a `$schema` in any file brings the stock keywords back. So `pattern` becomes a `format`, which we check, and for
each answer a pattern of `patternProperties` becomes a plain list of the answer's keys that it matches.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Self

from jsonschema import FormatChecker
from jsonschema.exceptions import FormatError

from proctor_site import TimedPattern

_HOLD_VALUES = ("const", "enum", "default", "examples")
_HOLD_SCHEMAS_BY_NAME = ("properties", "patternProperties", "dependencies", "dependentSchemas", "$defs", "definitions")


class SchemaPatterns(FormatChecker):
    """Runs one schema's patterns, each with its own clock. It checks no other format."""

    def __init__(self) -> None:
        super().__init__(())
        self._compiled = cache(TimedPattern)
        self._by_key: list[_PatternProperties] = []

    def schema_checker(self, stock: FormatChecker) -> FormatChecker:
        """Returns a checker for the schema itself, where the stock one would refuse `\\p{L}`."""
        checker = FormatChecker(())
        checker.checkers = dict(stock.checkers)
        checker.checks("regex", ValueError)(lambda value: not isinstance(value, str) or bool(self._compiled(value)))
        return checker

    def rewritten(self, schema: Any) -> Any:
        """Returns a copy of a schema, or of a list of them, whose patterns this object runs."""
        if not isinstance(schema, dict):
            return [self.rewritten(each) for each in schema] if isinstance(schema, list) else schema
        copy: dict[str, Any] = {}
        for keyword, value in schema.items():
            if keyword == "pattern" and isinstance(value, str):
                copy.pop("format", None)
                copy[_StandIn("format", keyword)] = _StandIn(value, value)
            elif keyword in _HOLD_SCHEMAS_BY_NAME and isinstance(value, dict):
                copy[keyword] = {name: self.rewritten(each) for name, each in value.items()}
                if keyword == "patternProperties":
                    copy[keyword] = _PatternProperties(copy[keyword])
                    self._by_key.append(copy[keyword])
            else:
                copy.setdefault(keyword, value if keyword in _HOLD_VALUES else self.rewritten(value))
        return copy

    def match_keys(self, answer: object) -> None:
        """Prepares every `patternProperties` for an answer that is about to be validated."""
        keys = sorted(set(_keys_in(answer))) if self._by_key else []
        for table in self._by_key:
            table.clear()
            for pattern, schema in table.written.items():
                matching = [rf"\A{re.escape(key)}\Z" for key in keys if self._compiled(pattern).occurs_in(key)]
                # The comment keeps two patterns apart when they match the same keys, and sorts as they do.
                comment = pattern.encode(errors="surrogatepass").hex()
                table[_StandIn(f"(?#{comment}){'|'.join(matching) or '(?!)'}", pattern)] = schema

    def check(self, instance: object, format: str) -> None:
        applies = isinstance(format, _StandIn)
        if applies and isinstance(instance, str) and not self._compiled(str(format)).occurs_in(instance):
            raise FormatError(f"{instance!r} does not match {format!r}")


class _StandIn(str):
    """Text that jsonschema acts on, while its messages show what the user wrote."""

    written: str

    def __new__(cls, text: str, written: str) -> Self:
        made = super().__new__(cls, text)
        made.written = written
        return made

    def __str__(self) -> str:
        return self.written

    def __repr__(self) -> str:
        return repr(self.written)


class _PatternProperties(dict[str, Any]):
    """The value of a `patternProperties`, in which a `$ref` still finds a schema by its pattern."""

    def __init__(self, written: dict[str, Any]) -> None:
        super().__init__(written)
        self.written = written

    def __missing__(self, pattern: str) -> Any:
        return self.written[pattern]


def _keys_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for member in value if isinstance(value, list) else ():
        yield from _keys_in(member)
