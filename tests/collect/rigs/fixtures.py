import socket

import pytest


@pytest.fixture(autouse=True)
def no_real_devices(monkeypatch, tmp_path_factory):
    """Points both libraries at peers of ours that refuse, so that no test can reach a phone on the user's desk."""
    home = tmp_path_factory.mktemp("home")
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", "127.0.0.1")
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(never_listening.getsockname()[1]))
        # adbutils answers a refusal by starting a server on the default port.
        monkeypatch.setenv("ADBUTILS_ADB_PATH", str(home / "no-adb"))
        monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", str(home / "no-usbmuxd"))
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.delenv("XDG_DATA_HOME", raising=False)
        monkeypatch.delenv("SUDO_USER", raising=False)
        yield
