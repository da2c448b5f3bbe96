"""A real `mkdocs serve`, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

from proctor_site.testing import make_run, write_runs


@contextmanager
def serving(config, log):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--strict", "--livereload", "-f", config, "-a", address]
    environment = {**os.environ, "TMPDIR": str(log.parent)}
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=environment) as process,
        httpx.Client(base_url=f"http://{address}", trust_env=False) as client,
    ):

        def eventually(path, text):
            deadline = time.monotonic() + 90
            while time.monotonic() < deadline and process.poll() is None:
                with suppress(httpx.TransportError):
                    if text in (page := client.get(path).text):
                        return page
                time.sleep(0.1)
            raise AssertionError(f"{path} never showed {text!r}:\n{log.read_text(errors='replace')}")

        try:
            yield eventually
        finally:
            process.terminate()


def test_it_follows_the_config_and_the_runs_that_it_names(docs, tmp_path):
    config = docs({"index.md": "[proctor:variants]"})
    settings = config.with_name("proctor-site.toml")
    settings.write_text('title = "First"')
    with serving(config, tmp_path / "log.txt") as eventually:
        assert "1 of 2 passed" in eventually("/", "proctor-variants")
        eventually("/report/cases/tickets/bad.html", "First")

        (config.parent / "more").mkdir()
        settings.write_text('title = "The second"\nruns = ["proctor-results", "more"]')
        eventually("/report/", "The second")

        write_runs(config.parent / "more", make_run({"good": "yes"}, suite="tickets", model="newcomer", backend="b"))
        assert "1 of 1 passed" in eventually("/", "newcomer")
        assert "newcomer" in eventually("/report/report.json", "schemaVersion")

        plugin = config.with_name("mine.py")
        plugin.write_text("raise ValueError('unfinished plugin')")
        settings.write_text('title = "The third"\nplugins = ["mine.py"]')
        deadline = time.monotonic() + 90
        while "unfinished plugin" not in (tmp_path / "log.txt").read_text(errors="replace"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        plugin.write_text("")
        eventually("/report/", "The third")
