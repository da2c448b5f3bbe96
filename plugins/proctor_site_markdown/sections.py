"""The sections that the report and the comment share. Each is a list of lines."""

import re
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote

from proctor_site import Report, RunReport, Sentence, Statement, SuiteReport, wording
from proctor_site_markdown.markup import block, code, link, table, text

MARKS = {"bad": "❌ ", "warning": "⚠️ ", "good": "✅ "}
_VERDICTS = {True: "✅ Pass", False: "❌ Fail", None: "No condition"}


def sentence(report: Report, written: Sentence) -> str:
    parts = []
    # Plain neighbours are escaped together, so that no mention can be put together from two halves.
    for plain, spans in groupby(written.spans, lambda span: not (span.code or span.page or span.url)):
        if plain:
            parts.append(re.sub(r"!\Z", r"\\!", text("".join(span.text for span in spans))))
            continue
        for span in spans:
            shown = code(span.text) if span.code else text(span.text)
            address = report.site.link(span.page) if span.page else quote(span.url or "", safe=":/?#@&+,;=%")
            parts.append(link(shown, address) if address else shown)
    return "".join(parts).strip()


def bullet(markdown: str) -> str:
    # Text at the start of an item could otherwise open a list of its own.
    return "- " + re.sub(r"\A(\d*)([-+.)=])", r"\1\\\2", markdown.strip())


def verdict_title(report: Report) -> str:
    return f"{MARKS[report.gate.tone]}**{report.gate.title}.**"


def verdict(report: Report) -> list[str]:
    return [f"{verdict_title(report)} {text(report.gate.summary)}"]


def reasons(report: Report) -> list[str]:
    return [bullet(sentence(report, reason.sentence)) for reason in report.section("reasons")]


def accepting(report: Report) -> list[str]:
    line = report.gate.accept_line
    return [f"To accept these changes, add this under `[gate]`, and say why:\n\n{block(line, 'toml')}"] if line else []


def findings(report: Report, found: Sequence[Statement]) -> list[str]:
    several = len(report.suites) > 1
    return [bullet(f"{_name(each.suite) + ': ' if several else ''}{sentence(report, each.sentence)}") for each in found]


def changes(report: Report) -> list[str]:
    return [bullet(sentence(report, each.sentence)) for each in report.section("changes", "other changes")]


def advice(report: Report) -> list[str]:
    return findings(report, report.section("advice", "more advice"))


def watched(report: Report) -> list[str]:
    return [bullet(sentence(report, each.title)) for each in report.section("watched")]


def limits(report: Report) -> list[str]:
    return [bullet(sentence(report, limit)) for limit in report.limits]


def warnings(report: Report) -> list[str]:
    skipped = [f"Skipped {code(each.file)}: {text(each.problem)}" for each in report.skipped]
    return [bullet(line) for line in [*skipped, *map(text, report.warnings)]]


def suite_heading(report: Report, suite: SuiteReport) -> str:
    return link(_name(suite.name), report.site.link(suite.page))


def variant_table(report: Report, suite: SuiteReport) -> list[str]:
    ratios = list(dict.fromkeys(name for run in suite.runs for name in run.figures.ratios))
    headings = ["Variant", "Prompt", "Verdict", "Passed", "Failed", "Not graded", "Pass rate (95% interval)", "pass^k"]
    headings += ["Mean score", *map(text, ratios), "Answered", "p50 / p95 / max (ms)"]
    rows = []
    for row in suite.rows:
        label = f"**{text(row.variant.label).strip()}** {_name(row.note) if row.note else ''}".strip()
        for prompt, run in row.runs.items():
            rows.append([label, link(_name(prompt), report.site.link(run.page)), *_figures(report, run, ratios)])
            label = ""
    return table(headings, rows)


def _name(value: str) -> str:
    return text(wording.shortened(value, 80)).strip() or "–"


def _figures(report: Report, run: RunReport, ratios: list[str]) -> list[str]:
    figures = run.figures
    rate, latency = figures.pass_rate, figures.latency
    flattery = each.flattery if (each := report.leading.get(run.id)) else None
    marks = [_VERDICTS[run.verdict.passed], "" if run.gated else "(not gated)", "(stale)" if run.stale else ""]
    return [
        " ".join(filter(None, marks)),
        text(", ".join(wording.measured(figures))) if run.watch_only else f"{figures.passed} of {figures.graded}",
        str(figures.failed),
        str(figures.not_graded),
        text(f"{wording.percent(rate.value)} ({wording.span(rate)})") if rate else "no data",
        text(", ".join(f"k={each.k}: {wording.percent(each.value)}" for each in figures.pass_k_range)),
        text(wording.score(figures.mean_score) + (f" ({flattery})" if flattery else "")),
        *(str(figures.ratios.get(name, "–")) for name in ratios),
        str(figures.requests),
        wording.latencies(latency),
    ]


def checked_on(report: Report) -> list[str]:
    rows = []
    for each in report.checked_on:
        where = each.environment
        values = (each.variant.label, where.device, where.os, where.model, where.backend, wording.moment(each.newest))
        rows.append([text(value or "not recorded") for value in values])
    return table(["Variant", "Device", "OS", "Model", "Backend", "Newest run"], rows)
