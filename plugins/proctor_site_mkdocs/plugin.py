"""The MkDocs plugin. It builds the report, and hands MkDocs the finished files to copy."""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.config import base
from mkdocs.config import config_options as options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from proctor_site import ProctorError, Report, build, printable, source_paths
from proctor_site_mkdocs.directives import ProctorExtension

_log = get_plugin_logger("proctor")
_FOLDER = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*", re.ASCII)


class ProctorOptions(base.Config):  # type: ignore[no-untyped-call]
    config = options.Optional(options.File(exists=True))
    runs = options.ListOfItems(options.FilesystemObject(exists=True), default=[])
    path = options.Type(str, default="report")
    skip_invalid = options.Type(bool, default=False)


class _FinishedFile(File):
    """MkDocs would otherwise make a page of `report.md`, reading what the models wrote as its own Markdown."""

    def is_documentation_page(self) -> bool:
        return False


class _MountedExtension(ProctorExtension):
    """Quotes from the report that the plugin built, and links to it from the page at hand."""

    def use(self, report: Report, url: str) -> None:
        self._report = report
        self.setConfig("url", url)

    def html(self, directive: str) -> str:
        try:
            return super().html(directive)
        except ProctorError as error:
            raise PluginError(printable(str(error))) from error


class ProctorPlugin(BasePlugin[ProctorOptions]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._extension = _MountedExtension()
        self._server: LiveReloadServer | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        self._sources: list[Path] = []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook makes MkDocs keep the instance, and so the server, from one rebuild to the next."""

    def on_config(self, config: MkDocsConfig) -> None:
        self.config.path = self.config.path.strip("/")
        if not _FOLDER.fullmatch(self.config.path):
            raise PluginError(
                f"proctor: `path` must be a folder of the site, such as report, not '{self.config.path}'."
            )
        extensions: list[Any] = config.markdown_extensions
        extensions[:] = [*(each for each in extensions if each not in ("proctor", self._extension)), self._extension]

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        self._scratch = TemporaryDirectory(prefix="proctor-site-mkdocs-")
        site = self._build(Path(config.config_file_path or "mkdocs.yml").parent, Path(self._scratch.name))
        taken = {file.dest_uri: file.src_uri for file in files}
        for path in sorted(site.rglob("[!.]*")):
            if path.is_file():
                uri = posixpath.join(self.config.path, path.relative_to(site).as_posix())
                if clash := taken.get(uri) or (files.get_file_from_path(uri) and uri):
                    raise PluginError(f"proctor: {clash} and the report would both write {uri}. Set another `path`.")
                files.append(
                    _FinishedFile.generated(config, uri, abs_src_path=str(path), inclusion=InclusionLevel.INCLUDED)
                )
        return files

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._extension.use(self._report, get_relative_url(f"{self.config.path}/", page.url))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., None]) -> None:
        self._server = server
        self._watch()

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._clean_up()

    def on_build_error(self, *, error: Exception) -> None:
        self._clean_up()

    def _build(self, project: Path, scratch: Path) -> Path:
        runs = [Path(each) for each in self.config.runs]
        config = Path(self.config.config or project / "proctor-site.toml")
        if not config.is_file():
            # An empty one, or `build` would look in the current folder, which need not be the project's.
            config = scratch / "defaults.toml"
            config.touch()
            runs = runs or [project / "proctor-results"]
        try:
            self._report = build(runs, scratch / "site", config=config, skip_invalid=self.config.skip_invalid)
        except ProctorError as error:
            raise PluginError("proctor: " + "\n".join(map(printable, str(error).split("\n")))) from error
        finally:
            # Also after a failure, whose remedy may be in a file that the config has only now named.
            self._sources = [path for path in source_paths(config, runs) if scratch not in path.parents]
            self._watch()
        self._log_outcome()
        return scratch / "site"

    def _log_outcome(self) -> None:
        """Never as a warning, which would stop a strict build: the docs must be able to publish bad news."""
        report = self._report
        skipped = [f"Skipped {each.file}: {each.problem}" for each in report.skipped]
        for line in (f"{report.gate.title}. {report.gate.summary}", *skipped, *report.warnings):
            _log.info(printable(line))

    def _watch(self) -> None:
        if self._server:
            # MkDocs can watch only what exists.
            for path in filter(os.path.exists, self._sources):
                self._server.watch(str(path))

    def _clean_up(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
