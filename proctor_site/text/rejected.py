"""What is returned for a text that holds nothing usable."""

from msgspec import Struct


class Rejected(Struct, frozen=True):
    """A normalizer's word that the answer holds nothing usable. It fails the attempt."""

    reason: str
