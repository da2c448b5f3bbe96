"""Follows the tutorial: saves each file that it shows, and runs each command."""

import re
import shlex

from support.commands import proctor
from support.installing import run_python
from support.manual import steps
from support.needs import ROOT


def output_of(command, folder):
    program, *arguments = shlex.split(command)
    return proctor(*arguments).stdout if program == "proctor-site" else run_python(*arguments, cwd=folder)


def test_it_works_as_written(project):
    commands = 0
    for step in steps((ROOT / "docs/grader-tutorial.md").read_text(encoding="utf-8")):
        if step["language"] != "console":
            name = re.findall(r"this (?:as|to the end of)\s`(.+?)`", step["prose"])[-1]
            with (project / name).open("a", encoding="utf-8") as file:
                file.write(step["code"])
            continue
        for command, *promised in map(str.splitlines, step["code"].split("$ ")[1:]):
            printed = output_of(command, project).replace("\\", "/")
            assert [line for line in promised if line not in printed] == [], printed
            commands += 1
    assert commands == 6
    assert "8 words" in (project / "site/cases/titles/trip.html").read_text(encoding="utf-8")
