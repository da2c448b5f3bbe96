"""From promptfoo's output to runs: one for each column of its table, which is a prompt with a provider."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from proctor_site import Case, Environment, InvalidFile, Run
from proctor_site_othertools import values
from proctor_site_othertools.documents import typed
from proctor_site_othertools.promptfoo_attempts import (
    assertions_of,
    attempt_of,
    ends_the_run,
    grader_broke,
    is_error,
    measured_names,
)
from proctor_site_othertools.promptfoo_inputs import TAG, input_of, input_variables
from proctor_site_othertools.promptfoo_plan import Plan, plan_of, repeat_of
from proctor_site_othertools.promptfoo_schema import Output, Prompt, Results, Row, Table

# Not the file's name, which would make a renamed copy another run.
_UNNAMED_SUITE = "promptfoo"
_STRIPPED = "[prompt stripped]"
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


class _Column(NamedTuple):
    provider: str
    label: str
    template: str | None
    rows: list[Row]


def runs_of(document: dict[str, Any]) -> list[Run]:
    results = document["results"]
    if results["version"] == 2:
        table = typed(results.get("table"), Table, "results.table")
        output = typed(document | {"results": results | {"results": []}}, Output)
        output.results.prompts, output.results.results = table.head.prompts, list(table.rows())
        return _runs(output)
    if results["version"] != 3:
        raise InvalidFile("at results.version: this release reads versions 2 and 3 of promptfoo's output.")
    return _runs(typed(document, Output))


def runs_of_rows(rows: Sequence[object]) -> list[Run]:
    return _runs(Output(Results([typed(row, Row, f"row {number}") for number, row in enumerate(rows, 1)])))


def _runs(output: Output) -> list[Run]:
    results, config = output.results, output.config
    if not results.results:
        raise InvalidFile("it holds no results, as when promptfoo is stopped before its first answer. Run it again.")
    rows = sorted(results.results, key=lambda row: (row.test_idx, row.prompt_idx))
    columns, tests, measured = _columns(rows, results.prompts), _tests(rows, repeat_of(output)), measured_names(rows)
    variables = {name for each in columns for name in input_variables(each.template, each.rows)}
    cases, plan = _cases(tests, variables, config.tags or {}), plan_of(output)
    place = {row.test_idx: index for index, of_test in enumerate(tests) for row in of_test}
    versions = _prompt_versions(columns)
    twins: Counter[tuple[str, str]] = Counter()
    runs = []
    for column, version in zip(columns, versions, strict=True):
        # Providers may share a name, and then differ only in their order and their settings.
        twin = twins[column.provider, version] = twins[column.provider, version] + 1
        attempts = defaultdict(list)
        for row in column.rows:
            attempts[place[row.test_idx]].append(attempt_of(row, measured))
        settings = _settings(config.providers, column.provider, twin)
        run = Run(
            suite=config.description or _UNNAMED_SUITE,
            suite_assumed=not config.description,
            prompt_version=version,
            prompt_assumed=_may_be_text(column),
            prompt_text=column.template,
            cases=tuple(
                Case.of(case.id, case.input, case.expected, attempts[index], metadata=case.metadata)
                for index, case in enumerate(cases)
                if index in attempts
            ),
            environment=Environment(model=values.without_places(column.provider) + (f" #{twin}" if twin > 1 else "")),
            sampling=values.sampling_of(settings or {}),
            started_at=values.instant(results.timestamp, "results.timestamp"),
            # Without a date, two nights with the same answers would be one run.
            fingerprint="" if results.timestamp else column.rows[0].id,
            grader_errors=sum(map(grader_broke, column.rows)),
            caveats=tuple(_caveats(output, column, plan, len(place))),
        )
        absent = ["sampling"] * (settings is None) + ["suite"] * (not config.description)
        runs.append(values.described(run, absent=absent, incomplete=_why_incomplete(output, column, plan)))
    return runs


def _columns(rows: Sequence[Row], prompts: Sequence[Prompt]) -> list[_Column]:
    by_index = defaultdict(list)
    for row in rows:
        by_index[row.prompt_idx].append(row)
    columns = []
    for index, own in sorted(by_index.items()):
        prompt = prompts[index] if 0 <= index < len(prompts) else Prompt()
        label = prompt.label or prompt.display or own[0].prompt.label or values.NO_PROMPT
        # A test may have a provider of its own.
        usual = Counter(row.provider.label or row.provider.id or "" for row in own).most_common(1)[0][0]
        # A prompt with no label is labelled with its text, after the name of its file if it has one.
        file, text = found.groups() if (found := re.fullmatch(r"(\S+\.\w+): (.+)", label, re.DOTALL)) else ("", label)
        template = values.as_text(prompt.raw) if prompt.raw else text if TAG.search(text) else None
        name = values.without_places(file) if file and (template in (text, _STRIPPED)) else label
        columns.append(_Column(prompt.provider or usual, name, None if template == _STRIPPED else template, own))
    return columns


def _may_be_text(column: _Column) -> bool:
    """A label is known to be a name only beside a template that is something else."""
    return column.label != values.NO_PROMPT and (not column.template or column.template.strip() in column.label)


def _prompt_versions(columns: Sequence[_Column]) -> list[str]:
    """One file may hold several prompts."""
    prompts = list(dict.fromkeys((each.label, each.template) for each in columns))
    names = dict(zip(prompts, values.distinct(values.prompt_name(*each) for each in prompts), strict=True))
    return [names[each.label, each.template] for each in columns]


def _tests(rows: Sequence[Row], repeat: int) -> list[list[Row]]:
    """The rows of each test, from all columns and repeats. `testIdx` is the same across columns, but not repeats."""
    keys: dict[int, object] = {}
    seen: Counter[str] = Counter()
    tests = defaultdict(list)
    for row in rows:
        if row.test_idx not in keys:
            test = row.test_case
            content = repr((test.description, test.vars, test.assertions, test.threshold))
            # Once their variables are stripped, only their order tells tests from repeats.
            turn = seen[content] // repeat if test.vars is None else 0
            seen[content] += 1
            keys[row.test_idx] = row.repeat_group_id or (content, turn)
        tests[keys[row.test_idx]].append(row)
    return list(tests.values())


def _cases(tests: Sequence[list[Row]], variables: set[str], tags: dict[str, Any]) -> list[Case]:
    """Each with no attempts yet."""
    inputs = [input_of(rows[0].test_case.vars or {}, variables) for rows in tests]
    names = [values.as_text(rows[0].test_case.description or "") for rows in tests]
    uses = Counter(names)
    ids = values.distinct(
        f"case-{number}" if not name else name if uses[name] == 1 else f"{name} ({values.short_hash(text)})"
        for number, (name, text) in enumerate(zip(names, inputs, strict=True), 1)
    )
    metadata = (values.metadata_of(tags | (rows[0].test_case.metadata or {})) for rows in tests)
    return [
        Case.of(case_id, text, _expected(rows), (), metadata=own)
        for case_id, text, rows, own in zip(ids, inputs, tests, metadata, strict=True)
    ]


def _expected(rows: Sequence[Row]) -> str | None:
    test = rows[0].test_case
    wanted = next((each for each in test.assertions or () if each.type == "equals" and each.weight != 0), None)
    if wanted is None or wanted.value is None:
        return None
    for assertion, result in (pair for row in rows for pair in assertions_of(row)):
        if assertion == wanted and (rendered := (result.metadata or {}).get("renderedAssertionValue")) is not None:
            return values.as_text(rendered)
    # Nothing is rendered for a failed request, and the case would seem edited on the next night.
    given, written = test.vars or {}, values.as_text(wanted.value)
    if written.startswith("file://") or any(tag.strip() not in given for tag in TAG.findall(written)):
        return None
    return _VARIABLE.sub(lambda found: values.as_text(given[found[1]]), written)


def _settings(providers: object, name: str, twin: int) -> dict[str, Any] | None:
    """The config of the provider of that name, which is written as an id, an object, or an object under its id."""
    matching = []
    for entry in providers if isinstance(providers, list) else [providers]:
        options = entry if isinstance(entry, dict) else {"id": entry}
        if len(options) == 1 and isinstance(inner := next(iter(options.values())), dict):
            options = {"id": next(iter(options)), **inner}
        if (options.get("label") or options.get("id")) == name:
            matching.append(config if isinstance(config := options.get("config"), dict) else {})
    return matching[twin - 1] if twin <= len(matching) else None


def _why_incomplete(output: Output, column: _Column, plan: Plan) -> str | None:
    rows, stats = output.results.results, output.results.stats
    if len(rows) < (counted := stats.successes + stats.failures + stats.errors):
        return f"its file holds {len(rows):,} of the {counted:,} results that promptfoo counted"
    # Only a run that ended has a duration. It may have been filtered on purpose.
    if stats.duration_ms is not None:
        return None
    held = {row.test_idx for row in column.rows}
    for_others = {row.test_idx for row in rows if row.test_case.providers or row.test_case.prompts} - held
    planned = max(plan.attempts, 1 + max(row.test_idx for row in rows))
    if len(held) < (own := planned - len(for_others)):
        at_least = "" if plan.exact and planned == plan.attempts else "at least "
        return f"{len(held):,} of {at_least}{own:,} {'tests' if plan.tests == plan.attempts else 'attempts'} ran"
    return "a provider refused a request in a way that stops promptfoo" if any(map(ends_the_run, rows)) else None


def _caveats(output: Output, column: _Column, plan: Plan, ran: int) -> Iterator[str]:
    if not output.results.prompts:
        yield "JSON Lines do not say whether promptfoo finished, so tests may be missing. Its .json output does."
    elif ran < plan.attempts:
        yield f"only {-(-ran * plan.tests // plan.attempts):,} of the config's {plan.tests:,} tests were run."
    answered = [row for row in column.rows if not is_error(row)]
    if any(row.response and row.response.cached for row in answered):
        yield "some answers came from promptfoo's cache, with no new request and no latency. --no-cache asks afresh."
    if any(row.success and not row.test_case.assertions for row in answered):
        yield "some tests have no assertion, and promptfoo counts those as passed."
