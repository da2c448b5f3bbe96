"""Copying the new run files of one device."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

from proctor_site.collect.devices import Attached
from proctor_site.collect.names import may_be_run_file
from proctor_site.collect.store import NotStored, RunStore
from proctor_site.collect.watchdog import Watchdog, as_device_error
from proctor_site.errors import InvalidFile, ProctorError
from proctor_site.plugin_host.sources import AppError, DeviceError

_APP_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
# Android does not write atomically, so a file that does not parse may be whole a moment later.
_RETRY_PAUSES = (0.5, 1.5)

Files = Mapping[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Request:
    """What to fetch from each device. `timeout` is the seconds that one answer may take."""

    apps: tuple[str, ...]
    folder: str
    timeout: float

    def __post_init__(self) -> None:
        if not self.apps:
            raise ProctorError(
                "no app is named. Give its package name or bundle id, as in `--app com.example.app`, "
                'or set `apps = ["com.example.app"]` under [collect] in proctor-site.toml.'
            )
        for app in self.apps:
            if not _APP_ID.fullmatch(app):
                raise ProctorError(
                    f"{app!r} is not an app id. One has only letters, digits, '.', '_' and '-', like com.example.app."
                )


@dataclass
class Outcome:
    """`found` counts the run files that the device listed; `bad_files` says what is wrong with some, by path."""

    attached: Attached
    found: int = 0
    new: list[str] = field(default_factory=list)
    present: int = 0
    bad_files: dict[str, str] = field(default_factory=dict)
    problems: list[DeviceError] = field(default_factory=list)

    @property
    def failed(self) -> int:
        """Bad files, and those that a fault of the device left unread."""
        return self.found - len(self.new) - self.present


def copy_from(attached: Attached, request: Request, store: RunStore, progress: Callable[[Outcome], None]) -> Outcome:
    """Whatever goes wrong with the device is in the outcome."""
    outcome = Outcome(attached)
    with Watchdog(request.timeout) as watchdog:
        try:
            watchdog.call(attached.device.check)
            _Copier(outcome, request, store, watchdog, progress).copy_apps()
        except DeviceError as error:
            outcome.problems.append(error)
        except InvalidFile as error:
            # From a source that reads its files as it lists them.
            outcome.problems.append(as_device_error(error))
    progress(outcome)
    return outcome


@dataclass
class _Copier:
    outcome: Outcome
    request: Request
    store: RunStore
    watchdog: Watchdog
    progress: Callable[[Outcome], None]

    def copy_apps(self) -> None:
        not_installed: list[AppError] = []
        for app in self.request.apps:
            try:
                self._copy_app(app)
            except AppError as error:
                (self.outcome.problems if error.installed else not_installed).append(error)
        # A config names the Android app and the iOS one, and each phone has only its own.
        if len(not_installed) == len(self.request.apps):
            self.outcome.problems += not_installed

    def _copy_app(self, app: str) -> None:
        found_before = self.outcome.found
        opened = ExitStack()
        try:
            device, folder = self.outcome.attached.device, self.request.folder
            files = self.watchdog.call(lambda: dict(opened.enter_context(device.open(app, folder))))
            self._copy_files({path: files[path] for path in sorted(files) if may_be_run_file(path)})
        except BaseException:
            self.watchdog.clean_up(opened.close)
            raise
        self.watchdog.call(opened.close)
        if self.outcome.found == found_before:
            raise AppError(
                "empty folder",
                f"{app} has no run files in its '{folder}' folder. Run a suite on the device, "
                "or give --remote-dir the folder's path within the app's files (Android) or Documents (iOS).",
            )

    def _copy_files(self, files: Files) -> None:
        self.outcome.found += len(files)
        self.progress(self.outcome)
        for pause in (0, *_RETRY_PAUSES):
            if files:
                time.sleep(pause)
                files = {path: read for path, read in files.items() if not self._settled(path, read)}

    def _settled(self, path: str, read: Callable[[], bytes]) -> bool:
        """Copies a file. False means that another try may go better."""
        outcome = self.outcome
        outcome.bad_files.pop(path, None)
        try:
            stored = self.store.add(path, self.watchdog.call(read))
        except InvalidFile as error:
            outcome.bad_files[path] = str(error)
            return False
        except ProctorError as error:
            # A reader broke on this file, which is no reason to give up on the others.
            outcome.bad_files[path] = str(error)
            return True
        except OSError as error:
            outcome.bad_files[path] = f"cannot be stored: {error.strerror}. Check the runs folder, or use -o."
            return True
        if stored is NotStored.NOT_A_RUN:
            outcome.found -= 1
        elif stored is NotStored.ALREADY_PRESENT:
            outcome.present += 1
        else:
            outcome.new.append(stored)
        self.progress(outcome)
        return True
