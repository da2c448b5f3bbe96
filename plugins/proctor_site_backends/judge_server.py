"""The `openai` backend as the judge uses it."""

from proctor_site import BackendError, ModelUnavailable, ProctorError, Prompt, QuotaExceeded, Reply, Sampling
from proctor_site_backends.chat_errors import ChatError, KeyRefused, NoCredit
from proctor_site_backends.chat_model import ChatModel
from proctor_site_backends.chat_server import ChatServer

DEFAULT_KEY_VARIABLE = "PROCTOR_JUDGE_API_KEY"
MAX_WAIT_SECONDS = 120

_WORTH_RETRYING = {408, 409, 425, 429, 500, 502, 503, 504, 529}
_ABOUT_ONE_ANSWER = {400, 413, 422}


class JudgeServer(ChatModel):
    """Its errors get published, so they quote neither the server nor the HTTP library: both can echo the key."""

    def __init__(self, endpoint: str, model: str, key_variable: str | None) -> None:
        self._server = ChatServer(endpoint, key_variable or DEFAULT_KEY_VARIABLE, key_mark="[key]", root_first=True)
        self._model_id, self._needs_key = model, key_variable is not None
        self.host = self._server.url.netloc.rpartition("@")[2]

    def generate_reply(self, prompt: Prompt, sampling: Sampling, timeout: float) -> Reply:
        if self._needs_key and not self._server.key():
            raise ProctorError(f"the judge's key is missing. Set {self._server.key_variable}, or commit the cache.")
        try:
            return super().generate_reply(prompt, sampling, timeout)
        except ChatError as error:
            raise self._backend_error(error) from None

    def _backend_error(self, error: ChatError) -> Exception:
        judge = f"the judge at {self.host}"
        if error.status is None:
            return ModelUnavailable(f"{judge} cannot be reached ({type(error.__cause__).__name__}). Check `endpoint`.")
        if error.status < 300:
            return BackendError(f"{judge} did not answer with a chat completion. Check `endpoint`.")
        problem = f"{judge} answered HTTP {error.status}"
        if isinstance(error, NoCredit):
            return ProctorError(f"{problem}: the account has no credit left.")
        if isinstance(error, KeyRefused) or error.status == 403:
            return ProctorError(f"{problem}. Put a valid key in {self._server.key_variable}.")
        if error.status not in _WORTH_RETRYING:
            kind = BackendError if error.status in _ABOUT_ONE_ANSWER else ProctorError
            return kind(f"{problem}. Check `endpoint`, `model` and `temperature`.")
        if (error.retry_after or 0) > MAX_WAIT_SECONDS:
            return ProctorError(f"{problem}, and asks for a wait of over {MAX_WAIT_SECONDS} s. Try later.")
        busy = QuotaExceeded(error.retry_after or None)
        busy.args = (f"{problem}. Try later, or lower `concurrency`.",)
        return busy
