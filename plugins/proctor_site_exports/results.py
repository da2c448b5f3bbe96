"""What the exports share: which runs they cover, a run's result in words, and text that any format can hold."""

from proctor_site import Report, RunReport, printable

# XML forbids these two, even as character references.
_NONCHARACTERS = {0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"}


def chosen_runs(report: Report, with_history: bool) -> list[RunReport]:
    return [run for run in report.runs if run.current or run.gated or (with_history and not run.baseline_only)]


def result_phrases(run: RunReport) -> list[str]:
    """No rate comes without its denominator, nor without what it leaves out."""
    figures = run.figures
    phrases = [f"{figures.passed}/{figures.graded} passed" if figures.graded else "no data"]
    if figures.not_graded:
        phrases.append(f"{figures.not_graded}/{figures.total} not graded")
    if figures.requests.numerator < figures.requests.denominator:
        phrases.append(f"{figures.requests} answered")
    return phrases + [f"{name} {ratio}" for name, ratio in figures.ratios.items()]


def visible(text: str) -> str:
    """Line breaks stay. Every other control character is written as its escape."""
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n"))).translate(_NONCHARACTERS)
