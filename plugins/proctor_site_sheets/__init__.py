"""Reads spreadsheets: review sheets, and any table of answers that the config names."""

from collections.abc import Callable

from proctor_site import Reader, hookimpl
from proctor_site_sheets.reader import SheetReader
from proctor_site_sheets.table_reader import TableReader


@hookimpl
def proctor_readers() -> dict[str, Callable[..., Reader]]:
    return {"sheet": SheetReader, "table": TableReader}
