"""A suite: its keys, and the checks that are made before a model is loaded."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from proctor_site.config.file import check_pass_when
from proctor_site.config.schema import PassWhen, Section, SuiteConfig, Use
from proctor_site.config.toml import convert, read_toml
from proctor_site.errors import InvalidFile, ProctorError, suggest
from proctor_site.model.runs import Sampling
from proctor_site.plugin_host.protocols import Reader
from proctor_site.run.case_files import read_cases
from proctor_site.run.cases import SuiteCase, checked_cases
from proctor_site.run.settings import Pacing, Settings

# Proctor reads whole numbers as Kotlin's 32-bit Int.
_LARGEST = 2**31 - 1
_MOST_REPEATS = 10_000
_PLACEHOLDER = re.compile(r"\{\{ *input *\}\}|\{input\}")
_EXAMPLE = 'v1 = "Classify: {input}"'

Count = Annotated[int, Meta(ge=1, le=_LARGEST)]


class _SamplingTable(Section, frozen=True, kw_only=True):
    temperature: Annotated[float, Meta(ge=0, le=100)] | None = None
    top_k: Count | None = None
    max_output_tokens: Count | None = None
    seed: Annotated[int, Meta(ge=0, le=_LARGEST)] | None = None


class _CaseTable(Section, frozen=True, kw_only=True):
    id: str | int | None = None
    input: str
    expected: Any = None


class _SuiteTable(Section, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1)]
    prompts: dict[str, str]
    cases: str | tuple[_CaseTable, ...] = ()
    normalizers: tuple[Use, ...] = ()
    graders: tuple[Use, ...] = ()
    repeat: int = 1
    sampling: _SamplingTable = _SamplingTable()
    pass_when: PassWhen | None = None


class Suite(Struct, frozen=True, kw_only=True):
    """A suite as it will be run. `prompts` holds a template for each version."""

    name: str
    prompts: dict[str, str]
    cases: tuple[SuiteCase, ...]
    grading: SuiteConfig
    repeat: int
    sampling: Sampling

    @property
    def identity(self) -> object:
        """An unfinished run is found again by this, so its keys and their order must never change."""
        steps = {"normalizers": self.grading.normalizers, "graders": self.grading.graders, "device_graders": True}
        return {
            "name": self.name,
            "prompts": self.prompts,
            "cases": [{"id": case.id, "input": case.input, "expected": case.expected} for case in self.cases],
            "grading": {**steps, "pass_when": self.grading.pass_when, "publish": "everything"},
            "repeat": self.repeat,
            "sampling": self.sampling,
        }


def load_suite(
    source: Path | Mapping[str, Any], settings: Settings, readers: Mapping[str, Reader], warn: Callable[[str], object]
) -> Suite:
    place = source if isinstance(source, Path) else "the suite"
    keys = read_toml(source) if isinstance(source, Path) else dict(source)
    if isinstance(keys.get("cases"), Path):
        keys["cases"] = str(keys["cases"])
    _check_layout(keys, place)
    table = convert(keys, _SuiteTable, place)
    check_pass_when(table.pass_when, f"{place}: `pass_when`")
    repeat = table.repeat if settings.repeat is None else settings.repeat
    if not 1 <= repeat <= _MOST_REPEATS:
        raise ProctorError(f"{place}: `repeat` must be from 1 to {_MOST_REPEATS:,}, not {repeat}.")
    if settings.cases is not None:
        cases = read_cases(settings.cases, readers, warn)
    elif isinstance(table.cases, str):
        cases = read_cases(folder_of(source) / table.cases, readers, warn)
    else:
        cases = _inline_cases(table.cases, place)
    wanted = table.sampling
    return Suite(
        name=table.name,
        prompts=_chosen_prompts(table.prompts, settings.prompts, place),
        cases=cases,
        grading=SuiteConfig(normalizers=table.normalizers, graders=table.graders, pass_when=table.pass_when),
        repeat=repeat,
        sampling=Sampling(wanted.temperature, wanted.top_k, wanted.max_output_tokens, wanted.seed),
    )


def folder_of(source: Path | Mapping[str, Any]) -> Path:
    """What the paths in a suite are relative to."""
    return source.parent if isinstance(source, Path) else Path()


def fill_in(template: str, text: str) -> str:
    """Only the placeholder is replaced, so a template can show JSON without escaping its braces."""
    return text.join(_PLACEHOLDER.split(template))


def _check_layout(keys: Mapping[str, Any], place: object) -> None:
    """The usual slips, for which the type checker's message would name no remedy."""
    for key in Pacing.__struct_fields__:
        if key in keys:
            raise ProctorError(f"{place}: `{key}` is not part of a suite. Give it when you run one: --{key}.")
    prompts = keys.get("prompts", {})
    if not isinstance(prompts, Mapping):
        raise ProctorError(f"{place}: `prompts` must be one table, with a line for each version, such as {_EXAMPLE}.")
    for version, template in prompts.items():
        if isinstance(template, str) and _PLACEHOLDER.search(template):
            continue
        if version in _SuiteTable.__struct_fields__:
            raise ProctorError(f"{place}: `{version}` is read as a prompt version. Move it above [prompts].")
        if not isinstance(template, str):
            raise ProctorError(f"{place}: `prompts.{version}` must be the template's text, as in {_EXAMPLE}.")
        raise ProctorError(
            f"{place}: `prompts.{version}` has no {{input}}, so every case would get the same prompt. "
            "Put it where the case's input belongs."
        )


def _inline_cases(tables: tuple[_CaseTable, ...], place: object) -> tuple[SuiteCase, ...]:
    try:
        return checked_cases(
            (f"`cases[{index}]`", {"id": case.id, "input": case.input, "expected": case.expected})
            for index, case in enumerate(tables)
        )
    except InvalidFile as error:
        raise ProctorError(f"{place}: {error}") from error


def _chosen_prompts(prompts: dict[str, str], chosen: tuple[str, ...], place: object) -> dict[str, str]:
    if not prompts or "" in prompts:
        raise ProctorError(f"{place}: `prompts` needs a named version, such as {_EXAMPLE}.")
    for version in chosen:
        if version not in prompts:
            raise ProctorError(f"{place}: there is no prompt '{version}'. {suggest(version, prompts)}")
    return {version: template for version, template in prompts.items() if not chosen or version in chosen}
