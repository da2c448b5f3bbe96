"""Links to attempts on their runs' pages.

They are written here rather than in a template because a large site has a quarter of a million. They hold only
numbers, run ids and fixed words.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from operator import or_

from markupsafe import Markup

from proctor_site import RunReport, Series, wording
from proctor_site_html.attempts import STYLES, Timing, latency_label, mark, state, state_from_counts
from proctor_site_html.listings import Listing

_MOST_RUNS_IN_STRIP = 60
_UPDATE = '<b title="The model, the OS or the prompt text changed"></b>'
_MARKS = {word: str(mark(word)) for word in STYLES}
_ABSENT = '<i class="absent" title="Not in this run"></i>'


class Places:
    """Run pages are written first, and tell this how they were split."""

    def __init__(self) -> None:
        self._addresses: dict[str, dict[str, str]] = {}
        # By series, for each run of its strips: the bar before it, its cases' addresses if it has a page, and its day.
        self._columns: dict[str, list[tuple[str, dict[str, str] | None, str]]] = {}
        self._by_key = cache(self._across_parts)

    def add(self, run: RunReport, listings: Sequence[Listing]) -> None:
        addresses: list[str] = []
        for listing in listings:
            page = listing.address
            addresses += [f"{page}#{item.anchor}" for item in listing.items]
        self._addresses[run.id] = dict(zip(run.cases, addresses, strict=True))

    def _across_parts(self, run: RunReport) -> dict[str, str]:
        """A run that history has joined from shards has its cases on their pages."""
        return reduce(or_, (self._addresses[part.id] for part in run.parts))

    def of(self, run: RunReport, key: str) -> str:
        return self._by_key(run)[key]

    def attempt_links(self, run: RunReport, key: str, timings: Sequence[Timing], root: str) -> Markup:
        place = root + self.of(run, key)
        return Markup(" ".join([f'<a href="{place}-{n}">#{n}{latency_label(latency)}</a>' for n, latency in timings]))

    def strip(self, series: Series, key: str, root: str) -> Markup:
        """A mark for each of the latest runs, with a bar at each update."""
        if series.id not in self._columns:
            self._columns[series.id] = [
                (
                    _UPDATE * (run.id in series.updates),
                    self._by_key(run) if run.has_page else None,
                    wording.day(run.run.started_at),
                )
                for run in series.timeline[-_MOST_RUNS_IN_STRIP:]
            ]
        results = series.cases[key].results[-_MOST_RUNS_IN_STRIP:]
        parts = []
        for (bar, addresses, day), case in zip(self._columns[series.id], results, strict=True):
            if case is None:
                parts.append(bar + _ABSENT)
                continue
            rest = f'title="{day}{_counts_and_class(case.passed, case.graded)}'
            parts.append(f'{bar}<a href="{root}{addresses[key]}" {rest}></a>' if addresses else f"{bar}<i {rest}></i>")
        return Markup(f'<span class="strip">{"".join(parts)}</span>')

    def plain_strip(self, series: Series, key: str) -> Markup:
        """The same without links, for a page that has a strip for every case."""
        runs, results = series.timeline[-_MOST_RUNS_IN_STRIP:], series.cases[key].results[-_MOST_RUNS_IN_STRIP:]
        words = [state(case) if case else "" for case in results]
        label = ", ".join(f"{words.count(word)} {word}" for word in STYLES if word in words) or "no recent run"
        parts = [
            (_UPDATE if run.run.id in series.updates else "") + (_MARKS[word] if word else _ABSENT)
            for run, word in zip(runs, words, strict=True)
        ]
        return Markup(f'<span class="strip" role="img" aria-label="{label}">{"".join(parts)}</span>')

    def older_runs(self, runs: Iterable[RunReport], root: str) -> Markup:
        return Markup("".join(_older_run(run, root) for run in runs))


def _older_run(run: RunReport, root: str) -> str:
    when, figures = wording.day(run.run.started_at), run.figures
    name = f'<a href="{root}{run.page}">{when}</a>' if run.has_page else when
    failed = f", {figures.unanswered} of {figures.requests.denominator} requests failed" if figures.unanswered else ""
    return f"<li>{name} <b>{figures.passed}</b>/{figures.graded}{failed}</li>"


@lru_cache(maxsize=1024)
def _counts_and_class(passed: int, graded: int) -> str:
    """Ends a mark's `title` attribute, and adds its `class`."""
    return f': {passed}/{graded}" class="{STYLES[state_from_counts(passed, graded)]}"'
