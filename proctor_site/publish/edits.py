"""Which files of the branch change. A site owns the files that its manifest there lists, and no others."""

from collections.abc import Collection, Iterator, Mapping

from proctor_site import git, wording
from proctor_site.errors import ProctorError
from proctor_site.model.addresses import MANIFEST_NAME
from proctor_site.publish.branch import Edit
from proctor_site.publish.target import Target
from proctor_site.render.manifest import listed_in

NO_JEKYLL = ".nojekyll"
_PAGES_SETTINGS = {"CNAME", NO_JEKYLL}
_JEKYLL_SOURCES = {"_config.yml", "index.md"}


def plan_publish(
    target: Target, site: Mapping[str, str], empty_blob: str, overwrite: bool, branch: Mapping[str, str]
) -> Edit:
    """`site` and `branch` have blob ids by path."""
    new = {target.prefix + path: blob for path, blob in site.items()}
    owned = _owned(target, branch)
    in_the_way = _in_the_way([path for path in branch if path not in owned and branch[path] != new.get(path)], new)
    notes = []
    if in_the_way:
        names = wording.listed(in_the_way, 5)
        if not overwrite:
            raise ProctorError(
                f"{target} has files that proctor-site did not write where this site goes: {names}. "
                "Publish beside them with --folder, or replace them with `proctor-site publish --overwrite`."
            )
        notes.append(f"Replaced files that proctor-site did not write: {names}.")
    changes: dict[str, str | None] = dict.fromkeys({*owned, *in_the_way} - new.keys() - _PAGES_SETTINGS)
    changes |= {path: blob for path, blob in new.items() if branch.get(path) != blob}
    if NO_JEKYLL not in branch:
        if _JEKYLL_SOURCES & branch.keys():
            notes.append(f"{target} holds a Jekyll site, so {NO_JEKYLL} was not added. Jekyll may alter the report.")
        else:
            changes[NO_JEKYLL] = empty_blob
    return Edit(changes, notes)


def plan_removal(target: Target, branch: Mapping[str, str]) -> Edit:
    owned = _owned(target, branch)
    others = [path for path in branch if path.startswith(target.prefix) and path not in owned]
    notes = [f"Kept files that proctor-site did not write: {wording.listed(others, 5)}."] if others else []
    return Edit(dict.fromkeys(owned), notes)


def previews_on(target: Target, branch: Collection[str]) -> list[str]:
    inside = (path.removeprefix(target.previews_prefix) for path in branch if path.startswith(target.previews_prefix))
    return [name for name, _, rest in (path.partition("/") for path in inside) if rest == MANIFEST_NAME]


def _owned(target: Target, branch: Mapping[str, str]) -> set[str]:
    manifest = branch.get(target.prefix + MANIFEST_NAME)
    listed = listed_in(git.run("cat-file", "blob", manifest)) if manifest else None
    return {target.prefix + path for path in listed or ()} & branch.keys()


def _in_the_way(foreign: list[str], new: Collection[str]) -> list[str]:
    """Those that a new file would replace, also where one is a file and the other a folder."""
    new_folders = {folder for path in new for folder in _folders(path)}
    return [path for path in foreign if path in new_folders or any(each in new for each in (path, *_folders(path)))]


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
