"""Choosing the attempts that show a case before an event and since."""

from collections.abc import Callable, Sequence
from statistics import fmean

from proctor_site.model.events import Example
from proctor_site.model.figures import RunReport
from proctor_site.model.runs import Attempt

_LATEST_RUNS = 5


def examples(
    sides: Sequence[Sequence[RunReport]], key: str, value: Callable[[Attempt], float | None], rose: bool
) -> tuple[Example, ...]:
    """Returns, for each side, the latest attempt that shows the change at least as well as that side's mean."""
    chosen = []
    for runs, sign in zip(sides, (-1, 1) if rose else (1, -1), strict=True):
        latest = [run for run in runs if key in run.cases][: -_LATEST_RUNS - 1 : -1]
        values = ((value(each), each, run) for run in latest for each in run.cases[key].attempts)
        found = [
            (sign * number, Example(each, run.run.started_at)) for number, each, run in values if number is not None
        ]
        if not found:
            return ()
        least = min(fmean(number for number, _ in found), max(number for number, _ in found))
        chosen.append(next(example for number, example in found if number >= least))
    return tuple(chosen)
