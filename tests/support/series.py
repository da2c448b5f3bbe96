"""Short ways to write a series of runs."""

from datetime import date, timedelta
from pathlib import Path

from proctor_site.testing import make_run

PASS, FAIL, FLAKY, SILENT = ["yes"] * 3, ["no"] * 3, ["yes", "no", "no"], [None] * 3


def on_day(day, cases, **fields):
    """A run that meets its own pass condition, so that only the gate under test can fail it."""
    return make_run(cases, started_at=f"2026-01-{day:02}T12:00:00Z", **{"suite_passed": True, **fields})


def night(number, cases, updates=(), **fields):
    """Nights count from 0, and the OS is new on each night of `updates`."""
    when = f"{date(2026, 1, 1) + timedelta(number)}T02:00:00Z"
    version = 1 + sum(update <= number for update in updates)
    return make_run(cases, **{"started_at": when, "os": f"OS {version}", "suite_passed": True, **fields})


def day_of(run):
    """The number of the night on which a run of the report was made."""
    return (run.run.started_at.date() - date(2026, 1, 1)).days


def nights(*results):
    """Case `a` has these results, night after night, beside one that always passes."""
    return [on_day(day, {"a": result, "steady": PASS}) for day, result in enumerate(results, 1)]


def changes_of(site, kind="history"):
    """The last comparison of that kind in report.json, as {case: change}."""
    comparison = [each for each in site.json["comparisons"] if each["kind"] == kind][-1]
    return {each["case"]: each for each in comparison["changes"]}


def files_of(folder):
    """Every file under a folder, hidden ones too."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
