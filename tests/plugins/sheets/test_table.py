"""`[readers.table]`: any table of answers."""

import csv
import gzip
import io
import json
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from proctor_site import ProctorError, build
from publish.rigs.repositories import commit_all, git
from support.reviewing import RUNS, report, review, start, statuses

pytestmark = pytest.mark.usefixtures("project")
CONFIG = "[readers.table]\nfiles = 'proctor-results/log*'\n"
ROWS = [
    ["Case ID", "query", "expected", "answer", "passed", "error", "Latency (ms)", "model", "date"],
    ["a", "Two, plus two?", "4", "It is\n4.", True, None, 12.5, "small", "2025-01-01"],
    ["a", "Two, plus two?", "4", "5", False, None, 14, "small", "2025-01-01"],
    ["b", "Größe?", None, None, None, "timed out", None, "small", "2025-01-01"],
    ["a", "Two, plus two?", "4", "4", True, None, 9, "small", "2025-01-02"],
    ["a", "Two, plus two?", "4", None, False, None, 9, "large", "2025-01-02"],
]
MAPPED = CONFIG + "columns = { input = 'query', output = 'answer' }\n"


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(rows, **formats):
    workbook, data = Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for cell, code in formats.items():
        workbook.active[cell].number_format = code
    workbook.create_sheet("Notes").append(["Made on the lab's phone."])
    workbook.save(data)
    return data.getvalue()


