import os
import pty
import re
import subprocess
import sys

from proctor_site.testing import make_run, write_runs


def test_a_terminal_gets_a_fitted_table_in_colour_and_obeys_no_answer(project):
    write_runs(project / "proctor-results", make_run({"a": "\x1b[2J[bold]"}, model="[red]model"))
    ours, theirs = pty.openpty()
    environment = {**os.environ, "COLUMNS": "80", "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([sys.executable, "-m", "proctor_site", "check"], stdout=theirs, env=environment, timeout=60)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "\x1b[31mFAIL" in shown.replace("31m   ", "31m")
    assert "[red]model" in shown
    assert "\x1b[2J" not in shown
    assert max(map(len, re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines())) <= 80
