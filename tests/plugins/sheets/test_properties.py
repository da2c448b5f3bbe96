"""Any sheet either adds up or is refused in words."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.sheets.sheet_files import CELLS, DONE, RIVERS, report_of, sheet
from proctor_site import InvalidFile, Ratio, SourceFile
from proctor_site_sheets.reader import SheetReader

CLEAN = sheet(
    f"{CELLS},contradiction,m,2026-10-29 14:05",
    f"{RIVERS},,m,29 Oct 2026",
    "tides,6,4,4,4,2210.5,pending,,n,10/29/2026",
    more=",unsupported_answer_reason,model,date",
)
AWKWARD = ['"', ",", ";", "\n", "\r", "\0", "-", ".", ":", "e99", "9" * 5000, "²", "٣", "+99:99", "\ufeff", "0", "7"]


@st.composite
def mutated(draw):
    data = bytearray(CLEAN.encode(draw(st.sampled_from(["utf-8", "utf-8", "utf-16"]))))
    pieces = st.binary(max_size=3) | (st.sampled_from(AWKWARD) | st.text(max_size=4)).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        # Counted from the end, because small numbers are drawn most and the header is the least interesting part.
        start = len(data) - draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 6))] = draw(pieces)
    return bytes(data)


@settings(max_examples=300)
@given(mutated())
def test_no_mutation_gives_a_traceback(data):
    try:
        runs = SheetReader()(SourceFile(Path("nowhere/a.csv"), data=data))
    except InvalidFile as refusal:
        assert "row" in str(refusal)
        return
    for attempt in (attempt for run in runs or () for case in run.cases for attempt in case.attempts):
        assert all(0 <= ratio.numerator <= ratio.denominator for _, ratio in attempt.graders[0].ratios)
        assert attempt.latency_ms is None or 0 <= attempt.latency_ms <= 10**9


@st.composite
def rows(draw):
    facts, generated = draw(st.integers(0, 6)), draw(st.integers(0, 6))
    supported, covered = draw(st.integers(0, generated)), draw(st.integers(0, facts if generated else 0))
    outcome = draw(st.sampled_from([DONE, DONE, "pending", "", "timeout", "error"]))
    return draw(st.sampled_from("abcd")), facts, generated, supported, covered, "", outcome


@settings(max_examples=40)
@given(st.lists(rows(), min_size=1, max_size=8))
def test_counts_add_up(table):
    with TemporaryDirectory() as folder:
        (run,) = report_of(Path(folder), sheet(*(",".join(map(str, row)) for row in table))).runs
    reviewed = [row for row in table if row[6] == DONE]
    failed = [row for row in table if row[6] in ("timeout", "error")]
    figures = run.figures
    assert figures.ratios == {
        "supported": Ratio(sum(row[3] for row in reviewed), sum(row[2] for row in reviewed)),
        "coverage": Ratio(sum(row[4] for row in reviewed), sum(row[1] for row in reviewed + failed)),
    }
    assert figures.requests == Ratio(len(table) - len(failed), len(table))
    assert figures.total == len({row[0] for row in table})
    assert figures.graded == len({row[0] for row in reviewed})
    assert figures.failed == len({row[0] for row in reviewed if row[3] < row[2] or (row[1] and not row[4])})
