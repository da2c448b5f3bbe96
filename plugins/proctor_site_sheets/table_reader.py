"""The reader of any table of answers, and its options under `[readers.table]`."""

from dataclasses import dataclass

from proctor_site import ProctorError, Run, SourceFile, suggest
from proctor_site_sheets.options import DateOrder, DecimalMark

SETUP = ("suite", "prompt", "platform", "backend", "model", "device", "os")
COLUMNS = ("case_id", "input", "expected", "output", "passed", "error", "latency_ms", *SETUP, "date")


@dataclass(frozen=True, kw_only=True)
class TableReader:
    """Any table of answers that `files` names, saved as CSV, .xlsx or JSON Lines."""

    files: str | tuple[str, ...] = ()
    columns: dict[str, str] | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None

    def __post_init__(self) -> None:
        for name in self.columns or ():
            if name not in COLUMNS:
                raise ProctorError(f"unknown key '{name}' in `columns`. {suggest(name, COLUMNS)}")
        if "" in self.only_files or (self.columns and not self.files):
            raise ProctorError('`files` must say which tables to read, as in files = "logs/*.csv".')

    @property
    def only_files(self) -> tuple[str, ...]:
        return (self.files,) if isinstance(self.files, str) else self.files

    def __call__(self, file: SourceFile) -> list[Run] | None:
        if not self.files:
            return None
        from proctor_site_sheets.table_rows import answer_rows
        from proctor_site_sheets.table_runs import runs_of

        rows = answer_rows(file, self)
        return None if rows is None else runs_of(rows, file)
