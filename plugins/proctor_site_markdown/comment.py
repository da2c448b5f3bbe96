"""`pr-comment.md`: what a reviewer needs, within the size of a GitHub comment."""

from proctor_site import Report, SiteFiles, wording
from proctor_site_markdown import sections
from proctor_site_markdown.markup import link, text

# GitHub takes 65,536 characters. Counted in bytes, which is safe however it counts them.
_BUDGET = 56_000
_NOT_EVALUATED = (
    "**This change was not evaluated:** it adds no run files. Run the suites on a device and commit the results. "
    "The figures below are from earlier runs."
)


class CommentRenderer:
    """pr-comment.md, when --site-url says where the links should lead."""

    def __call__(self, report: Report, site: SiteFiles) -> None:
        if report.site.url is None:
            return
        comment = _Comment(link("the full report", report.site.link()))
        comment.add("", [] if report.gate.evaluated else [_NOT_EVALUATED])
        comment.add(f"## {text(wording.shortened(report.title, 200))}", sections.verdict(report))
        comment.add("", [f"**{link('Open the report', report.site.link())}**"])
        comment.add("", sections.reasons(report), room=10_000)
        comment.add("", sections.accepting(report), room=5_000)
        comment.add("### What changed", sections.changes(report), room=12_000)
        comment.add("### Warnings", sections.notices(report), room=2_000)
        comment.add("### Findings", sections.findings(report, report.findings), room=5_000)
        comment.add("### Which to ship", sections.advice(report), room=3_000)
        for suite in report.suites:
            heading, lines = f"### {sections.suite_heading(report, suite)}", sections.variant_table(report, suite)
            if not comment.add(f"{heading}\n\n{lines[0]}\n{lines[1]}", lines[2:], keep=5_000, gap="\n"):
                break
        comment.add("### What this does not show", sections.limits(report))
        site.write("pr-comment.md", "\n\n".join(comment.blocks) + "\n")


class _Comment:
    def __init__(self, whole_report: str) -> None:
        self.blocks: list[str] = []
        self._whole_report = whole_report

    def add(self, heading: str, lines: list[str], room: int = _BUDGET, keep: int = 0, gap: str = "\n\n") -> bool:
        """Adds the lines that fit, and says so if some do not. A line is never cut: that could open its code spans."""
        left = min(room, _BUDGET - keep - sum(len(block.encode()) + 2 for block in self.blocks)) - len(heading.encode())
        fitting = []
        for line in lines:
            if (left := left - len(line.encode()) - 1) < 0:
                break
            fitting.append(line)
        if fitting:
            self.blocks.append((heading + gap if heading else "") + "\n".join(fitting))
        if len(fitting) < len(lines):
            self.blocks.append(f"There is more than fits here: see {self._whole_report}.")
        return len(fitting) == len(lines)
