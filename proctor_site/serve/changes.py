"""Waiting for a change, by polling: that also works on network folders, in containers, and for absent files."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from proctor_site.errors import ProctorError
from proctor_site.read.discovery import find_files
from proctor_site.serve.stamps import Stamps, stamp

_INTERVAL = 0.2
# Looking takes at most about a tenth of the time, however many files there are.
_REST_PER_LOOK = 10


def look(sources: Sequence[Path], also: Iterable[str] = ()) -> Stamps:
    """The files that exist now among the sources, in their folders, and in `also`."""
    paths = {*also}
    for source in sources:
        with suppress(ProctorError, OSError, ValueError):
            paths.update(str(file.absolute()) for file in find_files([source]) if not file.name.endswith("~"))
    return {path: mark for path in paths if (mark := stamp(path))}


def wait_for_change(sources: Sequence[Path], before_build: Stamps, read: Stamps) -> list[str]:
    """The files that differ from what the build saw, once they have stopped changing."""
    seen: Stamps = {path: mark for path, mark in (read | before_build).items() if mark}
    previous: Stamps = {}
    while True:
        started = time.monotonic()
        now = look(sources, read)
        changed = {path: now.get(path) for path, _ in now.items() ^ seen.items() if not _is_our_log(path)}
        if changed and changed == previous:
            return sorted(changed)
        previous = changed
        time.sleep(max(_INTERVAL, (time.monotonic() - started) * _REST_PER_LOOK))


def _is_our_log(path: str) -> bool:
    """With `serve . > log`, each build would otherwise start the next."""
    with suppress(OSError):
        return any(os.path.samestat(Path(path).stat(), os.fstat(stream)) for stream in (1, 2))
    return False
