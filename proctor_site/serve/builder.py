"""Building in a process of its own, so that plugins are imported afresh and a crash cannot stop the server."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from proctor_site.serve.stamps import Stamps, stamp


@dataclass(frozen=True)
class Outcome:
    """`messages` are the build's warnings or its error, and `read` the files that it opened."""

    succeeded: bool
    messages: str
    read: Stamps


class Builder:
    def __init__(self, arguments: Sequence[str], scratch: Path) -> None:
        """`arguments` are those of `build`."""
        self.site = scratch / "site"
        self._record = scratch / "read.json"
        self._read: Stamps = {}
        module = [sys.executable, "-P", "-m", "proctor_site.cli.recorded_build", str(self._record)]
        self._command = [*module, "build", "--exit-zero", f"--output={self.site}", *arguments]

    def build(self) -> Outcome:
        """The verdict goes straight to the terminal. A failed build leaves the site as it was."""
        # A build that is killed records nothing, so the files that the last one read stand in.
        self._read = {path: stamp(path) for path in self._read}
        self._record.unlink(missing_ok=True)
        environment = os.environ | {"PYTHONIOENCODING": sys.stdout.encoding}
        done = subprocess.run(self._command, stderr=subprocess.PIPE, env=environment, check=False)
        messages = done.stderr.decode(sys.stdout.encoding, "replace").replace("\r\n", "\n").strip()
        if done.returncode and not messages:
            messages = f"Error: the build stopped with exit code {done.returncode}."
        with suppress(OSError, ValueError):
            self._read = json.loads(self._record.read_bytes())
        return Outcome(not done.returncode, messages, self._read)
