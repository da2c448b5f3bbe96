from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from proctor_site import Asker, Prompt, QuotaExceeded, Sampling
from run.rigs.suites import Echo


def test_while_one_thread_waits_no_other_asks(monkeypatch):
    asleep, wake = Event(), Event()
    monkeypatch.setattr("proctor_site.ask.asker.sleep", lambda seconds: (asleep.set(), wake.wait(60)))
    backend = Echo(QuotaExceeded())
    asker = Asker(backend, Sampling(), timeout=60, retries=1)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(asker.ask, Prompt("one"))
        assert asleep.wait(60)
        second = pool.submit(asker.ask, Prompt("two"))
        try:
            with pytest.raises(TimeoutError):
                second.result(0.2)
        finally:
            wake.set()
    assert (first.result().text, second.result().text) == ("one", "two")
