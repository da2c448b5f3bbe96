"""The registered backends, for graders. A model is loaded by its first request, so a cached build loads none."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from proctor_site.ask.asker import request_reply
from proctor_site.ask.error_text import publishable
from proctor_site.ask.prepared_model import Model, prepared_model
from proctor_site.errors import ProctorError
from proctor_site.model.runs import Sampling
from proctor_site.plugin_host.backends import (
    Backend,
    BackendError,
    ChatBackend,
    ModelUnavailable,
    Prompt,
    QuotaExceeded,
    Reply,
)
from proctor_site.plugin_host.registry import Configured, Factories


class Backends:
    """Given to a grader's factory whose `context` parameter has this type. Paths are relative to `folder`."""

    folder: Path

    def __init__(self, factories: Factories[Backend], folder: Path) -> None:
        self._factories, self.folder = factories, folder
        self._shared: dict[str, _LazyBackend] = {}

    def get(self, name: str, options: Mapping[str, Any]) -> ChatBackend:
        """Checks the name and options, and returns a backend for an `Asker`. Its errors are fit to publish."""
        configured = self._factories.configure(name, options, self.folder)
        return self._shared.setdefault(repr([name, sorted(options.items())]), _LazyBackend(configured))

    def cache_key(self, name: str, options: Mapping[str, Any]) -> object:
        """Returns what a grader's own options do not say of the backend: its plugin's version, and its files."""
        configured = self._factories.configure(name, options, self.folder)
        files = {option: value for option, value in configured.options.items() if isinstance(value, Path)}
        return name, "" if configured.origin.first_party else configured.origin.version, files


def closing_backends(*contexts: Backends) -> ExitStack:
    """Returns a context manager that closes their models. It is no method, because graders may not close them."""
    stack = ExitStack()
    for backend in {each for context in contexts for each in context._shared.values()}:
        stack.callback(backend.close)
    return stack


class _LazyBackend(ChatBackend):
    """Any thread may ask it. The backend itself gets one request at a time, always on one thread, as in `run`."""

    def __init__(self, configured: Configured[Backend]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._configured = configured
        self._thread = ThreadPoolExecutor(1)
        self._opened = ExitStack()
        self._models: dict[Sampling, Model] = {}

    def generate_reply(self, prompt: Prompt, sampling: Sampling, timeout: float) -> Reply:
        try:
            return self._thread.submit(self._request, prompt, sampling, timeout).result()
        except (QuotaExceeded, TimeoutError):
            raise
        except Exception as error:
            kind = next((each for each in (ProctorError, ModelUnavailable) if isinstance(error, each)), BackendError)
            raise kind(publishable(error)) from error

    def close(self) -> None:
        with self._thread:
            self._thread.submit(self._opened.close).result()

    def _request(self, prompt: Prompt, wanted: Sampling, timeout: float) -> Reply:
        if wanted not in self._models:
            opening = prepared_model(self._configured.make(), str(self._configured), wanted)
            self._models[wanted] = self._opened.enter_context(opening)
        if (model := self._models[wanted]).unavailable:
            raise ProctorError(f"the model is unavailable: {model.unavailable}")
        return request_reply(model.backend, prompt, model.sampling, timeout)
