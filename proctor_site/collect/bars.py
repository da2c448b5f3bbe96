"""A progress bar for each device."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from proctor_site.collect.copier import Outcome
from proctor_site.collect.devices import Attached
from proctor_site.text.characters import printable


@contextmanager
def device_bars(devices: Sequence[Attached], console: Console) -> Iterator[Callable[[Outcome], None]]:
    """Gives the function that redraws a device's bar."""
    name, state = (TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[state]}"))
    bars = Progress(name, BarColumn(20), state, console=console, transient=True)
    # By identity, because a plugin's devices need not be hashable.
    tasks = {id(each): bars.add_task(printable(str(each)), total=None, state="connecting") for each in devices}

    def show(outcome: Outcome) -> None:
        done = outcome.found - outcome.failed
        bars.update(
            tasks[id(outcome.attached)],
            description=printable(str(outcome.attached)),
            completed=done,
            total=outcome.found or 1,
            state=printable(outcome.problems[0].state) if outcome.problems else f"{done}/{outcome.found} files",
        )

    with bars:
        yield show
