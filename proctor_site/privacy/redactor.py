"""Replacing private text with numbered placeholders.

Each distinct secret gets its own number, so two texts are equal after redaction only if they were before. That lets
the analysis run on redacted text, with the result it would have had on the raw text and nothing to leak.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from heapq import merge
from typing import Any, TypeVar

from immutabledict import immutabledict
from msgspec import Struct
from msgspec.structs import replace

from proctor_site.config.schema import RedactKind, RedactPattern
from proctor_site.errors import ProctorError
from proctor_site.model.runs import Measured
from proctor_site.privacy.disguises import PlainView, plain_views
from proctor_site.privacy.patterns import is_named_secret, secret_spans
from proctor_site.privacy.spans import Span, joined, replaced
from proctor_site.text.timed_pattern import TimedPattern

Value = TypeVar("Value")


class RedactionTimeout(ProctorError):
    """Its message quotes neither the text nor the pattern, which may spell out a secret."""


class Redactor:
    def __init__(self, rules: Sequence[RedactKind | RedactPattern]) -> None:
        self._rules: list[tuple[str, Callable[[str], Iterable[tuple[int, int]]]]] = [
            ("redacted", partial(_pattern_spans, TimedPattern(rule.pattern)))
            if isinstance(rule, RedactPattern)
            else (rule, partial(secret_spans, rule))
            for rule in rules
        ]
        self._hides_tokens = "token" in rules
        self._placeholders: dict[str, dict[str, str]] = defaultdict(dict)
        self._done: dict[str, str] = {}
        self._secrets: dict[str, dict[str, str]] = defaultdict(dict)

    def text(self, text: str) -> str:
        if (done := self._done.get(text)) is None:
            done = self._done[text] = replaced(text, self._numbered(text))
        return done

    def named_secrets(self, fields: Iterable[tuple[object, object]]) -> dict[str, str]:
        """Returns the values that only their names give away, with their placeholders."""
        return {
            value: self._placeholder("token", value)
            for name, value in (fields if self._hides_tokens else ())
            if isinstance(name, str) and isinstance(value, str) and is_named_secret(name, value)
        }

    def everything(self, value: Value) -> Value:
        """The value with all text in it redacted, so that a field added later cannot be forgotten."""
        result: Any = value
        if type(result) is str:
            result = self.text(result)
        elif isinstance(value, tuple) and value:
            items = tuple(map(self.everything, value))
            result = value if items == value else items
        elif isinstance(value, dict | immutabledict):
            result = type(value)(self._fields(value.items()))
        # What was measured holds no text of a run.
        elif isinstance(value, Struct) and not isinstance(value, Measured):
            fields = ((name, getattr(value, name)) for name in value.__struct_fields__)
            changed = {
                name: new
                for name, old in fields
                if old and (new := self._fields(old) if name == "details" else self.everything(old)) != old
            }
            result = replace(value, **changed) if changed else value
        redacted: Value = result
        return redacted

    def secrets_in(self, text: str) -> dict[str, str]:
        """The secrets that `text` has been found to hold, with their placeholders."""
        return self._secrets.get(text, {})

    def all_secrets(self) -> dict[str, str]:
        return {secret: mark for known in self._placeholders.values() for secret, mark in known.items()}

    def _fields(self, fields: Collection[tuple[Any, Any]]) -> tuple[tuple[Any, Any], ...]:
        secrets = self.named_secrets(fields)
        return tuple(
            (self.everything(name), (isinstance(value, str) and secrets.get(value)) or self.everything(value))
            for name, value in fields
        )

    def _placeholder(self, kind: str, secret: str) -> str:
        known = self._placeholders[kind]
        return known.setdefault(secret, f"[{kind} {len(known) + 1}]")

    def _numbered(self, text: str) -> Iterator[Span]:
        """All matches in one go, overlaps joined: one rule's placeholder must not cut another's match short."""
        # A JSON difference or the Markdown view would undo a disguise, so it is seen through here.
        views = [None, *plain_views(text)]
        matches = (self._matches(index, text, view) for view in views for index in range(len(self._rules)))
        for start, end, kind in joined(merge(*matches)):
            secret = text[start:end]
            self._secrets[text][secret] = placeholder = self._placeholder(kind, secret)
            yield start, end, placeholder

    def _matches(self, index: int, text: str, view: PlainView | None) -> Iterator[Span]:
        """Those of one rule, in order."""
        kind, find = self._rules[index]
        try:
            for start, end in find(view.text if view else text):
                if start < end:
                    yield (*view.original_span(start, end), kind) if view else (start, end, kind)
        except ProctorError:
            raise RedactionTimeout(
                f"the pattern of `privacy.redact[{index}]` ran out of time, so nothing was built. "
                "Simplify it: a repeat inside a repeat is the usual cause."
            ) from None


def _pattern_spans(pattern: TimedPattern, text: str) -> list[tuple[int, int]]:
    # A pattern may ask to be searched for from the end.
    return sorted(pattern.spans(text))
