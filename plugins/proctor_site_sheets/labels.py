"""What a sheet is a review of, and the TOML file beside it that can say so."""

import tomllib
from dataclasses import dataclass, replace
from datetime import date, datetime

from proctor_site import InvalidFile, SourceFile, suggest
from proctor_site_sheets.columns import LABELS, bare
from proctor_site_sheets.dates import parse_date
from proctor_site_sheets.options import DateOrder
from proctor_site_sheets.quotations import quoted

_KEYS = (*LABELS, "note")
_SPELLINGS = {bare(key): key for key in _KEYS} | {"modelversion": "model", "prompt": "prompt_version"}


@dataclass(frozen=True)
class Labels:
    """An empty value was not recorded. `note` is the sheet's own word on what it does not show."""

    suite: str = ""
    model: str = ""
    prompt_version: str = ""
    source_revision: str = ""
    date: datetime | None = None
    note: str = ""


def labels_in(file: SourceFile, order: DateOrder | None) -> Labels:
    try:
        return _labels(tomllib.loads(file.text(fallback=file.guessed_encoding)), order)
    except (InvalidFile, ValueError) as error:
        raise InvalidFile(f"in {file.path.name}: {str(error).rstrip('.')}.") from error
    except RecursionError as error:
        raise InvalidFile(f"in {file.path.name}: its values are nested too deeply.") from error


def _labels(table: dict[str, object], order: DateOrder | None) -> Labels:
    texts: dict[str, str] = {}
    for written, value in table.items():
        if (key := _SPELLINGS.get(bare(written))) is None:
            raise ValueError(f"unknown key '{written}'. {suggest(written, _KEYS)}")
        if key in texts:
            raise ValueError(f"{key} is given twice. Keep one")
        # Not a float: the version 1.10 would be read as 1.1.
        if isinstance(value, bool) or not isinstance(value, str | int | date):
            raise ValueError(f"{written} must be text in quotation marks")
        texts[key] = " ".join(str(value).split())
    when = texts.pop("date", "")
    labels = Labels(date=None, **texts)
    try:
        return replace(labels, date=parse_date(when, order)) if when else labels
    except ValueError as error:
        raise ValueError(f"the date {quoted(when)} {error}") from error
