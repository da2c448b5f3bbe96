"""The measures that every answer gets. Each looks at the answer as it was recorded, before any normalizer."""

from collections.abc import Callable

from proctor_site import Measure, hookimpl
from proctor_site_measures import defects, facts, refusals, style


@hookimpl
def proctor_measures() -> dict[str, Callable[..., Measure]]:
    return {
        "empty": defects.Empty,
        "refusal": refusals.Refusal,
        "garbled": defects.Garbled,
        "echo": defects.Echo,
        "cut-off": defects.CutOff,
        "kept": facts.Kept,
        "invented": facts.Invented,
        "length": style.Length,
        "markdown": style.Markdown,
        "list": style.List,
    }
