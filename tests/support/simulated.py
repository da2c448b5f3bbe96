"""Simulated histories as the content of run files."""

from msgspec.structs import replace

from proctor_site.run.run_file import case_record, run_record


def run_files(history, seed=0, suite="simulated"):
    return [
        run_record(replace(run, suite=suite), f"{run.started_at:%Y-%m-%dT%H:%M:%SZ}", list(map(case_record, run.cases)))
        for run in history.runs(seed)
    ]
