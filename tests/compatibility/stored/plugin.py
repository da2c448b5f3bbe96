"""A one-file plugin. Its bytes are part of the keys in cache/."""

import os
from dataclasses import dataclass

from proctor_site import Environment, Grade, hookimpl


@dataclass
class Short:
    letters: int

    def cache_key(self, answer):
        return answer.output

    def __call__(self, answer):
        if "CACHE_ONLY" in os.environ:
            raise RuntimeError("the cache was passed over")
        size = len(answer.output)
        verdict = Grade.passed if size <= self.letters else Grade.failed
        return verdict(ratios={"letters": (min(size, self.letters), size)})


class Echo:
    def prepare(self, sampling):
        return sampling

    def environment(self):
        return Environment("python", "any", "any", "imaginary-model", "echo")

    def generate(self, prompt, sampling, timeout):
        if os.environ.get("INTERRUPT_AT") == prompt:
            raise KeyboardInterrupt
        return os.environ.get("ANSWER") or prompt.removeprefix("Say ")


def tally(report, site):
    site.write("tally.txt", " ".join(f"{run.figures.passed}/{run.figures.graded}" for run in report.runs))


@hookimpl
def proctor_graders():
    return {"short": Short}


@hookimpl
def proctor_normalizers():
    return {"lower": lambda: lambda answer: answer.output.lower()}


@hookimpl
def proctor_renderers():
    return {"tally": lambda: tally}


@hookimpl
def proctor_backends():
    return {"echo": Echo}