def read(content, config=CONFIG, name="log.csv", **options):
    start(config=config)
    RUNS.mkdir(exist_ok=True)
    (RUNS / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return report(**options)


def test_rows_of_one_setup_and_date_are_a_run_and_repeated_cases_are_attempts():
    found = {(each.run.environment.model, each.run.started_at.day): each for each in read(as_csv(ROWS), MAPPED).runs}
    assert {key: statuses(each) for key, each in found.items()} == {
        ("small", 1): {"a": ["passed", "failed"], "b": ["not graded"]},
        ("small", 2): {"a": ["passed"]},
        ("large", 2): {"a": ["failed"]},
    }
    a, b = found["small", 1].run.cases
    first = a.attempts[0]
    assert (a.input, a.expected, first.output, first.latency_ms) == ("Two, plus two?", "4", "It is\n4.", 12.5)
    assert (b.expected, b.attempts[0].answered, b.attempts[0].note) == (None, False, "timed out")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.csv.gz", gzip.compress(as_csv(ROWS).encode())),
        ("log.txt", as_csv(ROWS, delimiter="\t").encode("utf-16")),
        ("log2.csv", as_csv([["Our answers"], [], *ROWS[:3], *ROWS[:1], *ROWS[3:], ["Total"]], delimiter=";")),
        ("log.xlsx", as_workbook(ROWS, G2="0")),
        ("log.jsonl", "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:])),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 12 else "",
)
def test_every_kind_of_file_gives_the_same_runs(name, content):
    clean = [(each.id, each.run.cases) for each in read(as_csv(ROWS), MAPPED).runs]
    (RUNS / "log.csv").unlink()
    assert [(each.id, each.run.cases) for each in read(content, MAPPED, name).runs] == clean


def test_a_workbook_gives_the_texts_that_it_shows_and_the_dates_that_it_stores():
    rows = [["input", "output", "date"], ["Share?", 0.15, datetime(2025, 2, 3)]]
    (run,) = read(as_workbook(rows, B2="0%", C2="dd/mm/yyyy"), name="log.xlsx").runs
    assert (run.run.cases[0].attempts[0].output, str(run.run.started_at.date())) == ("15%", "2025-02-03")


def test_a_table_is_read_only_where_the_config_asks():
    with pytest.raises(ProctorError, match="no run files"):
        read("input,output\nq,a\n", config="", name="other.csv")
    with pytest.raises(ProctorError, match=r"`files` of the reader 'table' .* matches no file"):
        read("input,output\nq,a\n", name="other.csv")
    assert [each.run.file for each in read("input,output\nq,b\n").runs] == ["log.csv"]


def test_a_label_gives_what_the_table_lacks_and_a_mapped_title_means_nothing_else():
    config = CONFIG + "columns.input = 'prompt'\n[[label]]\nfiles = 'log.csv'\nsuite = 'sums'\nprompt = 'v2'"
    (run,) = read("prompt,output\nOne?,1\nTwo?,2\nOne?,one\n", config).runs
    assert (run.run.suite, run.run.prompt_version) == ("sums", "v2")
    assert [(case.input, len(case.attempts)) for case in run.run.cases] == [("One?", 2), ("Two?", 1)]


@pytest.mark.parametrize(
    ("times", "sizes"),
    [
        (["01T10:00:01", "01T10:00:05", "01T10:00:09", "01T10:00:12"], [4]),
        (["01T23:59:50", "01T23:59:58", "02T00:00:04", "02T00:00:09"], [4]),
        (["01T10:00:01", "01T10:00:05", "02T10:00:02", "02T10:00:07"], [2, 2]),
        (["01T10:00:00", "01T10:00:00", "01T16:00:00", "01T16:00:00"], [2, 2]),
    ],
)
def test_a_time_on_each_row_does_not_make_it_a_run(times, sizes):
    rows = [[case, "x", f"2025-01-{time}Z"] for case, time in zip("abab", times, strict=True)]
    runs = read(as_csv([["input", "output", "date"], *rows])).runs
    assert [sum(len(case.attempts) for case in each.run.cases) for each in runs] == sizes


@pytest.mark.parametrize("written", ["1800000000", "1800000000000", "1800000000.0"])
def test_a_date_may_be_a_unix_time(written):
    (run,) = read(f"input,output,date\nq,a,{written}\n").runs
    assert run.run.started_at.isoformat() == "2027-01-15T08:00:00+00:00"


def test_verdicts_alone_are_a_run():
    runs = read("case_id,passed\na,1\nb,0\n").runs
    assert [statuses(each) for each in runs] == [{"a": ["passed"], "b": ["failed"]}]
    assert len(read("case_id,passed\na,0\nb,0\n", name="log2.csv").runs) == 2


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("question,answer\nq,a\n", "", "no column `input` or `case_id`, and none named `output` or `passed`"),
        ("input,output\nq,a\n", "columns.expected = 'gold'", "no column 'gold'"),
        ("input,output\nq,a\n", "columns.expectd = 'gold'", "unknown key 'expectd'.*expected"),
        ("input,output,Output_\nq,a,b\n", "columns.output = 'OUTPUT'", "are each output"),
        ("input,output\n", "", "holds no answers"),
        ("", "", "holds no answers|is empty"),
        ("input,output\nq,a,b\n", "", "row 2, column C is beyond the header"),
        ("input,output\n,a\n", "", "row 2 has neither"),
        ("input,passed\nq,0.5\n", "", "row 2, passed: '0.5' is no verdict"),
        ("input,output,date\nq,a,01/02/2025\n", "", r"row 2, date: .*date_order.*\[readers.table\]"),
        ("input,output,date\nq,a,2025-01-02\nr,a,\n", "", "row 3 has no date"),
        ("case_id,input,output\n1,q,a\n1,r,a\n", "", "row 3 has the case_id of row 2"),
        ("input,output,prompt\n" + "".join(f"q{n},a,Answer q{n}\n" for n in range(9)), "", "its prompt differs"),
    ],
)
def test_a_table_that_is_wrong_or_ambiguous_is_refused_with_the_cause(content, options, message):
    with pytest.raises(ProctorError, match=message):
        read(content, CONFIG + options)


def test_a_review_sheet_among_the_tables_is_still_a_review():
    read("suite,input,output\nsuite,q,a\n")
    review({"a": "fail"}, "log-review.csv")
    assert [statuses(each) for each in report().runs] == [{"case-1": ["failed"]}]


def test_a_baseline_is_read_like_the_folder_that_it_is_a_copy_of(project):
    table = "case_id,passed,date\n" + "".join(f"c{n % 8},{{0}},2025-01-0{{1}}\n" for n in range(24))
    read(table.format("yes", 1))
    git(project, "init")
    commit_all(project)
    RUNS.rename("old")
    for baseline in ({"baseline": Path("old")}, {"baseline_ref": "HEAD"}):
        found = read(table.format("no", 2), fail_on=["regression"], **baseline)
        assert (len(found.runs), found.gate.passed) == (2, False)


@pytest.mark.parametrize("pattern", ["logs/*.csv", "logs/log.csv", "*/*.csv"])
def test_the_pattern_alone_says_where_to_read(project, pattern):
    Path("logs").mkdir()
    Path("logs/log.csv").write_text("input,output,passed\na,b,yes\n")
    Path("proctor-site.toml").write_text(f'[readers.table]\nfiles = "{pattern}"')
    assert [run.figures.passed for run in build(output=None).runs] == [1]
