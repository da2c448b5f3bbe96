"""The runs folder: it takes a file only if that parses and holds a new run, and it never replaces one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from threading import Lock

from proctor_site.collect.names import candidate_names, safe_name
from proctor_site.errors import InvalidFile, ProctorError
from proctor_site.plugin_host.protocols import Reader
from proctor_site.read.discovery import find_files
from proctor_site.read.readers import read_file
from proctor_site.text.source_file import SourceFile
from proctor_site.whole_file import write_whole


class NotStored(Enum):
    ALREADY_PRESENT = auto()
    NOT_A_RUN = auto()


class RunStore:
    """Shared by the threads of all devices."""

    def __init__(
        self, folder: Path, readers: Mapping[str, Reader], *, also_in: Sequence[Path] = (), dry_run: bool = False
    ) -> None:
        """A run counts as present anywhere under `folder` or `also_in`, whatever its file is called."""
        if folder.exists() and not folder.is_dir():
            raise ProctorError(f"{folder} is not a folder. Name one with -o.")
        self._folder = folder
        self._readers = readers
        self._dry_run = dry_run
        self._lock = Lock()
        self._closed = False
        self._run_ids: set[str] = set()
        for path in find_files([each for each in (folder, *also_in) if each.exists()]):
            # A damaged copy holds no run, so the device's good one is fetched.
            with suppress(InvalidFile):
                self._run_ids.update(run.id for run in read_file(SourceFile(path), readers) or ())
        # Folded on every system, because the folder may be checked out on one that ignores case.
        self._taken = {path.name.casefold() for path in folder.iterdir()} if folder.exists() else set()

    def add(self, remote_path: str, data: bytes) -> str | NotStored:
        """The name that the bytes were stored under. Raises `InvalidFile`, or `OSError` if they cannot be written."""
        name = safe_name(remote_path)
        with self._lock:
            if self._closed:
                raise InterruptedError("collecting was stopped")
            runs = read_file(SourceFile(Path(name), data=data), self._readers)
            if not runs:
                return NotStored.NOT_A_RUN
            run_ids = {run.id for run in runs}
            if run_ids <= self._run_ids:
                return NotStored.ALREADY_PRESENT
            stored = self._store(name, runs[0].id, data)
            self._run_ids |= run_ids
            return stored

    def close(self) -> None:
        """Lets a write in progress finish and refuses more, so that an interrupt leaves no temporary file."""
        with self._lock:
            self._closed = True

    def _store(self, name: str, run_id: str, data: bytes) -> str | NotStored:
        free_names = (each for each in candidate_names(name, run_id) if each.casefold() not in self._taken)
        while True:
            free = next(free_names)
            path = self._folder / free
            created = self._dry_run or write_whole(path, data, replace=False)
            self._taken.add(free.casefold())
            if created:
                return free
            # Another collect got there first.
            if path.is_file() and path.read_bytes() == data:
                return NotStored.ALREADY_PRESENT
