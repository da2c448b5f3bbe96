"""From the rows of a table of answers to runs: one for each setup and date."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import msgspec

from proctor_site import Attempt, Case, Environment, GraderResult, InvalidFile, Run, SourceFile, Status
from proctor_site_sheets.kinds import is_workbook
from proctor_site_sheets.rounds import rounds_of
from proctor_site_sheets.table_reader import SETUP
from proctor_site_sheets.table_rows import AnswerRow

# Not the file's name, which would make each night's file another suite.
_UNNAMED_SUITE = "table"
_LONGEST_PAUSE_AT_MIDNIGHT = timedelta(hours=1)
_MOST_LONE_ROWS = 5


def runs_of(rows: list[AnswerRow], file: SourceFile) -> list[Run]:
    setups: dict[tuple[str, ...], list[AnswerRow]] = defaultdict(list)
    for row in rows:
        setups[row.setup].append(row)
    if len(setups) == len(_questions(rows)) > _MOST_LONE_ROWS and len({row.setup[0] for row in rows}) == 1:
        name = max(SETUP, key=lambda each: len({setup[SETUP.index(each)] for setup in setups}))
        if all(len(_questions(same)) == 1 for same in setups.values()):
            raise InvalidFile(
                f"its {name} differs for every case, so each would be a run of its own. "
                f'Under [readers.table], leave that column out with columns = {{ {name} = "" }}.'
            )
    warnings = []
    if not is_workbook(file) and (guess := file.guessed_encoding):
        warnings.append(
            f"The table is not Unicode, and was read as {guess}. If its text looks wrong, save it as UTF-8."
        )
    return [
        _run(dated, warnings)
        for same in setups.values()
        for day in _days(same)
        # A log stamps each row with its own time, so only a time at which the cases are asked anew starts a run.
        for dated in rounds_of(day, _moment, _questions) or [day]
    ]


def _moment(row: AnswerRow) -> datetime:
    return row.date or datetime.min.replace(tzinfo=UTC)


def _questions(rows: list[AnswerRow]) -> set[str]:
    return {row.case_id or row.input for row in rows}


def _days(rows: list[AnswerRow]) -> list[list[AnswerRow]]:
    """Returns the rows of each day. A run that goes on past midnight stays whole."""
    days: list[list[AnswerRow]] = []
    for row in sorted(rows, key=_moment):
        now, last = _moment(row), _moment(days[-1][-1] if days else row)
        if not days or (now.date() != last.date() and now - last > _LONGEST_PAUSE_AT_MIDNIGHT):
            days.append([])
        days[-1].append(row)
    return days


def _run(rows: list[AnswerRow], warnings: list[str]) -> Run:
    where = dict(zip(SETUP, rows[0].setup, strict=True))
    suite, prompt = where.pop("suite"), where.pop("prompt")
    cases = tuple(_cases(rows))
    # Without outputs, nothing else would tell two undated runs apart.
    verdicts = [(row.status, row.error) for row in rows if row.output is None]
    return Run(
        suite=suite or _UNNAMED_SUITE,
        suite_assumed=not suite,
        prompt_version=prompt or "not recorded",
        cases=cases,
        environment=Environment(**where),
        repeat=max(len(case.attempts) for case in cases),
        started_at=rows[0].date,
        fingerprint=sha256(msgspec.json.encode(verdicts)).hexdigest() if verdicts else "",
        warnings=tuple(warnings),
    )


def _cases(rows: list[AnswerRow]) -> Iterator[Case]:
    asked: dict[object, list[AnswerRow]] = defaultdict(list)
    for row in rows:
        asked[row.case_id or (row.input, row.expected)].append(row)
    for number, same in enumerate(asked.values(), 1):
        first = same[0]
        if other := next((row for row in same if (row.input, row.expected) != (first.input, first.expected)), None):
            raise InvalidFile(
                f"{other.place} has the case_id of {first.place}, with another input or expected value. Give each "
                'case its own id, or match them by input with columns = { case_id = "" } under [readers.table].'
            )
        yield Case.of(first.case_id or f"case-{number}", first.input, first.expected, map(_attempt, same))


def _attempt(row: AnswerRow) -> Attempt:
    # Beside an answer that was judged, an error is the reason for the verdict.
    if row.error and not (row.status and row.output):
        return Attempt.failed_request(row.error)
    score = float(row.status is Status.PASSED)
    results = [GraderResult("passed", row.status, score, row.error or "")] if row.status else []
    return Attempt.graded(row.output, results, row.latency_ms)
