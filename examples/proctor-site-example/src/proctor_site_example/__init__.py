"""An example plugin. The hooks only register things; proctor-site does the calling."""

from collections.abc import Callable
from pathlib import Path

import click

from proctor_site import Check, Grader, Normalizer, Panel, Reader, Renderer, Theme, hookimpl
from proctor_site_example.checking import EnoughCases, failing
from proctor_site_example.grading import DropGreeting, Mentions
from proctor_site_example.presenting import AnswerLengths, TodoList
from proctor_site_example.reader import AnswerLogReader


@hookimpl
def proctor_readers() -> dict[str, Callable[..., Reader]]:
    return {"answer-log": AnswerLogReader}


@hookimpl
def proctor_normalizers() -> dict[str, Callable[..., Normalizer]]:
    return {"dropGreeting": DropGreeting}


@hookimpl
def proctor_graders() -> dict[str, Callable[..., Grader]]:
    return {"mentions": Mentions}


@hookimpl
def proctor_checks() -> dict[str, Callable[..., Check]]:
    return {"enough-cases": EnoughCases}


@hookimpl
def proctor_commands() -> dict[str, click.Command]:
    return {"failing": failing}


@hookimpl
def proctor_renderers() -> dict[str, Callable[..., Renderer]]:
    return {"todo": TodoList}


@hookimpl
def proctor_panels() -> dict[str, Callable[..., Panel]]:
    return {"answer-lengths": AnswerLengths}


@hookimpl
def proctor_themes() -> dict[str, Theme]:
    return {"paper": Theme(Path(__file__).parent / "theme", parent="default")}
