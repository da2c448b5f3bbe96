"""A one-file plugin with a backend, a check and a command."""

import os

import click

from proctor_site import Environment, Finding, build, hookimpl


class Echo:
    def prepare(self, sampling):
        return sampling

    def environment(self):
        return Environment("python", "any", "any", "imaginary-model", "echo")

    def generate(self, prompt, sampling, timeout):
        if os.environ.get("INTERRUPT_AT") == prompt:
            raise KeyboardInterrupt
        return os.environ.get("ANSWER") or prompt.partition(": ")[2]


def must_pass(case: str):
    def check(report):
        for suite in report.suites:
            for run in suite.runs:
                if case in run.cases and run.cases[case].status != "passed":
                    yield Finding.of("This case must always pass.", suite=suite.name, case=case, run=run)

    return check


@click.command()
def notify():
    click.echo(f"{len(build(output=None).suites)} suites")


@hookimpl
def proctor_backends():
    return {"echo": Echo}


@hookimpl
def proctor_checks():
    return {"worse-answers": must_pass}


@hookimpl
def proctor_commands():
    return {"notify": notify}
