"""Simulated nightly histories of summaries that nobody grades. No model wrote any of this."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal

from msgspec.structs import replace

from benchmarks.histories import History
from proctor_site import Attempt, Case, Measure, Run, Status
from proctor_site.ask.backends import Backends
from proctor_site.config.schema import Config
from proctor_site.grade.measures import measure
from proctor_site.grade.plan import Step, plan_measures
from proctor_site.model.inputs import Inputs
from proctor_site.model.progress import no_progress
from proctor_site.plugin_host.manager import load_plugins

Defect = Literal["refusal", "empty", "language"]
_DEFECTS: dict[Defect, str] = {
    "refusal": "I'm sorry, but I can't help with that request.",
    "empty": "",
    "language": "La réunion de demain est déplacée, et il faut prévenir toute l'équipe avant la fin de la journée.",
}
_SUBJECTS = ("The team", "The landlord", "A neighbour", "The school", "The garage", "Her sister")
_VERBS = ("asks about", "has moved", "will bring", "is waiting for", "wants to discuss", "has paid for")
_OBJECTS = ("the meeting", "the new keys", "the report", "the tickets", "a longer visit", "the delivery")
_OPENINGS = ("", "", "In short: ", "**Summary:** ")


@dataclass(frozen=True)
class OpenHistory(History):
    """Each attempt that would have failed has a defect instead: it refuses, is blank, or is in French.

    Any other is a summary of about `sentences` sentences, which at random drops or invents a fact, or has Markdown.
    The cases of `changes` all get the one `defect`. From the night `longer_from`, the first series' summaries are half
    as long again. Of the requests, 1% fail.
    """

    cases: int = 20
    chances: tuple[float, float] = (0.6, 0.97)
    defect: Defect = "refusal"
    sentences: int = 3
    longer_from: int | None = None

    def runs(self, seed: int) -> list[Run]:
        return list(measure(Inputs(runs=tuple(self.unmeasured(seed))), lambda _: _measures(), no_progress).runs)

    def unmeasured(self, seed: int) -> list[Run]:
        luck = Random(-seed - 1)
        return [self._with_text(run, luck) for run in super().runs(seed)]

    def _with_text(self, run: Run, luck: Random) -> Run:
        series, night = map(int, run.id.split("-"))
        changed = max((number for number, _ in self.changes.values()), default=0) * (series == 0)
        is_longer = series == 0 and self.longer_from is not None and night >= self.longer_from
        # A whole night can be wordier than another.
        size = self.sentences * luck.lognormvariate(0, 0.05) * (1.5 if is_longer else 1)
        cases = []
        for number, case in enumerate(run.cases):
            defect = _DEFECTS[self.defect] if number < changed else [*_DEFECTS.values()][number % len(_DEFECTS)]
            attempts = [
                Attempt.failed_request("The service is busy.")
                if luck.random() < 0.01
                else Attempt(
                    _summary(number, size, luck) if each.status is Status.PASSED else defect,
                    Status.NOT_GRADED,
                    latency_ms=round((each.latency_ms or 0) * luck.lognormvariate(0, 0.4)),
                )
                for each in case.attempts
            ]
            text = f"Call with Dr. Okafor on Tuesday about order {100 + number}, which is due in 3 weeks."
            cases.append(Case.of(case.id, text, None, attempts))
        return replace(run, cases=tuple(cases))


def _summary(number: int, size: float, luck: Random) -> str:
    facts = [each for each in ("with Okafor", "on Tuesday", f"about order {100 + number}") if luck.random() < 0.8]
    facts += ["at 10"] * (luck.random() < 0.15)
    count = max(1, round(size * luck.lognormvariate(0, 0.3)))
    rest = (f"{luck.choice(_SUBJECTS)} {luck.choice(_VERBS)} {luck.choice(_OBJECTS)}." for _ in range(count))
    return " ".join([f"{luck.choice(_OPENINGS)}A call", *facts]) + ". " + " ".join(rest)


@cache
def _measures() -> list[Step[Measure]]:
    config = Config()
    registry = load_plugins(config)
    return plan_measures("simulated", config.suite("simulated"), registry, Backends(registry.backends, config.folder))
