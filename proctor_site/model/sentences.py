"""Sentences with links, which each renderer writes in its own markup."""

from msgspec import Struct


class Span(Struct, frozen=True):
    """Plain text. `page` is an address within the site, and `url` one outside it.

    `code` marks a value quoted from a run.
    """

    text: str
    page: str | None = None
    code: bool = False
    url: str | None = None


class Sentence(Struct, frozen=True):
    spans: tuple[Span, ...]

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)
