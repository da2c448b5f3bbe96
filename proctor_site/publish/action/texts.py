"""What the Action adds to the build's `pr-comment.md`, or says in its place."""

import re

from proctor_site.text.characters import printable

CLOSED = "**The preview was removed when this pull request closed,** so the links below no longer work."
FORK = "A pull request from a fork gets no preview."
NOT_PUSHED = "The report could not be published: the log says why."
OTHER_BRANCH = "Only the default branch and pull requests are published."
OUTDATED = "The pull request has closed or moved on since this run, so its preview and comment were left alone."
SUPERSEDED = "The branch has newer commits than this run, so the published report was left alone."
_LONGEST_ERROR = 4_000


def with_note(text: str, note: str) -> str:
    """After the first paragraph, which may be the one that says that the change was not evaluated."""
    first, _, rest = text.partition("\n\n")
    return f"{first}\n\n> {note}\n\n{rest}"


def unpublished(text: str, why: str, site_url: str, run_url: str) -> str:
    """Leads every link to the artifact. By reference, so that the text cannot outgrow a comment."""
    relinked = re.sub(rf"\]\({re.escape(site_url)}[^)\s]*\)", "][artifact]", text)
    note = f"{why} Download [this run's artifact][artifact], and open `index.html` in it."
    return f"{with_note(relinked, note)}\n[artifact]: {run_url}#artifacts\n"


def not_built(error: str, run_url: str) -> str:
    # An error may quote an answer. Indented, it is code whatever it holds.
    quoted = "\n".join(f"    {printable(line)}" for line in error[:_LONGEST_ERROR].split("\n"))
    return f"❌ **The report could not be built.** Any preview is of an earlier commit. [Log]({run_url})\n\n{quoted}\n"


def signed(text: str, commit: str, run_url: str) -> str:
    return f"{text}\n<sub>For commit {commit[:7]}, by [this run]({run_url}).</sub>\n"
