"""Slow graders' results on disk: a small file each, so that a committed cache never has merge conflicts."""

from hashlib import sha256
from pathlib import Path

import msgspec

from proctor_site.errors import ProctorError
from proctor_site.model.grades import Grade, Ratio, Status
from proctor_site.plugin_host.protocols import Grader
from proctor_site.plugin_host.registry import Configured
from proctor_site.whole_file import write_whole


class _StoredGrade(msgspec.Struct):
    status: Status
    rationale: str
    score: float | None
    ratios: dict[str, Ratio] | None
    fields: dict[str, bool] | None


class GradeCache:
    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        self._folder = folder
        self._read_only = read_only

    def get(self, key: str) -> Grade | None:
        try:
            stored = msgspec.json.decode(self._path(key).read_bytes(), type=_StoredGrade)
        except (OSError, ValueError):
            # A damaged entry costs one more call, and is then replaced.
            return None
        return Grade(stored.status, stored.rationale, stored.score, stored.ratios, stored.fields)

    def put(self, key: str, grade: Grade) -> None:
        if self._read_only:
            return
        try:
            write_whole(self._path(key), msgspec.json.encode(grade) + b"\n")
        except OSError as error:
            raise ProctorError(f"{self._folder}: cannot write the cache: {error.strerror}. Set `cache_dir`.") from error

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"


def grader_key(configured: Configured[Grader], grader: Grader) -> str:
    """What a grade depends on, apart from the answer."""
    ignored = getattr(grader, "cache_ignores", ())
    options = {name: value for name, value in configured.options.items() if name not in ignored}
    # Our own graders put their version in their key, so that an upgrade does not empty a paid-for cache.
    version = "" if configured.origin.first_party else configured.origin.version
    return cache_key(configured.name, version, options)


def cache_key(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts, enc_hook=_by_content, order="deterministic")).hexdigest()[:40]


def _by_content(value: object) -> str:
    """A file counts by what it holds: its path differs between checkouts, and says nothing of an edit."""
    if not isinstance(value, Path):
        raise TypeError(f"a cache key holds JSON values and paths, not a {type(value).__name__}")
    if not value.is_file():
        return value.name
    return sha256(value.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
