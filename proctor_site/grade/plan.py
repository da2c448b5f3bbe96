"""A suite's normalizers, graders and measures, checked before any run is read."""

from collections import Counter
from collections.abc import Iterable
from typing import Generic, TypeVar, get_args

from msgspec import Struct

from proctor_site.ask.backends import Backends
from proctor_site.config.schema import SuiteConfig, Use
from proctor_site.errors import ProctorError
from proctor_site.model.figures import BUILT_IN_MEASURES, OWN_MEASURES
from proctor_site.plugin_host.options import CONTEXT, parameters
from proctor_site.plugin_host.protocols import Grader, Measure, Normalizer, SuiteContext
from proctor_site.plugin_host.registry import Configured, Factories, Registry, split_use

Thing = TypeVar("Thing")


class Step(Struct, Generic[Thing], frozen=True):
    """One entry of `normalizers`, `graders` or `measures`, under the name that the report gives it."""

    name: str
    negate: bool
    configured: Configured[Thing]
    made_early: Thing | None

    def make(self, context: SuiteContext) -> Thing:
        thing = self.configured.make(context) if self.made_early is None else self.made_early
        if not callable(thing):
            raise ProctorError(f"{self.configured}: its factory must return something to call with each answer.")
        return thing


class GradingPlan(Struct, frozen=True):
    suite: str
    normalizers: tuple[Step[Normalizer], ...]
    graders: tuple[Step[Grader], ...]
    device_graders: bool
    backends: Backends


def suite_context(suite: str, expected: Iterable[str | None]) -> SuiteContext:
    """`expected` is that of each of the suite's cases."""
    return SuiteContext(suite, tuple(sorted({value for value in expected if value is not None})))


def plan_grading(suite: str, config: SuiteConfig, registry: Registry, backends: Backends) -> GradingPlan:
    try:
        normalizers = tuple(_step(use, registry.normalizers, backends) for use in config.normalizers)
        graders = tuple(_step(use, registry.graders, backends) for use in config.graders)
        for name, count in Counter(step.name for step in graders).items():
            if count > 1:
                raise ProctorError(f"two graders are called '{name}'. Tell them apart with name = \"...\".")
    except ProctorError as error:
        raise ProctorError(f"suite '{suite}': {error}") from error
    return GradingPlan(suite, normalizers, graders, config.device_graders, backends)


def plan_measures(suite: str, config: SuiteConfig, registry: Registry, backends: Backends) -> list[Step[Measure]]:
    """Returns the built-in measures and then the suite's own. One that has a built-in name takes its place."""
    try:
        built_in, own = (
            [_step(use, registry.measures, backends) for use in uses] for uses in (BUILT_IN_MEASURES, config.measures)
        )
        for name, count in Counter([*(step.name for step in own), *OWN_MEASURES[len(built_in) :]]).items():
            if count > 1:
                raise ProctorError(f"two measures are called '{name}'. Tell them apart with name = \"...\".")
    except ProctorError as error:
        raise ProctorError(f"suite '{suite}': {error}") from error
    return list({step.name: step for step in (*built_in, *own)}.values())


def _step(use: Use, factories: Factories[Thing], backends: Backends) -> Step[Thing]:
    registered, options = split_use(use)
    negate = options.pop("negate", False) if factories.kind == "grader" else False
    name = options.pop("name", f"not({registered})" if negate else registered)
    if not isinstance(negate, bool) or not isinstance(name, str) or not name:
        raise ProctorError(f"{factories.kind} '{registered}': `name` must be text, and `negate` true or false.")
    configured = factories.configure(registered, options, backends.folder)
    context = parameters(configured.factory).get(CONTEXT)
    needs_runs = context and Backends not in (context.annotation, *get_args(context.annotation))
    # Made now where possible, so that a bad pattern or a missing file is found before any work.
    return Step(name, negate, configured, None if needs_runs else configured.make(backends))
