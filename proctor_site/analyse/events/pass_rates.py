"""The share of a run's attempts that passed, as a figure that is watched like any other."""

from collections.abc import Mapping, Sequence
from math import sqrt

from proctor_site.analyse.events.levels import Levels
from proctor_site.analyse.events.results import Results
from proctor_site.analyse.events.timelines import Budget, Timeline

# What is expected before the runs say otherwise: how far a night moves the log-odds of every flaky case.
_WOBBLE = 0.3
_LEAST_SHARE, _LEAST_CASES = 0.02, 1.2


def pass_rates(
    timeline: Timeline, all_results: Sequence[Results], budget: Budget, proven: Mapping[int, int]
) -> tuple[list[int], Levels]:
    """Returns the steps of the full runs, and their levels. `proven` is as in `Levels`, in steps.

    Each case counts by how far it is from its own mean so far, so adding or removing one moves nothing.
    """
    cases, surprises, variances, flakiness = ([0.0] * len(timeline.runs) for _ in range(4))
    for results in all_results:
        for step in results.steps:
            cases[step] += 1
        if results.varies_from is not None:
            so_far = 0.0
            for seen, (step, (passed, graded)) in enumerate(zip(results.steps, results.draws, strict=True)):
                now = passed / graded
                surprises[step] += now - so_far / seen if seen else 0
                so_far += now
                if 0 < so_far < seen + 1 and step >= results.varies_from:
                    varying = so_far / (seen + 1) * (1 - so_far / (seen + 1))
                    variances[step] += varying / graded
                    flakiness[step] += now * (1 - now)
    steps = [step for step, run in enumerate(timeline.runs) if cases[step] and not run.partial]
    values, so_far = [], 0.0
    for seen, step in enumerate(steps):
        values.append(surprises[step] / cases[step] + (so_far / seen if seen else 0))
        so_far += values[-1]
    place = {step: index for index, step in enumerate(steps)}
    return steps, Levels(
        values=values,
        times=[timeline.runs[step].when for step in steps],
        spreads=[sqrt(variances[s] + (_WOBBLE * flakiness[s]) ** 2 + 0.05) / cases[s] for s in steps],
        budgets=[budget(timeline.runs[step]) for step in steps],
        updates={place[step] for step in timeline.updates if step in place},
        least=min(_LEAST_SHARE, _LEAST_CASES / cases[steps[0]]) if steps else _LEAST_SHARE,
        runs_to_hold=3,
        worse=-1,
        proven={place[now]: place[at] for now, at in proven.items() if now in place and at in place},
    )
