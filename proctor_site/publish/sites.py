"""Publishing a site, and taking a preview away."""

from functools import partial
from itertools import chain
from pathlib import Path

from proctor_site import git, wording
from proctor_site.publish.branch import Edit, check_usable, fetch_tip, update
from proctor_site.publish.built_site import open_site
from proctor_site.publish.edits import plan_publish, plan_removal, previews_on
from proctor_site.publish.objects import files_at, store_blobs
from proctor_site.publish.target import Target
from proctor_site.render.swap import one_build_at_a_time


def publish(folder: Path, target: Target, *, overwrite: bool = False) -> Edit:
    """The result has no changes if the branch already held this site."""
    open_site(folder)
    check_usable(target)
    # Opened again under the lock, so that a build that is running cannot give us half of each site.
    with one_build_at_a_time(folder.resolve()):
        site = open_site(folder)
        *blobs, empty_blob = store_blobs(chain(site.contents(noindex=bool(target.preview)), [b""]))
        notes = []
        if strays := site.strays():
            notes.append(f"Left out files in {folder} that the build did not write: {wording.listed(strays, 5)}.")
        if site.is_preview() and not target.preview:
            notes.append("This site was built as a preview, so it asks search engines not to index it.")
    source = git.ask("rev-parse", "--verify", "--quiet", "--short", "HEAD")
    plan = partial(plan_publish, target, dict(zip(site.paths, blobs, strict=True)), empty_blob, overwrite)
    edit = update(target, plan, f"Publish {target.subject}" + (f" from {source}" if source else ""))
    return Edit(edit.changes, [*notes, *edit.notes])


def remove_preview(target: Target) -> Edit:
    """The result has no changes if there was no such preview."""
    check_usable(target)
    return update(target, partial(plan_removal, target), f"Remove {target.subject}")


def published_previews(target: Target) -> list[str]:
    tip = fetch_tip(target)
    return previews_on(target, files_at(tip)) if tip else []
