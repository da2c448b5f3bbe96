"""A report in the terminal."""

import shutil
import sys

from proctor_site import wording
from proctor_site.cli.layout import Cell, print_heading, print_list, print_table
from proctor_site.cli.terminal import is_terminal, print_line, print_warning
from proctor_site.model.figures import RunReport
from proctor_site.model.report import Report
from proctor_site.model.suites import SuiteReport

_MOST_ITEMS = 8
_VERDICTS = {True: ("pass", "green"), False: ("FAIL", "red"), None: ("none", None)}


def print_report(report: Report) -> None:
    wide = not is_terminal(sys.stdout) or shutil.get_terminal_size().columns >= 110
    for suite in report.suites:
        if suite.runs:
            print_heading(wording.shortened(suite.name, 100))
            print_table(_rows(suite, wide), text_columns=2)
            print_list("", [str(each.sentence) for each in suite.advice])
    print_list("Findings", [f"{each.suite}: {each.sentence}" for each in report.findings], _MOST_ITEMS)
    # Last, beside the verdict that rests on it.
    print_list("What changed", [str(each.sentence) for each in report.changes], _MOST_ITEMS)
    for skipped in report.skipped:
        print_warning(f"Skipped {skipped.file}: {skipped.problem}")
    for warning in report.warnings:
        print_warning(warning)
    gate = report.gate
    print_heading(f"{gate.title}.", gate.summary, "red" if not gate.passed else "green" if gate.evaluated else "yellow")
    print_list("", [str(reason.sentence) for reason in gate.reasons if not reason.in_changes])
    if gate.accept_line:
        print_line(f"To accept these changes, add this under [gate] in the config, and say why:\n{gate.accept_line}\n")


def _rows(suite: SuiteReport, wide: bool) -> list[dict[str, Cell]]:
    ratios = list(dict.fromkeys(name for run in suite.runs for name in run.figures.ratios))
    return [
        {
            "Variant": Cell("" if index else wording.shortened(run.label, 80)),
            "Prompt": Cell(wording.shortened(prompt, 40)),
            **_figures(run, ratios, wide),
        }
        for row in suite.rows
        for index, (prompt, run) in enumerate(row.runs.items())
    ]


def _figures(run: RunReport, ratios: list[str], wide: bool) -> dict[str, Cell]:
    figures = run.figures
    rate, latency = figures.pass_rate, figures.latency
    texts = {"Passed": f"{figures.passed}/{figures.graded}", "Not graded": str(figures.not_graded)}
    if wide:
        texts["Pass rate (95%)"] = f"{wording.percent(rate.value)} ({wording.span(rate)})" if rate else "no data"
    texts |= {"Score": wording.score(figures.mean_score), "Answered": str(figures.requests)}
    texts |= {f" {name}": str(figures.ratios.get(name, wording.UNDEFINED)) for name in ratios}
    if wide:
        texts["p50/p95/max ms"] = wording.latencies(latency)
    else:
        texts["p95 ms"] = wording.milliseconds(latency.p95 if latency else None)
    word, colour = _VERDICTS[run.verdict.passed]
    cells = {heading: Cell(text) for heading, text in texts.items()}
    return cells | {"Verdict": Cell(word if run.gated else f"{word} (not gated)", colour)}
