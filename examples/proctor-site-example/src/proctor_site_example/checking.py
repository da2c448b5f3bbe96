"""A check and a command. Both look at the finished report."""

from collections.abc import Iterator
from dataclasses import dataclass

import click

from proctor_site import Finding, Report, build, printable


@dataclass
class EnoughCases:
    """Finds each current run that graded too few cases for its figures to mean much."""

    least: int = 10

    def __call__(self, report: Report) -> Iterator[Finding]:
        for suite in report.suites:
            for run in suite.runs:
                if (graded := run.figures.graded) < self.least:
                    yield Finding.of(f"Cases graded: {graded}, of {self.least} needed.", suite=suite, run=run)


@click.command()
@click.option("-c", "--config", metavar="FILE", help="The config.")
def failing(config: str | None) -> None:
    """List the cases that fail in a current run."""
    for suite in build(output=None, config=config).suites:
        for case in suite.cases:
            if "failing" in case.flags:
                click.echo(printable(f"{suite.name}/{case.id}"))
