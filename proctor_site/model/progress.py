"""How long stages say how far they are."""

from collections.abc import Callable

# The stage's name, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """Tells nobody."""
