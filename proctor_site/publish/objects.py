"""Writing blobs and commits straight into the repository, with no work tree, index or filter involved."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from proctor_site import git

# By path, the id of a blob, or None to delete the file.
Changes = Mapping[str, str | None]


@contextmanager
def scratch_ref() -> Iterator[str]:
    """A name of our own, so that several publishes can share a clone."""
    ref = f"refs/proctor-site/{uuid4().hex}"
    try:
        yield ref
    finally:
        git.ask("update-ref", "-d", ref)


def store_blobs(contents: Iterable[bytes]) -> list[str]:
    """Their ids, in order."""
    blobs = (b"blob\nmark :%d\n%s" % (mark, _data(content)) for mark, content in enumerate(contents, 1))
    with TemporaryDirectory(prefix="proctor-site-marks-") as temporary:
        marks = Path(temporary, "marks")
        git.run("fast-import", "--quiet", f"--export-marks={marks}", feed=blobs)
        ids = dict(line.split() for line in marks.read_text("ascii").splitlines())
    return [ids[f":{mark}"] for mark in range(1, len(ids) + 1)]


def store_commit(parent: str | None, changes: Changes, message: str) -> str:
    # A CI machine has no name configured.
    committer = git.ask("var", "GIT_COMMITTER_IDENT") or f"proctor-site <> {int(time.time())} +0000"
    # Deletions go first, for a file that takes the place of a folder.
    lines = [
        *([f"from {parent}"] if parent else []),
        *(f"D {_quoted(path)}" for path, blob in changes.items() if blob is None),
        *(f"M 100644 {blob} {_quoted(path)}" for path, blob in changes.items() if blob),
    ]
    with scratch_ref() as ref:
        parts = _encoded([f"commit {ref}", f"committer {committer}"]), _data(f"{message}\n".encode()), _encoded(lines)
        git.run("fast-import", "--quiet", feed=parts)
        return git.run("rev-parse", ref)


def files_at(commit: str) -> dict[str, str]:
    """By path, the id of each file's content."""
    entries = (entry.split("\t", 1) for entry in git.run("ls-tree", "-rz", "--full-tree", commit).split("\0") if entry)
    return {path: details.split()[2] for details, path in entries}


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
