"""Has jsonschema run a schema's patterns as `TimedPattern`s.

It has no setting for its engine. Replacing keywords is not enough: `additionalProperties` and `unevaluatedProperties`
search on their own, and a `$schema` in any file brings the stock keywords back. So the `re` that its modules see is
replaced, by one that differs only while a schema of ours is being applied.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module

from jsonschema import FormatChecker

from proctor_site import TimedPattern


class SchemaPatterns:
    """One schema's patterns, each with its own clock."""

    def __init__(self) -> None:
        self.compiled = cache(TimedPattern)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)

    def format_checker(self, stock: FormatChecker) -> FormatChecker:
        """For checking the schema itself, where the stock one would refuse `\\p{L}`."""
        checker = FormatChecker(())
        checker.checkers = dict(stock.checkers)
        checker.checks("regex", ValueError)(lambda value: not isinstance(value, str) or bool(self.compiled(value)))
        return checker


class _Engine:
    def search(self, pattern: str, text: str) -> object:
        patterns = _IN_USE.get()
        return patterns.compiled(pattern).occurs_in(text) if patterns else re.search(pattern, text)

    def __getattr__(self, name: str) -> object:
        return getattr(re, name)


_IN_USE: ContextVar[SchemaPatterns | None] = ContextVar("patterns", default=None)
for _module in ("_keywords", "_legacy_keywords", "_utils"):
    vars(import_module(f"jsonschema.{_module}"))["re"] = _Engine()
