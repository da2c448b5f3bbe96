"""Making a backend, and finding out what it is before anything is asked of it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from proctor_site.errors import ProctorError, describe
from proctor_site.model.runs import Environment, Sampling
from proctor_site.plugin_host.backends import Backend, ModelUnavailable
from proctor_site.plugin_host.registry import Registry
from proctor_site.run.settings import Settings


@dataclass(frozen=True)
class Model:
    """A backend, with what its files will say of it. Answers are reused only under the same `identity`."""

    backend: Backend
    environment: Environment
    sampling: Sampling
    unavailable: ModelUnavailable | None
    identity: object


@contextmanager
def prepared_model(
    given: str | Backend, options: Mapping[str, Any], wanted: Sampling, settings: Settings, registry: Registry
) -> Iterator[Model]:
    if isinstance(given, str):
        configured = registry.backends.configure(given, options, Path())
        backend, described = configured.make(), str(configured)
    elif options:
        raise ProctorError("options are for a backend given by its name. Pass them to your own object yourself.")
    else:
        backend, described = given, f"backend {type(given).__name__}"
    try:
        try:
            own, sampling, unavailable = _prepare(backend, wanted)
        except Exception as error:
            raise ProctorError(f"{described}: {describe(error)}") from error
        environment = replace(
            own, backend=settings.backend_label or own.backend, device=settings.device_label or own.device
        )
        written_options = sorted((name, str(value)) for name, value in options.items())
        identity = [own, environment, sampling, written_options, unavailable is None]
        yield Model(backend, environment, sampling, unavailable, identity)
    finally:
        if close := getattr(backend, "close", None):
            close()


def _prepare(backend: Backend, wanted: Sampling) -> tuple[Environment, Sampling, ModelUnavailable | None]:
    unavailable = None
    try:
        sampling = backend.prepare(wanted)
    except ModelUnavailable as error:
        sampling, unavailable = wanted, error
    environment = backend.environment()
    if not isinstance(sampling, Sampling) or not isinstance(environment, Environment):
        raise ProctorError("prepare() must return a Sampling, and environment() an Environment.")
    # Converted again, because a value of the wrong type would make a file that no reader accepts.
    return (
        msgspec.convert(asdict(environment), Environment),
        msgspec.convert(asdict(sampling), Sampling),
        unavailable,
    )
