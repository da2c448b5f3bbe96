"""iPhones and iPads. pymobiledevice3 is asynchronous, so each device's thread runs an event loop while it asks."""

import asyncio
import os
import posixpath
import shlex
import subprocess
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from pymobiledevice3 import exceptions, usbmux
from pymobiledevice3.lockdown import create_using_usbmux
from pymobiledevice3.services.afc import AfcError
from pymobiledevice3.services.house_arrest import HouseArrestService

from proctor_site import AppError, DeviceError, InvalidFile
from proctor_site_devices.apple import DOCUMENTS, missing_app, path_in_container

Result = TypeVar("Result")

# pipx and uv keep the interpreter, and its scripts, off PATH.
_PYTHON = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
_LOCKED = exceptions.PasswordRequiredError, exceptions.PasscodeRequiredError
_UNPAIRED = exceptions.NotPairedError, exceptions.NotTrustedError, exceptions.PairingError
_UNPLUGGED = (
    exceptions.ConnectionTerminatedError,
    exceptions.DeviceNotFoundError,
    exceptions.MuxException,
    ConnectionError,
)


class UsbmuxSource:
    def devices(self) -> list["IosDevice"]:
        try:
            listed = asyncio.run(usbmux.list_devices())
        except (exceptions.MuxException, OSError) as error:
            raise DeviceError(
                "no usbmuxd",
                "To reach an iPhone, install usbmuxd (Linux) or Apple Devices (Windows), and attach the phone.",
            ) from error
        # A phone on both USB and Wi-Fi is listed twice. The library picks USB when it connects.
        return [IosDevice(serial) for serial in {each.serial for each in listed}]


@dataclass
class IosDevice:
    id: str
    name: str = ""

    def check(self) -> None:
        async def start_service(connections: AsyncExitStack) -> None:
            # A locked phone answers everything up to this.
            service = HouseArrestService(await self._connect(connections))
            await service.connect()
            await service.close()

        with _Session() as session:
            session.run(start_service(session.connections))

    @contextmanager
    def open(self, app: str, folder: str) -> Iterator[dict[str, Callable[[], bytes]]]:
        with _Session() as session:
            service, paths = session.run(self._list(session.connections, app, path_in_container(folder)))
            yield {path: partial(_read, session, service, path) for path in paths}

    async def _connect(self, connections: AsyncExitStack) -> Any:
        # Pairing would wait for ever for Trust, and write private keys to the home folder.
        lockdown = await connections.enter_async_context(await create_using_usbmux(self.id, autopair=False))
        self.name = lockdown.all_values.get("DeviceName") or lockdown.product_type or ""
        return lockdown

    async def _list(self, connections: AsyncExitStack, app: str, folder: str) -> tuple[Any, list[str]]:
        lockdown = await self._connect(connections)
        # The documents are open if the app shares its files; the container, if a developer signed it.
        for documents_only in (True, False) if f"{folder}/".startswith(f"{DOCUMENTS}/") else (False,):
            try:
                service = await HouseArrestService.create(lockdown, app, documents_only=documents_only)
                connections.push_async_callback(service.aclose)
                return service, await _files_in(service, folder)
            except exceptions.AppNotInstalledError as error:
                raise missing_app(app) from error
            except exceptions.PyMobileDevice3Exception as error:
                if not _is_refusal(error):
                    raise
        raise AppError(
            "release build",
            f"{app} does not share {folder}. Install a build signed for development, "
            "or set UIFileSharingEnabled in its Info.plist.",
        )


class _Session:
    """An event loop, and the connections that were made on it."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner()
        self.connections = AsyncExitStack()

    def __enter__(self) -> "_Session":
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner, suppress(*_UNPLUGGED):
            self._runner.run(self.connections.aclose())

    def run(self, request: Coroutine[Any, Any, Result]) -> Result:
        try:
            return self._runner.run(request)
        except _LOCKED as error:
            raise DeviceError("locked", "Unlock the phone, and keep it awake while collecting.") from error
        except _UNPAIRED as error:
            raise DeviceError(
                "unpaired",
                "Unlock the phone, reconnect it and tap Trust. If it does not ask, run: "
                f"{_PYTHON} -m pymobiledevice3 lockdown pair",
            ) from error
        except _UNPLUGGED as error:
            raise DeviceError("unplugged", "The connection was lost. Reconnect the phone and collect again.") from error


def _is_refusal(error: Any) -> bool:
    # The library has no type for the first kind.
    return "InstallationLookupFailed" in str(error) or getattr(error, "status", None) == AfcError.PERM_DENIED


async def _files_in(service: Any, folder: str) -> list[str]:
    try:
        names = await service.listdir(folder)
    except exceptions.AfcFileNotFoundError:
        return []
    return [posixpath.join(folder, name) for name in names]


def _read(session: _Session, service: Any, path: str) -> bytes:
    try:
        data: bytes = session.run(service.get_file_contents(path))
    except exceptions.AfcException as error:
        if error.status == AfcError.PERM_DENIED:
            raise InvalidFile("the phone refuses to read it. Unlock the phone and collect again.") from error
        raise InvalidFile(f"cannot be read: {error}") from error
    return data
