"""What templates can call. `docs/themes.md` lists the ones that a theme may rely on."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from proctor_site import Case, CaseReport, Event, Report, RunReport, Series, field_differences, setup_of, wording
from proctor_site_html import attempts, charts, search, stories, texts


def template_globals(report: Report, long_texts: texts.LongTexts) -> dict[str, Any]:
    def link(root: str, page: str) -> str:
        return report.site.link(page).rpartition("index.html")[2] if report.site.single_page else root + page

    return {
        "report": report,
        "link": link,
        "wording": wording,
        "setup_of": setup_of,
        "clip": long_texts.clip,
        "markdown_view": texts.markdown_view,
        "field_differences": field_differences,
        "changed_words": texts.changed_words,
        "folded": attempts.folded,
        "state": attempts.state,
        "mark": attempts.mark,
        "marks": attempts.marks,
        "latency_plot": charts.latency_plot,
        "history_chart": cache(charts.history_chart),
        "event_chart": charts.event_chart,
        "event_name": stories.event_name,
        "both_ends": stories.both_ends,
        "measured_names": measured_names,
        "ratio_names": ratio_names,
        "any_score": any_score,
        "measure_names": measure_names,
        "story_cases": stories.story_cases,
        "bars": stories.bars,
        "spark": stories.spark,
        "words_address": search.words_address,
        "filters_of": search.filters_of,
        "matching": search.matching,
        "worst_first": worst_first,
        "by_run": by_run,
        "last_events": cache(last_events),
        "newest_full_run": newest_full_run,
        "remembered": remembered,
    }


def remembered(macro: Callable[..., str]) -> Callable[..., str]:
    """A macro that renders once for each set of arguments: night after night, most answers are the same."""
    return lru_cache(maxsize=1 << 14)(macro)


def ratio_names(runs: Sequence[RunReport]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for run in runs for name in run.figures.ratios))


def measure_names(runs: Sequence[RunReport]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for run in runs for name in run.figures.measures))


def measured_names(runs: Sequence[RunReport]) -> list[str]:
    """Returns the measures that any of the runs has something of, with the length first."""
    names = dict.fromkeys(name for run in runs for name, mean in run.figures.measured.items() if mean.value)
    return sorted(names, key=lambda name: name != "length")


def any_score(runs: Sequence[RunReport]) -> bool:
    """False for review sheets, whose ratios are never merged into a score."""
    return any(run.figures.mean_score is not None or not (run.figures.ratios or run.figures.measures) for run in runs)


def by_run(case: CaseReport) -> dict[RunReport, Case]:
    return dict(case.results)


def last_events(series: Series) -> dict[str, tuple[Event, Any]]:
    """By key, the last time that a case broke or was fixed, with the event's entry for it."""
    events = (event for event in series.events if event.kind in ("broke", "fixed"))
    return {case.key: (event, case) for event in events for case in event.cases}


def newest_full_run(series: Series) -> RunReport:
    """A rerun of a few cases says little of how the suite stands."""
    return ([run for run in series.timeline if not run.partial] or series.runs)[-1]


def worst_first(all_series: Sequence[Series], suite: str) -> list[Series]:
    def calm(series: Series) -> tuple[bool, bool]:
        tones = {event.tone for event in series.events}
        return "bad" not in tones, "warning" not in tones

    return sorted((each for each in all_series if each.suite == suite), key=calm)
