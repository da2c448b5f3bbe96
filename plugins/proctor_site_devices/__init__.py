"""Sources for `collect`. Every build imports this module, so each source is imported only when it is made."""

from collections.abc import Callable

from proctor_site import DeviceError, ProctorError, Source, hookimpl, require_extra


def android() -> Source:
    """Android phones and emulators, through adb."""
    _require("android", "proctor_site_devices.adb")
    from proctor_site_devices.adb import AdbSource

    return AdbSource()


def ios() -> Source:
    """iPhones and iPads, through usbmuxd."""
    _require("ios", "proctor_site_devices.usbmux")
    from proctor_site_devices.usbmux import UsbmuxSource

    return UsbmuxSource()


def simulator() -> Source:
    """Booted simulators, through Xcode's simctl."""
    from proctor_site_devices.simctl import SimctlSource

    return SimctlSource()


def _require(extra: str, module: str) -> None:
    try:
        require_extra(extra, module, check_versions=True)
    except ProctorError as error:
        raise DeviceError("missing extra", str(error)) from error


@hookimpl
def proctor_sources() -> dict[str, Callable[..., Source]]:
    return {"android": android, "ios": ios, "simulator": simulator}
