"""The whole pipeline: read, grade, protect, analyse, check, render."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from proctor_site.analyse.explain.checks import with_checks
from proctor_site.analyse.report import analyse
from proctor_site.config.against_runs import check_against_runs
from proctor_site.config.schema import Config
from proctor_site.errors import ProctorError
from proctor_site.grade.cache import GradeCache
from proctor_site.grade.plan import plan_grading
from proctor_site.grade.stage import grade
from proctor_site.model.progress import Progress
from proctor_site.model.report import Report, Site
from proctor_site.model.request import Request
from proctor_site.plugin_host.checks import make_checks, run_checks
from proctor_site.plugin_host.manager import load_plugins
from proctor_site.privacy.stage import protect, protected_errors
from proctor_site.read.inputs import gather
from proctor_site.read.readers import make_readers
from proctor_site.render.host_limits import host_warnings
from proctor_site.render.site_folder import check_output
from proctor_site.render.stage import make_renderers, theme_chain, write_site


def run_pipeline(request: Request, config: Config, output: Path | None, progress: Progress) -> Report:
    """With no `output`, nothing is written, not even to the cache."""
    with protected_errors(config), _rare_garbage_collection():
        # Everything that can be wrong without reading a run is found first.
        registry = load_plugins(config)
        readers = make_readers(config, registry)
        plans = {name: plan_grading(name, suite, registry, config.folder) for name, suite in config.suites.items()}
        checks = make_checks(config, registry)
        themes = theme_chain(config, registry)
        renderers = make_renderers(config, registry, themes)
        site = _site(request, single_page=any(theme.single_page for theme in themes.values()))
        if output:
            check_output(output)

        inputs = gather(request, config, readers, progress)
        inputs = grade(inputs, plans, GradeCache(config.folder / config.cache_dir, read_only=not output), progress)
        inputs = replace(inputs, warnings=(*inputs.warnings, *check_against_runs(config, inputs.runs)))
        progress("Comparing", 0, 0)
        inputs, public_config = protect(inputs, config)
        report = analyse(inputs, public_config, site, datetime.now(UTC))
        report = with_checks(report, run_checks(checks, report))
        sizes = write_site(report, renderers, output, progress) if output else {}
        return replace(report, warnings=(*report.warnings, *host_warnings(sizes)))


def _site(request: Request, single_page: bool) -> Site:
    url = request.site_url
    if url is not None:
        # Vercel gives its address without a scheme.
        parts = urlsplit(url if "://" in url else f"https://{url}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
            raise ProctorError(f"--site-url must be an address such as https://example.org/report/, not '{url}'.")
        url = quote(parts.geturl().rstrip("/"), safe=":/%[]") + "/"
    preview = request.preview or "/pr-preview/" in (url or "") or os.environ.get("VERCEL_ENV") == "preview"
    return Site(url, preview, single_page)


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """A build makes millions of objects that all stay alive, and the collector would keep visiting them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
