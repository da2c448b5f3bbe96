"""Which badges there are, what they say, and where they are."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from proctor_site import Report, RunReport, SiteFiles, SuiteReport, slug, wording
from proctor_site_exports.badge_svg import Tone, badge
from proctor_site_exports.results import result_phrases

_VERDICTS = {True: "pass", False: "fail", None: "no condition"}


class _Badge(NamedTuple):
    path: str
    page: str
    label: str
    message: str
    tone: Tone


def write_badges(report: Report, site: SiteFiles, *, gate_label: str) -> None:
    badges = [_for_gate(report, gate_label), *(each for suite in report.suites for each in _for_suite(suite))]
    lines = []
    for each in badges:
        site.write(each.path, badge(each.label, each.message, each.tone))
        words = wording.shortened(re.sub(r"[^\w.·-]+", " ", each.label), 100)
        lines.append(f"[![{words}]({report.site.url or ''}{each.path})]({report.site.link(each.page)})\n")
    site.write("badges.md", "\n".join(lines))


def _for_gate(report: Report, label: str) -> _Badge:
    gate = report.gate
    gaps = _gaps([run for run in report.runs if run.current])
    if report.skipped:
        gaps.append(f"{wording.count(len(report.skipped), 'file')} skipped")
    verdict = "no condition" if gate.passed and gate.evaluated and not gate.could_fail else gate.title.lower()
    if verdict == "passed" and gate.tone == "warning":
        gaps.insert(0, "with changes")
    tone = _tone(gate.passed if verdict in ("passed", "failed") else None, bool(gaps))
    return _Badge("badges/gate.svg", "index.html", label, " · ".join([verdict, *gaps]), tone)


def _for_suite(suite: SuiteReport) -> Iterator[_Badge]:
    if not suite.runs:
        return
    verdicts = [run.verdict.passed for run in suite.runs if run.verdict.passed is not None]
    verdict = f"{sum(verdicts)}/{len(verdicts)} runs pass" if verdicts else "no condition"
    gaps = _gaps(list(suite.runs))
    if 0 < len(verdicts) < len(suite.runs):
        gaps.insert(0, f"{len(suite.runs) - len(verdicts)} with no condition")
    tone = _tone(all(verdicts) if verdicts else None, bool(gaps))
    yield _Badge(f"badges/suites/{slug(suite.name)}.svg", suite.page, suite.name, " · ".join([verdict, *gaps]), tone)
    in_series = Counter(run.series_id for run in suite.runs)
    # Named after the series, so that the address outlives the run. Of several runs, the worst full one has that name.
    worst_last = sorted(suite.runs, key=lambda run: (run.verdict.passed is False, not run.partial))
    names = {run.series_id: run for run in worst_last if run.run.started_at or in_series[run.series_id] == 1} | {
        f"{run.series_id}-{run.id}": run for run in suite.runs if in_series[run.series_id] > 1
    }
    for name, run in sorted(names.items(), key=lambda pair: suite.runs.index(pair[1])):
        yield _Badge(
            f"badges/series/{name}.svg",
            suite.page,
            f"{suite.name} · {run.run.prompt_version} · {run.label}",
            " · ".join([_VERDICTS[run.verdict.passed], *result_phrases(run), *(["stale"] if run.stale else [])]),
            _tone(run.verdict.passed, bool(_gaps([run]))),
        )


def _gaps(runs: list[RunReport]) -> list[str]:
    figures = [run.figures for run in runs]
    judged = [run.figures for run in runs if not run.watch_only]
    ungraded, results = sum(each.not_graded for each in judged), sum(each.total for each in judged)
    answered = sum(each.requests.numerator for each in figures)
    requests = sum(each.requests.denominator for each in figures)
    phrases = {
        f"{ungraded}/{results} not graded": ungraded,
        f"{answered}/{requests} answered": answered < requests,
        "stale": any(run.stale for run in runs),
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def _tone(passed: bool | None, has_gaps: bool) -> Tone:
    if passed is None:
        return "neutral"
    return "bad" if not passed else "partial" if has_gaps else "good"
