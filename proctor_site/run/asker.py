"""Putting prompts to a backend: one at a time, paced, timed and retried."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from time import perf_counter, sleep

from msgspec import Struct

from proctor_site.errors import ProctorError, describe
from proctor_site.model.runs import Sampling
from proctor_site.plugin_host.backends import Backend, BackendError, ModelUnavailable, QuotaExceeded
from proctor_site.read.validation import MAX_OUTPUT_CHARACTERS
from proctor_site.run.settings import Pacing
from proctor_site.text.characters import whole_characters
from proctor_site.text.rejected import Rejected
from proctor_site.text.thinking import strip_thinking

_FIRST_BACKOFF_SECONDS = 5
_LONGEST_BACKOFF_SECONDS = 60
# A longer hint means a daily quota, which is not worth blocking a terminal for.
_LONGEST_HINT_SECONDS = 600
_LONGEST_NOTE = 400
_URL = re.compile(r"\b[a-z][a-z0-9+]*://[^\s'\"]+", re.IGNORECASE)
# Within quotes a folder's name may hold spaces.
_FOLDERS = re.compile(
    r"""(?<=['"`])(?:[A-Za-z]:)?[/\\][^'"`\n]*[/\\]|(?<![\w.<>/\\])(?:[A-Za-z]:|~)?[/\\]\S*[/\\]""",
)


class Reply(Struct, frozen=True):
    """An output, or a note on why there is none. `unavailable` says why the model was not there to be asked."""

    output: str | None = None
    latency_ms: int = 0
    note: str = ""
    unavailable: str | None = None
    cut_off: bool = False


class Asker:
    def __init__(self, backend: Backend, sampling: Sampling, pacing: Pacing, inform: Callable[[str], object]) -> None:
        self._backend = backend
        self._sampling = sampling
        self._pacing = pacing
        self._inform = inform
        self._asked_before = False

    def ask(self, prompt: str) -> Reply:
        if self._asked_before and self._pacing.pause:
            sleep(self._pacing.pause)
        self._asked_before = True
        for retry in count():
            try:
                return self._request(prompt)
            except QuotaExceeded as error:
                hint = error.retry_after
            if retry == self._pacing.retries:
                break
            if hint is not None and hint > _LONGEST_HINT_SECONDS:
                return Reply(note=f"Quota exceeded, and not back for {hint:,.0f} s.")
            backoff = min(_FIRST_BACKOFF_SECONDS * 2**retry, _LONGEST_BACKOFF_SECONDS)
            wait = max(self._pacing.pause, backoff if hint is None else hint)
            self._inform(f"Quota exceeded. Trying again in {wait:g} s.")
            sleep(wait)
        return Reply(note=f"Quota still exceeded after {self._pacing.retries} retries.")

    def _request(self, prompt: str) -> Reply:
        timeout = self._pacing.timeout
        timed_out = Reply(note=f"Timeout: no answer within {timeout:g} s.")
        started = perf_counter()
        try:
            output: object = self._backend.generate(prompt, self._sampling, timeout)
        except (QuotaExceeded, ProctorError):
            raise
        except TimeoutError:
            return timed_out
        except ModelUnavailable as error:
            return unavailable_reply(error)
        except Exception as error:
            return Reply(note=f"Backend error: {_publishable(error)}")
        seconds = perf_counter() - started
        if seconds > timeout:
            return timed_out
        if not isinstance(output, str):
            return Reply(note=f"Backend error: it returned a {type(output).__name__}, not text.")
        if len(output) > MAX_OUTPUT_CHARACTERS:
            return Reply(note=f"Backend error: the answer has {len(output):,} characters, more than a run file may.")
        cut_off = bool(getattr(output, "cut_off", False))
        # Kept as an answer, a draft would pass any grader that only looks for a word in it.
        if cut_off and (not output.strip() or isinstance(strip_thinking(output), Rejected)):
            return Reply(note="Cut off: the model used up its tokens before it answered. Raise max_output_tokens.")
        # The journal stores no subclass of `str`.
        return Reply(whole_characters(str.__str__(output)), round(seconds * 1000), cut_off=cut_off)


def unavailable_reply(error: ModelUnavailable) -> Reply:
    reason = _publishable(error) or "no reason was given"
    return Reply(note=f"Model unavailable: {reason}", unavailable=reason)


def _publishable(error: Exception) -> str:
    """An error's message on one line, less addresses and folders: run files get committed and published."""
    message = str(error) if isinstance(error, BackendError) else describe(error)
    message = _URL.sub("<address>", message)
    for folder in (Path.cwd(), Path("~").expanduser()):
        if folder.name:
            message = re.sub(rf"(?<!\w){re.escape(str(folder))}(?!\w)", "~", message)
    message = " ".join(whole_characters(_FOLDERS.sub("", message[: 10 * _LONGEST_NOTE])).split())
    return message if len(message) <= _LONGEST_NOTE else message[: _LONGEST_NOTE - 1] + "…"
