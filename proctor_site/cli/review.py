"""`proctor-site review`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from proctor_site import wording
from proctor_site.cli.options import PATH, config_option, skip_invalid_option
from proctor_site.cli.terminal import print_line, print_warning, progress_bar
from proctor_site.config.file import load_config
from proctor_site.model.request import Request
from proctor_site.pipeline import saved_answers
from proctor_site.privacy.stage import protected_errors, protected_warnings
from proctor_site.review.sheet_file import check_sheet_path, write_sheet
from proctor_site.review.unreviewed import Selection, unreviewed

_SELECTORS = {
    "prompt": "prompt version",
    "model": "model",
    "platform": "platform",
    "backend": "backend",
    "device": "device",
    "run": "id",
}


def _selector_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for key, what in reversed(_SELECTORS.items()):
        option = click.option(f"--{key}", multiple=True, metavar="TEXT", help=f"Only runs of this {what}. Repeatable.")
        command = option(command)
    return command


@click.command("review")
@click.argument("suite")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="A new .csv or .xlsx file.")
@click.option("--facts", is_flag=True, help="Ask for counts against each case's facts, instead of a verdict.")
@_selector_options
@click.option("--current", is_flag=True, help="Only the newest run of each series.")
@click.option("--failures", is_flag=True, help="Only answers that failed.")
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="At most this many answers, drawn at random.")
@click.option("--seed", default=0, show_default=True, metavar="N", help="The same seed draws the same sample.")
@config_option
@skip_invalid_option
def command(
    paths: tuple[Path, ...], output: Path, config_file: Path | None, skip_invalid: bool, **options: Any
) -> None:
    """Write a sheet of the answers of SUITE, a suite's name, that have no review yet.

    It shows neither the variant nor a grader's verdict. Fill it in and keep it in the runs folder: each review then
    overrules the graders wherever that answer is given.
    """
    check_sheet_path(output)
    config, runs = load_config(config_file), {key: options.pop(key) for key in _SELECTORS}
    selection = Selection(runs=runs, **options)
    with progress_bar() as progress, protected_errors(config):
        inputs = saved_answers(
            Request(paths=paths, skip_invalid=skip_invalid), config, progress, graded=selection.failures
        )
        found = unreviewed(inputs, config, selection)
    broken = (f"The {each.culprit} broke on {wording.count(each.count, 'answer')}." for each in inputs.faults)
    for warning in protected_warnings([*inputs.warnings, *map(str, inputs.skipped), *broken], config):
        print_warning(warning)
    answers = wording.count(found.chosen, "distinct failed answer" if selection.failures else "distinct answer")
    if not found.rows:
        why = f"the chosen runs have {answers}" + (", and none lacks a review" if found.chosen else "")
        print_line(f"Nothing to review, so no file was written: {why}.")
        return
    write_sheet(output, found.rows)
    if config.privacy.redact or config.withholds(selection.suite):
        print_warning(f"{output} holds the text as recorded, which the report does not publish.")
    drawn = f", drawn from {found.waiting:,}" if len(found.rows) < found.waiting else ""
    done = f" Of {answers}, {found.chosen - found.waiting:,} had a review." if found.waiting < found.chosen else ""
    print_line(f"Wrote {output}: {wording.count(len(found.rows), 'answer')} to review{drawn}.{done}")
    folders = paths or tuple(config.folder / each for each in config.runs)
    task = "Fill in the counts" if selection.facts else "Write pass or fail under `verdict`"
    is_read = any(output.resolve().is_relative_to(each.resolve()) for each in folders)
    print_line(f"{task}, {'' if is_read else 'put the sheet in the runs folder, '}and build again.")
