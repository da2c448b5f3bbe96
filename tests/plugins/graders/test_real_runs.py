"""Grading here agrees with what the phones decided."""

import json

import pytest

from proctor_site.testing import build_site

SUITES = {
    "ticket-classifier": 'graders = [{ use = "exactMatch", ignore_case = true }]',
    "ticket-extraction": 'normalizers = ["extractJson"]\ngraders = ["jsonFields"]',
}


@pytest.mark.parametrize("suite", SUITES)
def test_regrading_reproduces_every_device_verdict(shared, tmp_path, suite):
    runs = [json.loads(path.read_bytes()) for path in (shared / "proctor-runs").glob(f"{suite}_*.json")]
    config = f"[suites.{suite}]\ndevice_graders = false\n{SUITES[suite]}"
    report = build_site(tmp_path, *runs, config=config).report
    attempts = [attempt for each in report.runs for case in each.run.cases for attempt in case.attempts]
    assert len(attempts) == sum(len(case["attempts"]) for run in runs for case in run["cases"]) > 0
    for attempt in attempts:
        assert [result.here for result in attempt.graders] == [True]
        assert attempt.status is attempt.regrading.device_status
