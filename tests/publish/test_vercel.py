"""The generated vercel.json, with the real Vercel CLI in a network namespace that has only loopback."""

import json
import os
import subprocess
import sys

from proctor_site.testing import write_runs
from publish.rigs import crawling
from publish.rigs.hosted import run_on
from publish.rigs.repositories import write_files
from support.commands import proctor
from support.needs import need, need_program, need_root

SOURCE = "https://git.example.org/tools/proctor-site.git@v1"


def offline(command, installer):
    need_root()
    # With a process namespace too, nothing that the CLI starts outlives it.
    unshare = [need_program("unshare"), "-n", "--pid", "--fork", "--kill-child"]
    need(subprocess.run([*unshare, "true"]).returncode == 0, "namespaces cannot be made here")
    environment = {
        "PATH": f"{installer.folder}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(installer.folder / "home"),
        "NO_UPDATE_NOTIFIER": "1",
        "VERCEL_TELEMETRY_DISABLED": "1",
        # What the host sets for a pull request.
        "VERCEL_ENV": "preview",
        "VERCEL_URL": "preview.example.org",
    }
    inside = ["sh", "-c", '"$0" link set lo up && exec "$@"', need_program("ip"), *command]
    done = subprocess.run([*unshare, *inside], env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def set_up(project):
    write_runs(
        project / "proctor-results", *map(run_on, range(1, 8)), *(run_on(day, office="no") for day in (8, 9, 10))
    )
    assert proctor("init", "vercel", "--source", SOURCE).exit_code == 0


def test_vercel_builds_and_serves_the_report_of_a_failed_gate(project, installer):
    vercel = need_program("vercel")
    set_up(project)
    write_files(project, {".vercel/project.json": '{"settings": {"framework": null}}'})
    offline([vercel, "build", "--yes"], installer)
    static = project / ".vercel/output/static"
    assert installer.installed == [f"proctor-site @ git+{SOURCE}"]
    assert json.loads((static / "report.json").read_text("utf-8"))["gate"]["passed"] is False
    overview = (static / "index.html").read_text("utf-8")
    assert "noindex" in overview
    assert "https://preview.example.org/" in overview
    # Vercel accepts a misspelled key, so the effect of trailingSlash is what shows that it was read.
    routes = json.loads((project / ".vercel/output/config.json").read_text())["routes"]
    assert {"Location": "/$1/"} in [route.get("headers") for route in routes]
    pages = {page.relative_to(static).as_posix() for page in static.rglob("*.html")}

    server = [vercel, "dev", "--local", "--listen", "127.0.0.1:3000"]
    statuses = json.loads(offline([sys.executable, crawling.__file__, "3000", *server], installer))
    assert {*statuses.values()} == {200}
    assert pages <= {url.removeprefix("http://127.0.0.1:3000/") for url in statuses}


def test_production_is_indexed_under_the_projects_own_domain(project, installer):
    set_up(project)
    settings = json.loads((project / "vercel.json").read_text())
    environment = os.environ | {
        "PATH": f"{installer.folder}{os.pathsep}{os.environ['PATH']}",
        "VERCEL_ENV": "production",
        "VERCEL_URL": "deployment.example.org",
        "VERCEL_PROJECT_PRODUCTION_URL": "evals.example.org",
    }
    for key in ("installCommand", "buildCommand"):
        assert len(settings[key]) <= 256
        subprocess.run(["sh", "-c", settings[key]], env=environment, check=True)
    overview = (project / settings["outputDirectory"] / "index.html").read_text("utf-8")
    assert "noindex" not in overview
    assert "https://evals.example.org/" in overview
