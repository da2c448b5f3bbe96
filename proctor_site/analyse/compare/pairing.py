"""Which runs are compared with which."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from msgspec.structs import replace

from proctor_site.analyse.compare.comparison import compare
from proctor_site.model.comparisons import Comparison, Series
from proctor_site.model.figures import RunReport
from proctor_site.model.groups import grouped
from proctor_site.model.identity import start_order
from proctor_site.model.inputs import Baseline
from proctor_site.model.suites import SuiteReport
from proctor_site.wording import natural_order

# Past this many runs side by side, every pair would make the build grow with the square.
_ALL_PAIRS_UP_TO = 6


def along_history(series: Series) -> Iterator[Comparison]:
    """Each run against the one before it; after runs that graded nothing, also against the last that did."""
    recoveries = {key: each.recovered_at for key, each in series.cases.items() if each.recovered_at is not None}
    last_graded = None
    for index, (base, other) in enumerate(pairwise(series.timeline), 1):
        on_and_off = frozenset(key for key, at in recoveries.items() if at < index)
        yield compare("history", base, other, on_and_off)
        if base.figures.graded:
            last_graded = base
        elif last_graded and other.figures.graded:
            yield replace(compare("history", last_graded, other, on_and_off), bridging=True)


def side_by_side(suite: SuiteReport) -> Iterator[Comparison]:
    for row in suite.rows:
        runs = list(row.runs.values())
        for base, other in combinations(runs, 2) if len(runs) <= _ALL_PAIRS_UP_TO else pairwise(runs):
            yield compare("prompt", base, other)
    for prompt in suite.prompts:
        runs = [row.runs[prompt] for row in suite.rows if prompt in row.runs]
        best = max(runs, key=lambda run: run.figures.passed)
        with_the_best = [(best, run) for run in runs if run is not best]
        for base, other in combinations(runs, 2) if len(runs) <= _ALL_PAIRS_UP_TO else with_the_best:
            yield compare("variant", base, other)


def against_baseline(baseline: Baseline, runs: Sequence[RunReport]) -> Iterator[Comparison]:
    by_suite = grouped((run for run in runs if run.in_baseline), lambda run: run.run.suite)
    for run in runs:
        if run.current and not run.in_baseline:
            candidates = by_suite.get(run.run.suite, [])
            if base := _newest(candidates) if baseline.kind == "run" else _counterpart(run, candidates, baseline):
                yield compare("baseline", base, run)


def _counterpart(run: RunReport, candidates: list[RunReport], baseline: Baseline) -> RunReport | None:
    if same_series := [each for each in candidates if each.series_id == run.series_id]:
        return _newest(same_series)
    other_prompts = [each for each in candidates if each.run.prompt_version != run.run.prompt_version]
    same_variant = [each for each in other_prompts if each.variant.id == run.variant.id]
    # The model may have been updated as well, which makes another variant in the same place.
    same_place = [each for each in other_prompts if _place(each) == _place(run)]
    if nearest := [each for each in same_place if each.variant.id == run.variant.id] or same_variant or same_place:
        by_prompt = grouped(nearest, lambda each: each.run.prompt_version)
        # The prompt that appeared last, rather than whichever happened to run last.
        latest = max(by_prompt, key=lambda prompt: (start_order(by_prompt[prompt][0].run), natural_order(prompt)))
        return _newest(by_prompt[latest])
    same_prompt = [each for each in candidates if each.run.prompt_version == run.run.prompt_version]
    return _newest(same_prompt or candidates) if baseline.kind == "loose" else None


def _place(run: RunReport) -> tuple[str, str, str]:
    where = run.run.environment
    return where.platform, where.backend or where.model, where.device


def _newest(oldest_first: list[RunReport]) -> RunReport | None:
    return oldest_first[-1] if oldest_first else None
