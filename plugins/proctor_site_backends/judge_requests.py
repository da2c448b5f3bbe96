"""When to ask the judge again, and when to stop asking. Its threads share one pause and one count of failures."""

import re
import time
from threading import Lock

from proctor_site import ProctorError
from proctor_site_backends.chat_errors import ChatError, KeyRefused, NoAnswer, NoCredit
from proctor_site_backends.chat_server import ChatServer

DEFAULT_KEY_VARIABLE = "PROCTOR_JUDGE_API_KEY"
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 120
MAX_FAILURES_IN_A_ROW = 5

_WORTH_RETRYING = {408, 409, 425, 429, 500, 502, 503, 504, 529}
_NAMES_THE_FORMAT = re.compile("response_format|json_schema")


class JudgeRequests:
    """Its errors get published, so they quote neither the server nor the HTTP library: both can echo the key."""

    def __init__(self, endpoint: str, key_variable: str | None, timeout: float, retries: int) -> None:
        self._server = ChatServer(endpoint, key_variable or DEFAULT_KEY_VARIABLE, key_mark="[key]", root_first=True)
        self.host = self._server.url.netloc.rpartition("@")[2]
        self._needs_key = key_variable is not None
        self._timeout, self._retries = timeout, retries
        self._lock = Lock()
        self._quiet_until = 0.0
        self._failures_in_a_row = 0
        self._given_up: str | None = None
        self._takes_a_format = True

    def complete(self, request: dict[str, object], response_format: object) -> str:
        """The text of the reply. Raises `NoAnswer`, or `ProctorError`, which is at once after giving up."""
        if self._needs_key and not self._server.key():
            raise ProctorError(f"the judge's key is missing. Set {self._server.key_variable}, or commit the cache.")
        attempt = 0
        while True:
            while not self._given_up and (remaining := self._quiet_until - time.monotonic()) > 0:
                time.sleep(min(remaining, 0.25))
            if self._given_up:
                raise ProctorError(self._given_up)
            try:
                reply = self._ask(request, response_format)
            except NoAnswer:
                self._failures_in_a_row = 0
                raise
            except (ChatError, TimeoutError) as error:
                self._pause_or_raise(error, attempt)
                attempt += 1
            else:
                self._failures_in_a_row = 0
                return reply

    def _ask(self, request: dict[str, object], response_format: object) -> str:
        """No server says beforehand whether it has structured output, and each refuses it in other words."""
        if self._takes_a_format:
            try:
                return self._server.complete(request | {"response_format": response_format}, self._timeout)
            except ChatError as error:
                may_be_the_format = error.status in (400, 422, 501) or _NAMES_THE_FORMAT.search(str(error))
                if isinstance(error, KeyRefused | NoCredit) or not may_be_the_format:
                    raise
        reply = self._server.complete(request, self._timeout)
        # Only now is it known that the format was to blame, and not this one answer.
        self._takes_a_format = False
        return reply

    def _pause_or_raise(self, error: ChatError | TimeoutError, attempt: int) -> None:
        problem, lasting, pause = self._diagnosis(error)
        with self._lock:
            if pause is not None and attempt < self._retries:
                until = time.monotonic() + (pause or FIRST_PAUSE_SECONDS * 2**attempt)
                self._quiet_until = max(self._quiet_until, until)
                return
            message = f"the judge at {self.host} {problem}"
            self._failures_in_a_row += 1
            if lasting or self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                self._given_up = message
        raise ProctorError(message) from None

    def _diagnosis(self, error: ChatError | TimeoutError) -> tuple[str, bool, float | None]:
        """What went wrong, whether other requests would fail too, and the pause if a retry may help."""
        if isinstance(error, TimeoutError):
            return f"did not answer within {self._timeout:g} s. Raise `timeout`.", True, 0
        if error.status is None:
            return f"cannot be reached ({type(error.__cause__).__name__}). Check `endpoint`.", True, 0
        if error.status < 300:
            return "did not answer with a chat completion. Check `endpoint`.", False, None
        problem, pause = f"answered HTTP {error.status}", error.retry_after or 0
        if isinstance(error, NoCredit):
            return f"{problem}: the account has no credit left.", True, None
        if isinstance(error, KeyRefused) or error.status == 403:
            return f"{problem}. Put a valid key in {self._server.key_variable}.", True, None
        if error.status not in _WORTH_RETRYING:
            about_this_answer = error.status in (400, 413, 422)
            return f"{problem}. Check `endpoint`, `model` and `temperature`.", not about_this_answer, None
        if pause > MAX_PAUSE_SECONDS:
            return f"{problem}, and asks for a wait of over {MAX_PAUSE_SECONDS} s. Try later.", True, None
        return f"{problem}. Try later, or lower `concurrency`.", False, pause
