"""Preparing a backend before anything is asked of it, and closing it afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct, convert
from msgspec.structs import asdict

from proctor_site.errors import ProctorError, describe
from proctor_site.model.runs import Environment, Sampling
from proctor_site.plugin_host.backends import Backend, ModelUnavailable


class Model(Struct, frozen=True):
    """A prepared backend, with the sampling that it will really use."""

    backend: Backend
    environment: Environment
    sampling: Sampling
    unavailable: ModelUnavailable | None


@contextmanager
def prepared_model(backend: Backend, name: str, wanted: Sampling) -> Iterator[Model]:
    """Any error in preparing the backend is raised as a `ProctorError` that opens with `name`."""
    try:
        try:
            model = _prepare(backend, wanted)
        except Exception as error:
            raise ProctorError(f"{name}: {describe(error)}") from error
        yield model
    finally:
        if close := getattr(backend, "close", None):
            close()


def _prepare(backend: Backend, wanted: Sampling) -> Model:
    unavailable = None
    try:
        sampling = backend.prepare(wanted)
    except ModelUnavailable as error:
        sampling, unavailable = wanted, error
    environment = backend.environment()
    if not isinstance(sampling, Sampling) or not isinstance(environment, Environment):
        raise ProctorError("prepare() must return a Sampling, and environment() an Environment.")
    # Converted again, because a value of the wrong type would make a file that no reader accepts.
    return Model(backend, convert(asdict(environment), Environment), convert(asdict(sampling), Sampling), unavailable)
