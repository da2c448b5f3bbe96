"""From a sheet's rows to runs: one for each suite, model, prompt version, source revision and date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from operator import attrgetter

import msgspec

from proctor_site import Attempt, Case, Environment, Run, SourceFile, wording
from proctor_site_sheets.columns import LABELS, Header
from proctor_site_sheets.kinds import is_workbook
from proctor_site_sheets.labels import Labels, labels_in
from proctor_site_sheets.options import Options
from proctor_site_sheets.review import PHRASES, attempt_of
from proctor_site_sheets.rounds import split_by_date
from proctor_site_sheets.rows import Row, read_rows

# Not the file's name, which would make a renamed copy another run.
_UNNAMED_SUITE = "review-sheet"
# Page addresses are made from these, so the list must never change.
_IDENTIFYING = (
    "case_id",
    "outcome_name",
    "facts",
    "generated",
    "supported",
    "covered",
    "latency_ms",
    "reasons",
)


def runs_in(table: Sequence[Sequence[str]], header: Header, sheet: SourceFile, options: Options) -> list[Run]:
    path = sheet.path.with_suffix(".toml")
    beside = sheet.beside(path.name) if path != sheet.path else None
    rows, left_out = read_rows(table, header, labels_in(beside, options.date_order) if beside else Labels(), options)
    subjects: dict[Labels, list[Row]] = defaultdict(list)
    for row in rows:
        subjects[replace(row.labels, date=None)].append(row)
    of_sheet = [
        f"{name} is not Unicode, and was read as {file.guessed_encoding}. If its text looks wrong, save it as UTF-8."
        for name, file in (("The sheet", sheet), ("Its TOML file", beside))
        if file and not is_workbook(file) and file.guessed_encoding
    ]
    if left_out:
        of_sheet.append(
            "A row named like a total is left out, though it is not the sum of the others: "
            f"see row {wording.listed([str(number) for number in left_out])}. If it is a case, give it an outcome."
        )
    return [
        _run(dated, [*of_sheet, *of_dates], options)
        for subject in subjects.values()
        for dated, of_dates in split_by_date(subject)
    ]


def _run(rows: list[Row], warnings: list[str], options: Options) -> Run:
    labels = rows[0].labels
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for row in rows:
        attempts[row.tally.case_id].append(attempt_of(row.tally, options))
    return Run(
        suite=labels.suite or _UNNAMED_SUITE,
        suite_assumed=not labels.suite,
        prompt_version=labels.prompt_version or "not recorded",
        cases=tuple(Case.of(case_id, "", None, each) for case_id, each in attempts.items()),
        environment=Environment(model=labels.model),
        repeat=max(map(len, attempts.values())),
        started_at=labels.date,
        details=(("source revision", labels.source_revision),) if labels.source_revision else (),
        fingerprint=_fingerprint(rows),
        warnings=(*warnings, *_doubts(rows)),
        caveats=tuple(_caveats(labels)),
        phrases=PHRASES,
    )


def _fingerprint(rows: list[Row]) -> str:
    """Of values alone, so that neither a spelling nor a pass rule moves a run's address."""
    values = attrgetter(*_IDENTIFYING)
    listed = [rows[0].labels.source_revision, *((*values(row.tally), row.extras) for row in rows)]
    return sha256(msgspec.json.encode(listed)).hexdigest()


def _caveats(labels: Labels) -> Iterator[str]:
    if labels.note:
        yield labels.note
    if missing := [name.replace("_", " ") for name in LABELS if not getattr(labels, name)]:
        yield (
            f"the {wording.listed(missing)} {'was' if len(missing) == 1 else 'were'} not recorded. "
            "A column, or a TOML file of the sheet's name, can say."
        )


def _doubts(rows: list[Row]) -> Iterator[str]:
    prompts = {(row.tally.case_id, text) for row in rows for column, text in row.extras if column == "prompt"}
    if prompts and (not rows[0].labels.prompt_version or len(prompts) > len(dict(prompts))):
        yield (
            "The prompt column is only shown with each case, and its rows are one run. "
            "If it names versions of the prompt, head it prompt_version."
        )
    if only_ids := [str(row.number) for row in rows if row.only_id]:
        yield f"A row with nothing but a case_id counts as a pending case: see row {wording.listed(only_ids)}."
    if partial := [str(row.number) for row in rows if row.tally.outcome == "failed" and row.tally.generated]:
        yield f"Cards of a failed request are in neither ratio: see row {wording.listed(partial)}."
    reviewed = [row for row in rows if row.tally.outcome == "reviewed"]
    if unfounded := [str(row.number) for row in reviewed if row.tally.covered and not row.tally.supported]:
        yield (
            "Only supported answers cover facts, yet facts are covered with none, and count as written: "
            f"see row {wording.listed(unfounded)}."
        )
