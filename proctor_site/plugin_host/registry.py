"""Everything that the plugins registered, by kind and name, with where each came from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from proctor_site.config.schema import Use
from proctor_site.errors import ProctorError, describe, suggest
from proctor_site.plugin_host.backends import Backend
from proctor_site.plugin_host.options import CONTEXT, checked_options, parameters
from proctor_site.plugin_host.protocols import Check, Grader, Measure, Normalizer, Panel, Reader, Renderer, Theme
from proctor_site.plugin_host.sources import Source

if TYPE_CHECKING:
    import click

Thing = TypeVar("Thing")


class Origin(Struct, frozen=True):
    """A plugin. `version` is its distribution's, or for a one-file plugin a hash of the file."""

    name: str
    source: str
    version: str
    first_party: bool = False

    def __str__(self) -> str:
        return f"plugin '{self.name}'"


class Configured(Struct, Generic[Thing], frozen=True):
    """A factory with options that fit it."""

    kind: str
    name: str
    origin: Origin
    factory: Callable[..., Thing]
    options: Mapping[str, Any]

    @property
    def needs_context(self) -> bool:
        return CONTEXT in parameters(self.factory)

    def make(self, context: object = None) -> Thing:
        try:
            return self.factory(**self.options, **({CONTEXT: context} if self.needs_context else {}))
        except (Exception, SystemExit) as error:
            raise ProctorError(f"{self}: {describe(error)}") from error

    def __str__(self) -> str:
        return f"{self.kind} '{self.name}' of {self.origin}"


class Catalogue(Generic[Thing]):
    """The things of one kind."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._entries: dict[str, tuple[Thing, Origin]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def add(self, name: str, thing: Thing, origin: Origin) -> None:
        """A user's thing replaces a built-in one, so that a new built-in name breaks no plugin."""
        if name in self._entries:
            # Taken out, so that the user's keeps its own place in the order.
            _, earlier = self._entries.pop(name)
            if origin.first_party or not earlier.first_party:
                raise ProctorError(
                    f"{earlier} and {origin} both register the {self.kind} '{name}'. Rename one of them."
                )
        self._entries[name] = thing, origin

    def find(self, name: str) -> tuple[Thing, Origin]:
        if name not in self._entries:
            raise ProctorError(f"unknown {self.kind} '{name}'. {suggest(name, self._entries)}")
        return self._entries[name]


class Factories(Catalogue[Callable[..., Thing]]):
    def configure(self, name: str, options: Mapping[str, Any], folder: Path) -> Configured[Thing]:
        """Checks a name and its options. `Path` options resolve against `folder`."""
        factory, origin = self.find(name)
        try:
            return Configured(self.kind, name, origin, factory, checked_options(factory, options, folder))
        except Exception as error:
            raise ProctorError(f"{self.kind} '{name}' of {origin}: {describe(error)}".rstrip()) from error


def split_use(use: Use) -> tuple[str, dict[str, Any]]:
    """The name and the options of a config entry."""
    if isinstance(use, str):
        return use, {}
    options = dict(use)
    name = options.pop("use", None)
    if not isinstance(name, str):
        raise ProctorError('a table needs `use` to say what it configures, as in { use = "name", option = 1 }.')
    return name, options


@dataclass(frozen=True)
class Registry:
    """The field `x` holds what the hook `proctor_x` returned."""

    readers: Factories[Reader] = field(default_factory=lambda: Factories("reader"))
    normalizers: Factories[Normalizer] = field(default_factory=lambda: Factories("normalizer"))
    graders: Factories[Grader] = field(default_factory=lambda: Factories("grader"))
    checks: Factories[Check] = field(default_factory=lambda: Factories("check"))
    renderers: Factories[Renderer] = field(default_factory=lambda: Factories("renderer"))
    panels: Factories[Panel] = field(default_factory=lambda: Factories("panel"))
    themes: Catalogue[Theme] = field(default_factory=lambda: Catalogue("theme"))
    sources: Factories[Source] = field(default_factory=lambda: Factories("source"))
    backends: Factories[Backend] = field(default_factory=lambda: Factories("backend"))
    commands: Catalogue["click.Command"] = field(default_factory=lambda: Catalogue("command"))
    measures: Factories[Measure] = field(default_factory=lambda: Factories("measure"))
