"""Adding a commit to a remote branch that others may be adding to at the same moment."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import sleep

from proctor_site import git
from proctor_site.errors import ProctorError
from proctor_site.publish.objects import Changes, files_at, scratch_ref, store_commit
from proctor_site.publish.target import Target

_MOST_TRIES = 30
# Failing this often while the branch stands still is a refusal, not a lost race.
_MOST_REFUSALS = 3


@dataclass(frozen=True)
class Edit:
    """What to do to the branch, and what the user should hear about it."""

    changes: Changes
    notes: list[str] = field(default_factory=list)


def check_usable(target: Target) -> None:
    git.run("version")
    if git.ask("rev-parse", "--git-dir") is None:
        raise ProctorError("publishing needs a git repository. Run it in your clone.")
    # Git would push these, and leave a branch that every clone confuses with another.
    misleading = target.branch == "HEAD" or target.branch.startswith(("refs/", f"{target.remote}/"))
    if misleading or git.ask("check-ref-format", f"refs/heads/{target.branch}") is None:
        raise ProctorError(f"'{target.branch}' is not a valid name for a branch. Give it plainly, as in gh-pages.")
    if _is_checked_out(target):
        raise ProctorError(f"{target.branch} is the branch that is checked out. The site needs a branch of its own.")
    is_address = ":" in target.remote or "/" in target.remote
    if not is_address and target.remote not in git.run("remote").splitlines():
        raise ProctorError(f"there is no remote '{target.remote}'. Add it with `git remote add`, or use --remote.")


def _is_checked_out(target: Target) -> bool:
    """A repository that holds only the site may call its branch `main` too."""
    if target.branch != git.ask("branch", "--show-current"):
        return False
    own = git.ask("config", f"branch.{target.branch}.remote") or Target.remote
    return len({git.ask("ls-remote", "--get-url", "--", remote) for remote in (own, target.remote)}) == 1


def fetch_tip(target: Target) -> str | None:
    """The branch's newest commit, or None if there is no such branch yet."""
    name = f"refs/heads/{target.branch}"
    if name not in git.run("ls-remote", "--", target.remote, name).split():
        return None
    with scratch_ref() as ref:
        git.fetch(target.remote, f"{name}:{ref}")
        return git.run("rev-parse", ref)


def update(target: Target, plan: Callable[[Mapping[str, str]], Edit], message: str) -> Edit:
    """Pushes what `plan` makes of the branch's files. After a lost race it plans again, on top of the winner."""
    tips: list[str | None] = []
    while True:
        tip = None
        try:
            tip = fetch_tip(target)
            edit = plan(files_at(tip) if tip else {})
            if edit.changes:
                refspec = f"{store_commit(tip, edit.changes, message)}:refs/heads/{target.branch}"
                git.run("push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", target.remote, refspec)
            return edit
        except git.GitError as error:
            tips.append(tip)
            if len(tips) == _MOST_TRIES or tips[-_MOST_REFUSALS:] == [tip] * _MOST_REFUSALS:
                raise ProctorError(f"cannot update {target}. Check that you may push to it. {error}") from error
            sleep(random.uniform(0.1, 0.3) * min(len(tips), 10))
