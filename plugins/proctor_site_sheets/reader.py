"""Telling review sheets from other files."""

from proctor_site import InvalidFile, Run, SourceFile, read_table
from proctor_site_sheets.columns import find_header, mentions_columns
from proctor_site_sheets.options import Options

# Excel saves its tab-separated formats as .txt.
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")


class SheetReader(Options):
    """Review sheets, saved as CSV or tab-separated text."""

    def __call__(self, file: SourceFile) -> list[Run] | None:
        suffix = file.path.suffix.lower()
        if file.named and suffix == ".toml":
            # `build reviews/*` names the TOML files too, and each is read with its sheet.
            return [] if any(file.path.with_suffix(each).is_file() for each in _SUFFIXES) else None
        if not (file.named or suffix in _SUFFIXES) or not mentions_columns(file.head(), file.named):
            return None
        try:
            table = read_table(file)
        except InvalidFile:
            if suffix in _SUFFIXES:
                raise
            return None
        if (header := find_header(table, file.named)) is None:
            return None
        # A marker could pass for a title above the header, or for a case that is not reviewed yet.
        if any(row and row[0].split(" ")[0] == "<<<<<<<" for row in table):
            raise InvalidFile("it has a merge conflict. Resolve it.")
        from proctor_site_sheets.conversion import runs_in

        return runs_in(table, header, file, self)
