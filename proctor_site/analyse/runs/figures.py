"""A run's counts, rates and latencies."""

from collections import Counter
from collections.abc import Iterable
from math import fsum

from proctor_site.analyse.runs.statistics import nearest_rank, pass_hat_k, wilson
from proctor_site.model.figures import Figures, Latency, PassK
from proctor_site.model.grades import Ratio, Status
from proctor_site.model.runs import Case, Run
from proctor_site.model.scoring import mean


def figures_of(run: Run) -> Figures:
    statuses = Counter(case.status for case in run.cases)
    passed, failed = statuses[Status.PASSED], statuses[Status.FAILED]
    answered = [attempt.answered for case in run.cases for attempt in case.attempts]
    return Figures(
        passed=passed,
        failed=failed,
        not_graded=statuses[Status.NOT_GRADED],
        mean_score=mean(case.mean_score for case in run.cases),
        pass_rate=wilson(passed, passed + failed) if passed + failed else None,
        pass_k=_pass_k(run),
        requests=Ratio(sum(answered), len(answered)),
        latency=latency_of(run.cases),
        ratios=ratios_of(run.cases),
    )


def latency_of(cases: Iterable[Case]) -> Latency | None:
    ungraded = Status.NOT_GRADED
    times = [
        attempt.latency_ms
        for case in cases
        for attempt in case.attempts
        if attempt.status is not ungraded and attempt.latency_ms is not None
    ]
    times.sort()
    return Latency(nearest_rank(times, 50), nearest_rank(times, 95), times[-1], len(times)) if times else None


def ratios_of(cases: Iterable[Case]) -> dict[str, Ratio]:
    sums: dict[str, Ratio] = {}
    for case in cases:
        for attempt in case.attempts:
            for result in attempt.graders:
                for name, ratio in result.ratios:
                    sums[name] = sums[name] + ratio if name in sums else ratio
    return sums


def _pass_k(run: Run) -> tuple[PassK, ...]:
    outcomes = Counter((case.passed, case.graded) for case in run.cases)
    most = max((graded for _, graded in outcomes), default=0)
    figures = []
    for k in sorted({*range(1, min(most, 5) + 1), most} - {0}):
        eligible = {outcome: cases for outcome, cases in outcomes.items() if outcome[1] >= k}
        cases = sum(eligible.values())
        figures.append(PassK(k, fsum(pass_hat_k(*each, k) * n for each, n in eligible.items()) / cases, cases))
    return tuple(figures)
