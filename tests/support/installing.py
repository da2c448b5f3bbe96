"""Installing a package with pip, away from the environment that runs the tests."""

import os
import shutil
import subprocess
import sys

from support.needs import need_module


def run_python(*args, cwd, env=None):
    command = [sys.executable, *map(str, args)]
    # With the usual temporary folder, an inner pytest would spend seconds deleting what earlier test runs left.
    inner_pytest = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "--basetemp=.tmp"}
    environment = {**os.environ, **inner_pytest, **(env or {})}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def pip_install(package, folder):
    """Returns the variables with which a process sees it. With no index, any dependency would fail the install."""
    need_module("pip", "dev")
    need_module("hatchling", "dev")
    source = shutil.copytree(package, folder / "source")
    target = folder / "installed"
    options = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "--no-cache-dir"]
    run_python("-m", "pip", "install", *options, "--target", target, source, cwd=folder)
    return {"PYTHONPATH": str(target)}
