"""An Android device's shell. Commands go to adbutils as lists, which it quotes word by word."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from adbutils import AdbError, AdbTimeout

from proctor_site import DeviceError

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class ShellResult:
    output: bytes
    # Empty if the command succeeded.
    error: str

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace").strip()


@dataclass(frozen=True)
class Shell:
    adb: Any

    def run(self, *command: str) -> ShellResult:
        with _connected():
            # Only version 2 of the shell protocol is byte-exact and keeps errors apart. The core does the timing.
            done = self.adb.shell2(command, v2=True, encoding=None, timeout=None)
        complaint = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
        return ShellResult(done.stdout, complaint if done.returncode else "")

    def follow(self, *command: str) -> Iterator[list[str]]:
        """The lines of output and errors as they come, and no lines a few times a second while none do."""
        with _connected(), self.adb.open_shell(command) as connection:
            connection.conn.settimeout(_POLL_SECONDS)
            unfinished = b""
            while True:
                try:
                    chunk = connection.recv(65536)
                except AdbTimeout:
                    yield []
                    continue
                *lines, unfinished = (unfinished + (chunk or b"\n")).split(b"\n")
                yield [line.decode(errors="replace").rstrip("\r") for line in lines]
                if not chunk:
                    return


@contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except (AdbError, EOFError, OSError) as error:
        raise DeviceError("unplugged", "The connection was lost. Reconnect the phone and collect again.") from error
