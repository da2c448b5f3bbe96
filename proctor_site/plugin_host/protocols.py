"""The shapes of what plugins register for the report pipeline."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

from msgspec import Struct

from proctor_site.model.findings import Finding
from proctor_site.model.grades import Answer, Grade
from proctor_site.model.report import Report
from proctor_site.model.runs import Run
from proctor_site.text.rejected import Rejected
from proctor_site.text.source_file import SourceFile


class Reader(Protocol):
    def __call__(self, file: SourceFile, /) -> Sequence[Run] | None:
        """The file's runs, or None if it is not this reader's kind. Raise `InvalidFile` for a bad one."""


class Normalizer(Protocol):
    def __call__(self, answer: Answer, /) -> str | Rejected:
        """`answer.output`, cleaned."""


class Grader(Protocol):
    """A grader may also have a `description`, such as the model that it asks, which the report shows."""

    def __call__(self, answer: Answer, /) -> Grade: ...


@runtime_checkable
class SlowGrader(Grader, Protocol):
    """A grader whose grades are kept on disk.

    It may also have `concurrency`, the number of threads that may call it at once, and `cache_ignores`, the names
    of the options that cannot change a grade. With `cache_not_graded = False`, an undecided answer is asked again.
    When it raises, its `cache_fallback(answer, kept)` may return a grade to use instead, which is not stored.
    `kept(key)` is the grade under another `cache_key`, such as an earlier version's, or None.
    """

    def cache_key(self, answer: Answer, /) -> object:
        """Whatever the grade depends on, as JSON values. The core adds the grader's name and options."""


class Measure(Protocol):
    """A measure may also have `worse`, which is "higher" or "lower". Without it, a change is only different."""

    def __call__(self, answer: Answer, /) -> float | bool | None:
        """A number, a yes or no, or None where the measure does not apply to this answer."""


class SuiteContext(Struct, frozen=True):
    """Given to the factory of a grader, a normalizer or a measure, if it has a `context` parameter."""

    suite: str
    expected_values: tuple[str, ...]


class Check(Protocol):
    def __call__(self, report: Report, /) -> Iterable[Finding]:
        """Whatever is wrong with the report's runs, each made with `Finding.of`."""


class SiteFiles(Protocol):
    def write(self, path: str, content: str | bytes) -> None:
        """Adds a file to the site. `path` is relative, with forward slashes; text is written as UTF-8."""


class Renderer(Protocol):
    def __call__(self, report: Report, site: SiteFiles, /) -> None: ...


class Table(Struct, frozen=True):
    """A panel's content in rows. Every cell is shown as text."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


class Panel(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def page(self) -> Literal["overview", "suite", "case", "run", "comparison", "series"]: ...

    def __call__(self, report: Report, subject: Any, /) -> str | Table | None:
        """The content for the page about `subject`, or None for no section. Only `Markup` is taken as HTML."""


class Theme(Struct, frozen=True):
    """A folder with `templates/` and `assets/`. Whatever it lacks comes from its `parent`.

    A `single_page` theme renders `overview.html` alone, with everything in it.
    """

    folder: Path
    parent: str | None = None
    single_page: bool = False


class RenderContext(Struct, frozen=True):
    """Given to a renderer's factory that has a `context` parameter.

    `themes` has the chosen theme and its parents, nearest first. `panels` are keyed by a description of each, for
    error messages.
    """

    themes: Mapping[str, Theme]
    panels: Mapping[str, Panel]
    custom_dir: Path | None
    logo: Path | None
    accent: str | None
