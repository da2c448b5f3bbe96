"""What the exports share: which runs they cover, and a run's result in words."""

from proctor_site import Report, RunReport


def chosen_runs(report: Report, with_history: bool) -> list[RunReport]:
    return [run for run in report.runs if run.current or run.gated or (with_history and not run.baseline_only)]


def result_phrases(run: RunReport) -> list[str]:
    """No rate comes without its denominator, nor without what it leaves out."""
    figures = run.figures
    phrases = [f"{figures.passed}/{figures.graded} passed" if figures.graded else "no data"]
    if figures.not_graded:
        phrases.append(f"{figures.not_graded}/{figures.total} not graded")
    if figures.unanswered:
        phrases.append(f"{figures.requests} answered")
    return phrases + [f"{name} {ratio}" for name, ratio in figures.ratios.items()]
