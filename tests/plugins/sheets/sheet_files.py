"""Sheets to test with. Every count is made up."""

from pathlib import Path

from proctor_site import build

HEADER = "case_id,source_fact_count,generated_cards,supported_answers,covered_facts,latency_ms,outcome"
DONE = "manual-review-complete"
CELLS, RIVERS = f"cells,5,4,3,2,,{DONE}", "rivers,5,0,0,0,,timeout"


def sheet(*rows, more=""):
    return "".join(f"{line}\n" for line in (HEADER + more, *rows))


def report_of(folder: Path, files, config="", **options):
    """`files` is one sheet, or the content of each file by its name."""
    (folder / "proctor-results").mkdir(parents=True, exist_ok=True)
    (folder / "proctor-site.toml").write_text(config, encoding="utf-8")
    for name, content in (files if isinstance(files, dict) else {"sheet.csv": files}).items():
        (folder / "proctor-results" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return build(config=folder / "proctor-site.toml", **{"output": None, **options})


def run_of(folder, files, config=""):
    (run,) = report_of(folder, files, config).runs
    return run


def ratios(run):
    return {name: str(ratio) for name, ratio in run.figures.ratios.items()}
