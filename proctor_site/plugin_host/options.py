"""Checking the options in a config against a factory's annotations."""

import inspect
import sys
import typing
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from proctor_site.errors import ProctorError, suggest

CONTEXT = "context"
_MISTAKEN_FOR_OPTIONS = {
    **{
        name: f"Register a factory, which takes the options and returns the function that takes the {name}."
        for name in ("answer", "report")
    },
    **dict.fromkeys(("name", "negate"), "That name is reserved in graders and normalizers: rename the parameter."),
}


def parameters(factory: Callable[..., object]) -> dict[str, inspect.Parameter]:
    """A factory's named parameters, with postponed annotations resolved where they can be."""
    try:
        signature = inspect.signature(factory)
    except ValueError:
        return {}
    module = sys.modules.get(getattr(factory, "__module__", ""))
    return {
        name: parameter.replace(annotation=_resolved(parameter.annotation, vars(module) if module else {}))
        for name, parameter in signature.parameters.items()
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    }


def checked_options(factory: Callable[..., object], given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The options as the factory's annotations want them, with paths resolved against `folder`."""
    known = {name: parameter for name, parameter in parameters(factory).items() if name != CONTEXT}
    options = {}
    for name, value in given.items():
        if name not in known:
            raise ProctorError(f"unknown option '{name}'. {suggest(name, known) if known else 'It takes none.'}")
        try:
            options[name] = msgspec.convert(value, known[name].annotation, dec_hook=partial(_as_path, folder))
        except (msgspec.ValidationError, TypeError) as error:
            raise ProctorError(f"option '{name}': {error}. {_alternatives(value, known[name].annotation)}") from error
    for name, parameter in known.items():
        if parameter.default is parameter.empty and name not in options:
            raise ProctorError(f"the option '{name}' is required. {_MISTAKEN_FOR_OPTIONS.get(name, '')}")
    return options


def _resolved(annotation: object, names: dict[str, Any]) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any

    def holder() -> None: ...

    holder.__annotations__ = {"value": annotation}
    try:
        return typing.get_type_hints(holder, names, include_extras=True)["value"]
    except NameError:
        # Imported for type checkers only, so there is nothing to check against.
        return Any


def _as_path(folder: Path, wanted: type, value: object) -> Path:
    if wanted is not Path:
        raise TypeError(f"a config cannot hold a `{wanted.__name__}`")
    if not isinstance(value, str | Path):
        raise TypeError(f"Expected a path, got `{type(value).__name__}`")
    return folder / value


def _alternatives(value: object, annotation: object) -> str:
    if typing.get_origin(annotation) is typing.Literal:
        return suggest(str(value), map(str, typing.get_args(annotation)))
    return ""
