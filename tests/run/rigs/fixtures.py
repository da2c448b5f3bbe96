import pytest

from run.rigs.scripted_server import ScriptedServer
from run.rigs.suites import write_suite
from support.commands import proctor


@pytest.fixture
def server():
    scripted = ScriptedServer()
    yield scripted
    scripted.stop()


@pytest.fixture
def ask(project, server, monkeypatch):
    """Runs suite.toml on the scripted server."""
    monkeypatch.delenv("PROCTOR_API_KEY", raising=False)
    write_suite()

    def run(*flags, **options):
        return proctor("run", "suite.toml", "--backend", "openai", "--endpoint", server.url, *flags, **options)

    return run


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each pause and backoff, which pass at once."""
    seconds = []
    for module in ("ask.asker", "run.attempts"):
        monkeypatch.setattr(f"proctor_site.{module}.sleep", seconds.append)
    return seconds
