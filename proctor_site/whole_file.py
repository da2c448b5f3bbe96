"""A file that appears whole or not at all."""

import os
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, data: bytes, *, replace: bool = True) -> bool:
    """Without `replace`, a file of that name is left as it is, and the result is False."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Hidden, so that a build running now passes over it.
    partial = path.with_name(f".{uuid4().hex}.part")
    try:
        with partial.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if not replace:
            try:
                # Unlike a rename, a link refuses to replace a file. FAT and some network shares have no links.
                os.link(partial, path)
                return True
            except OSError:
                if os.path.lexists(path):
                    return False
        partial.replace(path)
        return True
    finally:
        partial.unlink(missing_ok=True)
