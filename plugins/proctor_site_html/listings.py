"""Splitting a long list over pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup
from msgspec import Struct

MOST_ITEMS = 300
_MOST_BYTES = 600_000


class Item(Struct, frozen=True, gc=False):
    """A rendered entry of a list. `flags` are the filters that it matches; a `group` shares a heading."""

    html: str
    anchor: str = ""
    label: str = ""
    flags: str = ""
    group: str = ""


@dataclass(frozen=True)
class Listing:
    """One page of a list. `addresses` are those of all its pages, and `number` counts from 1."""

    items: Sequence[Item]
    number: int
    addresses: Sequence[str]
    everything: Sequence[Item]

    @property
    def address(self) -> str:
        return self.addresses[self.number - 1]

    @property
    def search_index(self) -> str | None:
        return self.addresses[0].removesuffix(".html") + ".search.js" if len(self.addresses) > 1 else None

    def groups(self, first: str | None = None) -> Iterator[tuple[str, int, Markup]]:
        """Each group's name, size and HTML on this page. `first` moves a group's items to the front."""
        items = self.items if first is None else sorted(self.items, key=lambda item: item.group != first)
        for name, members in groupby(items, lambda item: item.group):
            fragments = [item.html for item in members]
            yield name, len(fragments), Markup("\n".join(fragments))

    def count(self, flag: str) -> int:
        """Over all pages."""
        return sum(1 for item in self.everything if flag in item.flags and flag in item.flags.split())

    def size(self, group: str) -> int:
        """Over all pages."""
        return sum(1 for item in self.everything if item.group == group)


def paginate(address: str, items: Iterable[Item], most_items: int = MOST_ITEMS) -> list[Listing]:
    everything = list(items)
    pages: list[list[Item]] = [[]]
    size = 0
    for item in everything:
        weight = len(item.html) if item.html.isascii() else len(item.html.encode())
        if pages[-1] and (size + weight > _MOST_BYTES or len(pages[-1]) >= most_items):
            pages.append([])
            size = 0
        pages[-1].append(item)
        size += weight
    addresses = [address, *(f"{address.removesuffix('.html')}.{n}.html" for n in range(2, len(pages) + 1))]
    return [Listing(page, number, addresses, everything) for number, page in enumerate(pages, 1)]
