"""The two things that replacing a folder safely needs from the operating system."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_AT_FDCWD, _EXCHANGE = -100, 2


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step. False where the system or the file system cannot."""
    if sys.platform == "win32":
        return False
    import ctypes

    libc, one, other = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0)
    return hasattr(libc, "renamex_np") and bool(libc.renamex_np(one, other, _EXCHANGE) == 0)


@contextmanager
def one_build_at_a_time(site: Path) -> Iterator[None]:
    """Waits for other builds. The system drops the lock when its process dies, so none is ever left stale."""
    from filelock import lock_descriptor

    # Locking the parent folder itself leaves no file behind, but Windows cannot open a folder.
    if sys.platform == "win32":
        descriptor = os.open(site.with_name(f".{site.name}.lock"), os.O_CREAT | os.O_RDWR)
    else:
        descriptor = os.open(site.parent, os.O_RDONLY)
    try:
        # Some network file systems refuse.
        with suppress(OSError):
            lock_descriptor(descriptor)
        yield
    finally:
        os.close(descriptor)
