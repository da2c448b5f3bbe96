"""Stretches of a text, each with a label. They are streamed, since one answer may hold a million."""

from collections.abc import Iterable, Iterator
from io import StringIO

Span = tuple[int, int, str]


def joined(spans: Iterable[Span]) -> Iterator[Span]:
    """They come in order of their starts. Those that overlap become one, with the label of the first."""
    held: Span | None = None
    for span in spans:
        if held and span[0] < held[1]:
            held = (held[0], max(held[1], span[1]), held[2])
        else:
            if held:
                yield held
            held = span
    if held:
        yield held


def replaced(text: str, spans: Iterable[Span]) -> str:
    """With the label of each span in its place. They come in order, and do not overlap."""
    result, position = StringIO(), 0
    for start, end, label in spans:
        result.writelines((text[position:start], label))
        position = end
    return result.getvalue() + text[position:] if position else text
