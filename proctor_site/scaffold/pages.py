"""The workflow that publishes on GitHub Pages.

It runs the Action's Python itself rather than through `uses:`, which reaches only sources that are on GitHub.
"""

from pathlib import Path

from proctor_site import git
from proctor_site.errors import ProctorError
from proctor_site.scaffold.files import starter

_WORKFLOW = Path(".github", "workflows", "proctor-site.yml")


def workflow_path() -> Path:
    """GitHub reads workflows at the top of the repository only, wherever the config is."""
    return Path(git.ask("rev-parse", "--show-cdup") or ".") / _WORKFLOW


def workflow_text(requirement: str, branch: str) -> str:
    folder = (git.ask("rev-parse", "--show-prefix") or ".").rstrip("/")
    if "${{" in folder + branch:
        raise ProctorError("GitHub would evaluate the ${{ in the name of this folder or branch. Rename it.")
    return starter("workflow.yml", requirement=requirement, branch=branch, folder=folder)


def default_branch() -> str:
    """The remote's, as far as this clone knows it."""
    if remote_head := git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return remote_head.removeprefix("refs/remotes/origin/")
    for usual in ("main", "master"):
        if git.ask("for-each-ref", f"refs/heads/{usual}", f"refs/remotes/origin/{usual}"):
            return usual
    return git.ask("branch", "--show-current") or "main"
