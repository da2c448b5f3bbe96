"""Describing this computer without naming it."""

import platform
import subprocess
import sys
from contextlib import suppress

from proctor_site import Environment


def local_environment(model: str, backend: str, accelerator: str | None = None) -> Environment:
    """The device is a kind of machine, not a processor's name: a CI job gets a different one from night to night."""
    if sys.platform == "darwin":
        system, version, device = "macos", f"macOS {mac_version()}", _sysctl("hw.model") or "Mac"
    else:
        system, version, device = platform.system().lower(), _os_version(), f"{platform.machine()} computer"
    return Environment(system, f"{device} with {accelerator}" if accelerator else device, version, model, backend)


def mac_version() -> str:
    """Such as `26.1 (25B78)`."""
    build = _sysctl("kern.osversion")
    return platform.mac_ver()[0] + (f" ({build})" if build else "")


def _os_version() -> str:
    with suppress(OSError):
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{platform.system()} {platform.version() if sys.platform == 'win32' else platform.release()}"


def _sysctl(name: str) -> str:
    try:
        return subprocess.run(["/usr/sbin/sysctl", "-n", name], capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""
