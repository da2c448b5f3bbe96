"""Writing to the terminal. Text from runs and devices is shown there, never obeyed."""

import codecs
import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from proctor_site.model.progress import Progress, no_progress
from proctor_site.text.characters import printable

if TYPE_CHECKING:
    from rich.console import Console

_QUIET_SECONDS = 0.5
_ASCII = {"→": "->", "−": "-", "–": "-", "·": "-", "±": "+/-", "…": "..."}
# GitHub's runner obeys `##[` anywhere and `::` at the start of a line. Its comparison may skip invisible characters.
_COMMAND_START = re.compile(r"#[^ -~]*#(?=[^ -~]*\[)|\A[^!-~]*:(?=[^ -~]*:)")


def prepare_streams() -> None:
    """So that neither a closed stream nor an ASCII locale changes the exit code, or loses a figure's sign."""
    codecs.register_error("proctor-site", _in_ascii)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w")))
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="proctor-site")


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_ASCII.get(each, "?") for each in error.object[error.start : error.end]), error.end


def is_terminal(stream: TextIO) -> bool:
    """A job's log is none even behind a pseudo-terminal, so that all of it goes through `print_line`."""
    return stream.isatty() and not _in_github_actions()


def _in_github_actions() -> bool:
    return bool(os.environ.get("GITHUB_ACTIONS"))


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that reads no markup, and outlives a closed pipe so that the exit code still counts."""
    from rich.console import Console

    class PatientConsole(Console):
        def on_broken_pipe(self) -> None:
            self.quiet = True

    return PatientConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_line(text: str = "", *, stderr: bool = False) -> None:
    lines = [printable(line) for line in text.split("\n")]
    if _in_github_actions():
        lines = [_COMMAND_START.sub(r"\g<0> ", line) for line in lines]
    with suppress(BrokenPipeError):
        print("\n".join(lines), file=sys.stderr if stderr else sys.stdout, flush=True)


def print_warning(text: str) -> None:
    print_line(f"Warning: {printable(text)}", stderr=True)


def print_error(text: str) -> None:
    print_line(f"Error: {text}", stderr=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal's standard error, which appears only once the work has taken a moment."""
    if not is_terminal(sys.stderr):
        yield no_progress
        return
    from rich import progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=console(stderr=True),
        transient=True,
    )
    task = bar.add_task("Starting", total=None)
    delay = threading.Timer(_QUIET_SECONDS, bar.start)

    def advance(stage: str, done: int, total: int) -> None:
        bar.update(task, description=printable(stage), completed=done, total=total or None)

    delay.start()
    try:
        yield advance
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
