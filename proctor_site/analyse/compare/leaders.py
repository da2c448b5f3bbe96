"""Which prompt and which variant of a suite do best, and how stable and preview of one model differ."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import ceil
from statistics import fmean, pvariance

from msgspec import Struct

from proctor_site.analyse.compare.repeats import is_uneven, pass_chances
from proctor_site.analyse.runs.figures import latency_of
from proctor_site.analyse.runs.reports import full_runs
from proctor_site.analyse.runs.statistics import SIGNIFICANT, mcnemar
from proctor_site.model.figures import Latency, RunReport
from proctor_site.model.grades import Ratio
from proctor_site.model.groups import grouped
from proctor_site.model.identity import ask_the_same
from proctor_site.model.suites import SuiteReport
from proctor_site.model.variants import channel_of

# (1.96 + 0.84)²: a two-sided test at 5%, with a power of 80%.
_POWER, _LEAST_FLIPS, _SMALL_DIFFERENCE = 7.85, 6, 0.05


class Contender(Struct, frozen=True):
    """A prompt's runs on each variant, or one variant's run. `results` count what every contender graded."""

    runs: Sequence[RunReport]
    results: Sequence[Ratio]

    @property
    def passed(self) -> Ratio:
        return sum(self.results, Ratio(0, 0))


class Contest(Struct, frozen=True):
    """`ranked` is best first. `cases_needed` is None when the first two can be told apart on these `cases`.

    Where the repeats are `uneven`, the counts are what the fewest attempts would give on average.
    """

    ranked: Sequence[Contender]
    cases: int
    cases_needed: int | None
    uneven: bool


class Channels(Struct, frozen=True):
    """A model's stable and preview runs with the same prompts, and the latency of each on the cases that they share."""

    stable: Contender
    preview: Contender
    latency: tuple[Latency, Latency] | None
    apart: bool


def unanswered(suite: SuiteReport) -> list[RunReport]:
    """Runs that left over a tenth of their cases without an answer. What they did answer would flatter them."""
    runs = (run for row in _by_place(suite) for run in row.values())
    return [run for run in runs if answered_cases(run).numerator * 10 < len(run.cases) * 9]


def answered_cases(run: RunReport) -> Ratio:
    return Ratio(sum(any(each.answered for each in case.attempts) for case in run.cases.values()), len(run.cases))


def contests(suite: SuiteReport, unfit: Collection[str]) -> tuple[Contest | None, Contest | None]:
    """Between prompts, on the variants that ran them all; then between the variants, with the best prompt.

    `unfit` has the ids of the `unanswered` runs.
    """
    rows = _by_place(suite)
    prompts = [prompt for prompt in suite.prompts if rows and prompt in max(rows, key=len)]
    complete = [row for row in rows if row.keys() >= set(prompts)]
    by_prompt = _contest([[row[prompt] for row in complete] for prompt in reversed(prompts)])
    best = by_prompt.ranked[0].runs[0].run.prompt_version if by_prompt else next(iter(prompts), "")
    if any(row[prompt].id in unfit for row in complete for prompt in prompts):
        by_prompt = None
    return by_prompt, _contest(
        [[row[best]] for row in rows if best in row and row[best].figures.graded and row[best].id not in unfit]
    )


def channels(suite: SuiteReport) -> Iterator[Channels]:
    def model(row: Mapping[str, RunReport]) -> tuple[str, ...]:
        where = next(iter(row.values())).run.environment
        return where.platform, where.device, where.backend.replace(channel_of(where), "")

    for rows in grouped(_by_place(suite), model).values():
        by_channel = {channel_of(run.run.environment): row for row in rows for run in row.values()}
        stable, preview = by_channel.get("stable", {}), by_channel.get("preview", {})
        sides = [[row[prompt] for prompt in stable if prompt in preview] for row in (stable, preview)]
        if contest := _contest(sides):
            shared = [_shared_keys(pair) for pair in zip(*sides, strict=True)]
            old, new = (
                latency_of(r.cases[k] for r, keys in zip(side, shared, strict=True) for k in keys) for side in sides
            )
            first, second = sorted(contest.ranked, key=lambda each: each.runs is not sides[0])
            yield Channels(first, second, (old, new) if old and new else None, contest.cases_needed is None)


def _by_place(suite: SuiteReport) -> list[dict[str, RunReport]]:
    """For each variant and device, its runs by prompt."""
    places = grouped(full_runs(suite.runs), lambda run: (run.variant.id, run.run.environment.device))
    return [{run.run.prompt_version: run for run in same} for same in places.values()]


def _shared_keys(runs: Sequence[RunReport]) -> list[str]:
    graded = [key for key in runs[0].cases if all((case := run.cases.get(key)) and case.graded for run in runs)]
    return [key for key in graded if ask_the_same(run.cases[key] for run in runs)]


def _contest(sides: Sequence[Sequence[RunReport]]) -> Contest | None:
    """Each side has a run for each of the same places."""
    shared = [_shared_keys(runs) for runs in zip(*sides, strict=True)]
    if len(sides) < 2 or not any(shared):
        return None
    results = [
        [(key, [run.cases[key] for run in runs]) for key in keys]
        for runs, keys in zip(zip(*sides, strict=True), shared, strict=True)
    ]
    chances = [[(key, pass_chances(cases)) for key, cases in place] for place in results]
    contenders = [
        Contender(runs, [Ratio(round(sum(each[side] for _, each in place)), len(place)) for place in chances])
        for side, runs in enumerate(sides)
    ]
    best, second, *_ = order = sorted(range(len(sides)), key=lambda side: -contenders[side].passed.numerator)
    # A case counts once, however many variants ran it.
    by_case = grouped((pair for place in chances for pair in place), lambda pair: pair[0]).values()
    pairs = [[(each[best], each[second]) for _, each in same] for same in by_case]
    uneven = any(is_uneven(cases) for place in results for _, cases in place)
    return Contest([contenders[side] for side in order], len(pairs), _cases_needed(pairs, uneven), uneven)


def _cases_needed(cases: Sequence[Sequence[tuple[float, float]]], uneven: bool) -> int | None:
    """Each case has, for each place, the chances that the best and the second pass it."""
    leads = [fmean(best - second for best, second in each) for each in cases]
    ahead, behind = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    if uneven:
        # The side with more attempts would trail by a little in most cases, so count the flips to be expected.
        ahead = round(sum(fmean(best * (1 - second) for best, second in each) for each in cases))
        behind = round(sum(fmean(second * (1 - best) for best, second in each) for each in cases))
    if ahead > behind and mcnemar(behind, ahead) < SIGNIFICANT:
        return None
    lead = fmean(leads) if fmean(leads) > 1e-9 else _SMALL_DIFFERENCE
    differing = max((ahead + behind) / len(leads), lead)
    return ceil(max(_POWER * pvariance(leads) / lead**2, _LEAST_FLIPS / differing, len(leads) + 1))
