"""Each run in brief, as a script, from which the browser lists how any two differ without a page for every pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

import msgspec

from proctor_site import Case, Comparison, Report, RunReport, Series, SiteFiles, Status, SuiteReport, setup_of, wording

_LONGEST_ANSWER, _BUNDLE_BYTES = 600, 100_000
_FAILED = Status.FAILED


class _Numbering(dict[Hashable, int]):
    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


def write_compare_data(report: Report, site: SiteFiles) -> None:
    by_suite: dict[str, list[RunReport]] = defaultdict(list)
    for run in (run for run in report.runs if run.has_page):
        by_suite[run.run.suite].append(run)
    built: dict[str, dict[str, Comparison]] = defaultdict(dict)
    for each in report.comparisons:
        if not (each.base.parts[1:] or each.other.parts[1:]):
            built[each.other.id][each.base.id] = each
    series = {each.id: each for each in report.series}
    index = []
    for number, suite in enumerate(report.suites):
        cases = [(case.id, case.page) for case in suite.cases]
        site.write(f"data/suite-{number}.js", _script(f"suite-{number}", cases))
        files: dict[str, str] = {}
        for bundle in _bundles(_run_scripts(suite, by_suite[suite.name], built)):
            name = next(iter(bundle))
            site.write(f"data/{name}.js", b"".join(bundle.values()))
            files |= dict.fromkeys(bundle, name)
        index.append({"name": suite.name, "series": _menu(by_suite[suite.name], series), "files": files})
    site.write("data/index.js", _script("index", index))


def _bundles(scripts: Iterable[tuple[str, bytes]]) -> Iterator[dict[str, bytes]]:
    """Small runs share a file, because hosts limit the number of files."""
    bundle: dict[str, bytes] = {}
    size = 0
    for run_id, script in scripts:
        bundle[run_id] = script
        if (size := size + len(script)) >= _BUNDLE_BYTES:
            yield bundle
            bundle, size = {}, 0
    if bundle:
        yield bundle


def _script(name: str, value: object) -> bytes:
    return b'proctorData("%s",%s);\n' % (name.encode(), msgspec.json.encode(value))


def _menu(runs: Sequence[RunReport], known: Mapping[str, Series]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each series' name with its runs, newest first."""
    by_series: dict[str, list[RunReport]] = defaultdict(list)
    for run in reversed(runs):
        by_series[run.series_id].append(run)
    return [
        (_name(same[0]), [(run.id, _choice(run, known.get(series))) for run in same])
        for series, same in by_series.items()
    ]


def _name(run: RunReport) -> str:
    return " · ".join(filter(None, [run.label, wording.shortened(run.run.prompt_version, 60)]))


def _when(run: RunReport) -> str:
    return wording.moment(run.run.started_at) if run.run.started_at else run.run.file


def _choice(run: RunReport, series: Series | None) -> str:
    """A closed menu shows no group, so the choice names the run in full."""
    update = wording.listed([each.what for each in series.updates.get(run.id, ())]) if series else ""
    marks = [f"▲ new {update}" if update else "", "current" if run.current else ""]
    return " · ".join(filter(None, [_when(run), *marks, _name(run)]))


def _run_scripts(
    suite: SuiteReport, runs: list[RunReport], built: Mapping[str, Mapping[str, Comparison]]
) -> Iterator[tuple[str, bytes]]:
    # Equal texts get equal numbers across a suite, so the browser compares numbers and never needs the whole text.
    positions, numbers = {case.key: index for index, case in enumerate(suite.cases)}, _Numbering()
    for run in runs:
        texts: dict[int, str | None] = {}
        cases = [
            (
                positions[key],
                numbers[case.input, case.expected],
                case.passed,
                case.graded,
                _answers(case, numbers, texts),
            )
            for key, case in run.cases.items()
        ]
        figures = run.figures
        data = {
            "label": f"{_name(run)} · {_when(run)}",
            "page": run.page,
            "built": {base: _as_built(each, positions) for base, each in built.get(run.id, {}).items()},
            "setup": setup_of(run.run),
            "totals": {
                "Cases passed": f"{figures.passed} of {figures.graded}",
                "Not graded": str(figures.not_graded),
                "Requests answered": str(figures.requests),
                **{name: str(ratio) for name, ratio in figures.ratios.items()},
                "Latency in ms: p50 / p95 / max": wording.latencies(figures.latency),
            },
            "answers": texts,
            "cases": cases,
        }
        yield run.id, _script(run.id, data)


def _as_built(comparison: Comparison, positions: Mapping[str, int]) -> dict[str, object]:
    """Returns what a comparison's own page lists, so that the picker lists the same cases."""
    changes: dict[str, list[int]] = defaultdict(list)
    for each in comparison.changes:
        changes[each.change].append(positions[each.key])
    total = len(comparison.changes) + comparison.unchanged
    return {"page": comparison.page, "changes": changes, "total": total, "varying": comparison.varying}


def _answers(case: Case, numbers: _Numbering, texts: dict[int, str | None]) -> list[int]:
    """The numbers of a case's answers, inverted for a failing one. Their beginnings are added to `texts`."""
    found = []
    for attempt in case.attempts:
        if (key := attempt.form or attempt.output) is not None:
            number, text = numbers[key], attempt.output
            if number not in texts:
                texts[number] = text and text[:_LONGEST_ANSWER] + "…" * (len(text) > _LONGEST_ANSWER)
            found.append(~number if attempt.status is _FAILED else number)
    return found
