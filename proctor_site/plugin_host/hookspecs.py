"""The hooks. Each only registers things, as a mapping from name to thing; the core does the calling."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import pluggy

from proctor_site.plugin_host.backends import Backend
from proctor_site.plugin_host.protocols import Check, Grader, Measure, Normalizer, Panel, Reader, Renderer, Theme
from proctor_site.plugin_host.sources import Source

if TYPE_CHECKING:
    import click

PROJECT = "proctor_site"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def proctor_readers() -> Mapping[str, Callable[..., Reader]]:
    """Factories of readers, which turn a file into runs. Options come from `[readers.NAME]`."""
    raise NotImplementedError


@hookspec
def proctor_normalizers() -> Mapping[str, Callable[..., Normalizer]]:
    """Factories of normalizers, which clean an answer before it is graded."""
    raise NotImplementedError


@hookspec
def proctor_graders() -> Mapping[str, Callable[..., Grader]]:
    """Factories of graders, which judge one answer."""
    raise NotImplementedError


@hookspec
def proctor_checks() -> Mapping[str, Callable[..., Check]]:
    """Factories of checks, which add findings to the report. One runs when `checks` names it."""
    raise NotImplementedError


@hookspec
def proctor_renderers() -> Mapping[str, Callable[..., Renderer]]:
    """Factories of renderers, which write files of the site. One runs when `renderers` names it."""
    raise NotImplementedError


@hookspec
def proctor_panels() -> Mapping[str, Callable[..., Panel]]:
    """Factories of panels, which add a section to a kind of page. Every registered panel is shown."""
    raise NotImplementedError


@hookspec
def proctor_themes() -> Mapping[str, Theme]:
    """Themes, which are folders of templates and assets. `theme` picks one."""
    raise NotImplementedError


@hookspec
def proctor_sources() -> Mapping[str, Callable[..., Source]]:
    """Factories of sources, which list devices and read their files for `collect`."""
    raise NotImplementedError


@hookspec
def proctor_backends() -> Mapping[str, Callable[..., Backend]]:
    """Factories of backends, which put prompts to a model for `run` and for graders."""
    raise NotImplementedError


@hookspec
def proctor_commands() -> Mapping[str, "click.Command"]:
    """Click commands, each of which becomes `proctor-site NAME`."""
    raise NotImplementedError


@hookspec
def proctor_measures() -> Mapping[str, Callable[..., Measure]]:
    """Factories of measures, which give one answer a number or a yes or no. One runs when `measures` names it."""
    raise NotImplementedError
