"""Cases from a CSV file, from JSON Lines, or from a run that was already made."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from proctor_site.errors import InvalidFile, ProctorError
from proctor_site.plugin_host.protocols import Reader
from proctor_site.read.readers import read_file
from proctor_site.read.tables import read_table
from proctor_site.run.cases import SuiteCase, checked_cases
from proctor_site.text.source_file import SourceFile

_FIELDS = ("id", "input", "expected")
_Row = tuple[str, Mapping[str, object]]


def read_cases(path: Path, readers: Mapping[str, Reader], warn: Callable[[str], object]) -> tuple[SuiteCase, ...]:
    file = SourceFile(path, named=True)
    try:
        match path.suffix.lower():
            case ".csv" | ".tsv" | ".txt":
                if guess := file.guessed_encoding:
                    warn(f"{path} is not Unicode, and was read as {guess}. If its text looks wrong, save it as UTF-8.")
                return checked_cases(_table_rows(file))
            case ".jsonl" | ".ndjson":
                return checked_cases(_json_rows(file))
            case _:
                return _cases_of_run(file, readers)
    except InvalidFile as error:
        raise ProctorError(f"{path}: {error}") from error


def _table_rows(file: SourceFile) -> Iterator[_Row]:
    rows = ((number, row) for number, row in enumerate(read_table(file), 1) if any(map(str.strip, row)))
    # Whatever stands above the header is a title.
    for number, row in rows:
        header = [_field_name(cell) for cell in row]
        if "input" in header:
            _check_names(header, f"row {number}")
            break
    else:
        raise InvalidFile("no row names an `input` column. Start with the header id,input,expected.")
    for number, row in rows:
        if any(map(str.strip, row[len(header) :])):
            raise InvalidFile(
                f"row {number} has {len(row)} cells, and the header {len(header)}. "
                "Put quotes around a value that holds the separator."
            )
        # Joined files repeat their header. With one column, the word "input" may as well be a case.
        if len(header) == 1 or [_field_name(cell) for cell in row] != header:
            cells = zip(header, map(str.strip, row), strict=False)
            yield f"row {number}", {name: cell for name, cell in cells if cell}


def _json_rows(file: SourceFile) -> Iterator[_Row]:
    # Not splitlines(), which also splits at characters that a JSON string may hold.
    for number, line in enumerate(re.split(r"\r\n?|\n", file.text()), 1):
        if not line.strip():
            continue
        try:
            values = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large or too deep"
            raise InvalidFile(f"line {number} is not valid JSON ({problem}). Write one object per line.") from error
        if not isinstance(values, dict):
            raise InvalidFile(f'line {number} is not an object, such as {{"input": "...", "expected": "..."}}.')
        names = [_field_name(key) for key in values]
        _check_names(names, f"line {number}")
        yield f"line {number}", dict(zip(names, values.values(), strict=True))


def _cases_of_run(file: SourceFile, readers: Mapping[str, Reader]) -> tuple[SuiteCase, ...]:
    kinds = "Cases come from a .csv file, a .jsonl file or a run file."
    try:
        runs = read_file(file, readers) or []
    except InvalidFile as error:
        raise InvalidFile(f"{error} {kinds}") from error
    choices = {tuple(SuiteCase(case.id, case.input, case.expected) for case in run.cases) for run in runs}
    if len(choices) != 1 or not all(choices):
        raise InvalidFile(f"it does not hold one set of cases. {kinds}")
    return choices.pop()


def _field_name(written: str) -> str:
    return written.strip().casefold()


def _check_names(names: list[str], place: str) -> None:
    """Other columns are passed over, so a misspelled one would silently leave every case ungraded."""
    for field in _FIELDS:
        if names.count(field) > 1:
            raise InvalidFile(f"{place} names `{field}` twice. Remove one.")
        if field != "id" and field not in names and (near := _near(field, names)):
            raise InvalidFile(f"{place} has '{near}' but no `{field}`. Rename it to {field}.")


def _near(field: str, names: Collection[str]) -> str | None:
    longer = (name for name in names if name.startswith(field))
    return next(longer, None) or next(iter(get_close_matches(field, names, cutoff=0.8)), None)
