"""Simulated nightly histories whose truth is known. No model wrote any of this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from random import Random

from proctor_site import Attempt, Case, Environment, Run, Sampling, Status

FIRST_NIGHT = datetime(2026, 1, 1, 2, tzinfo=UTC)


@dataclass(frozen=True)
class History:
    """Of the cases, 5% never pass, a `flaky` share have a chance in `chances`, and the rest always pass.

    Nights count from 0, and the OS is updated on those in `updates`. In the first series alone, `changes` gives the
    first so many sound cases a new chance from a night on, and `slowdowns` multiplies the latency.
    """

    nights: int
    series: int = 4
    cases: int = 60
    repeat: int = 3
    flaky: float = 0.15
    chances: tuple[float, float] = (0.3, 0.97)
    jitter: float = 0.1
    copies: bool = False
    updates: tuple[int, ...] = ()
    changes: Mapping[int, tuple[int, float]] = field(default_factory=dict)
    slowdowns: Mapping[int, float] = field(default_factory=dict)

    def runs(self, seed: int) -> list[Run]:
        luck = Random(seed)
        runs = [run for series in range(self.series) for run in self._series(series, luck)]
        return sorted(runs, key=lambda run: run.started_at or FIRST_NIGHT)

    def _series(self, series: int, luck: Random) -> list[Run]:
        flaky = [luck.uniform(*self.chances) for _ in range(round(self.cases * self.flaky))]
        chances = [1.0] * (self.cases - len(flaky) - self.cases // 20) + flaky + [0.0] * (self.cases // 20)
        runs, pace = [], 200.0
        for night in range(self.nights):
            if series == 0:
                number, chance = self.changes.get(night, (0, 1))
                chances[:number] = [chance] * number
                pace *= self.slowdowns.get(night, 1)
            latency = round(pace * luck.lognormvariate(0, self.jitter))
            version = 1 + sum(update <= night for update in self.updates)
            run = Run(
                id=f"{series}-{night}",
                suite="simulated",
                prompt_version="v1",
                cases=tuple(_case(n, self._passes(p, luck), self.repeat, latency) for n, p in enumerate(chances)),
                environment=Environment("android", "Test phone", f"OS {version}", f"model-{series + 1}", f"b{series}"),
                sampling=Sampling(temperature=0 if self.copies else None),
                repeat=self.repeat,
                started_at=FIRST_NIGHT + timedelta(days=night, minutes=series),
                recorded_pass=True,
            )
            runs.append(run)
        return runs

    def _passes(self, chance: float, luck: Random) -> int:
        if self.copies or chance in (0, 1):
            return self.repeat * (luck.random() < chance)
        return sum(luck.random() < chance for _ in range(self.repeat))


@lru_cache(maxsize=1 << 17)
def _case(number: int, passed: int, repeat: int, latency: int) -> Case:
    attempts = [Attempt("yes", Status.PASSED, 1, latency)] * passed
    attempts += [Attempt("no", Status.FAILED, 0, latency)] * (repeat - passed)
    return Case.of(f"c{number}", f"Question {number}", "yes", attempts)
