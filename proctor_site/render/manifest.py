"""The list of files that a build wrote, which is how a site is told from a folder of the user's."""

import os
from collections.abc import Iterable
from pathlib import Path

from proctor_site import wording
from proctor_site.errors import ProctorError
from proctor_site.model.addresses import MANIFEST_NAME

_HEADING = "# Written by proctor-site, which replaces these files on every build."
# What a file manager leaves in any folder that it shows.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def manifest_text(paths: Iterable[str]) -> str:
    return "\n".join([_HEADING, *sorted(paths)]) + "\n"


def listed_in(manifest: str) -> list[str] | None:
    """The files of a build, its manifest included. None if the text is no manifest."""
    lines = manifest.splitlines()
    return [MANIFEST_NAME, *lines[1:]] if lines[:1] == [_HEADING] else None


def files_of(site: Path) -> list[str] | None:
    manifest = site / MANIFEST_NAME
    return listed_in(manifest.read_text("utf-8", "replace")) if manifest.is_file() else None


def check_replaceable(folder: Path) -> None:
    """Raises unless the folder is absent, empty, or holds only what a build wrote."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ProctorError(f"{folder} is a file, not a folder. Choose another place with -o.")
    ours = set(files_of(folder) or ())
    foreign: list[str] = []
    for parent, folders, files in os.walk(folder):
        inside = Path(parent).relative_to(folder)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        names = ((inside / name).as_posix() for name in sorted([*files, *links]) if name not in _LITTER)
        foreign += [name for name in names if name not in ours]
        if len(foreign) > 3:
            foreign[3:] = ["others"]
            break
    if foreign:
        raise ProctorError(
            f"{folder} holds files that proctor-site did not write ({wording.listed(foreign)}), and a build replaces "
            "the whole folder. Move them, or choose another folder with -o."
        )
