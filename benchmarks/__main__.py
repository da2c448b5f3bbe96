"""`make bench`: builds synthetic runs of several shapes, and prints what each cost."""

import argparse
import os
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import PROCTOR_SITE, cost_of, json_loads_seconds, sizes_in, slowest_page
from benchmarks.synthetic import Shape, write_runs
from benchmarks.year import write_nights

_LABELS = "[suites.synthetic-1]\nnormalizers = ['extractLabel']\ngraders = ['exactMatch']"
_JSON = "[suites.synthetic-1]\nnormalizers = ['extractJson']\ngraders = ['jsonFields']"
_DETAIL = "[history]\ndetail = 14"
# Each shape, and then the same at a tenth of the size. A number is that many nights of the real runs.
SCENARIOS: dict[str, tuple[str, Shape | int, Shape | int]] = {
    "year": ("", 365, 36),
    "year, detail 14": (_DETAIL, 365, 36),
    "large": ("", Shape(), Shape(days=5)),
    "large, detail 14": (_DETAIL, Shape(), Shape(days=5)),
    "noisy": ("", Shape(noisy=True), Shape(days=5, noisy=True)),
    "re-graded labels": (_LABELS, Shape(), Shape(days=5)),
    "re-graded JSON": (_JSON, Shape(answers="json"), Shape(days=5, answers="json")),
    "10,000 cases": ("", Shape(1, 1, 1, 10_000), Shape(1, 1, 1, 1_000)),
    "40 variants": ("", Shape(variants=40, days=2), Shape(variants=4, days=2)),
    "50 suites": ("", Shape(days=2, cases=50, suites=50), Shape(days=2, cases=50, suites=5)),
    "long answers": ("", Shape(days=10, answers="prose"), Shape(days=1, answers="prose")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", metavar="SHAPE", help=f"any of: {', '.join(SCENARIOS)}")
    parser.add_argument("--real-runs", type=Path, default=Path("sample-runs/runs"), help="a small folder of real runs")
    parser.add_argument("--repeat", type=int, default=3, help="times are the median of this many")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - set(SCENARIOS):
        parser.error(f"there is no shape {unknown}")
    for number, name in enumerate(arguments.scenarios or SCENARIOS):
        config, *shapes = SCENARIOS[name]
        whole, tenth = (_measure(shape, config, arguments.real_runs, arguments.repeat) for shape in shapes)
        row = {"Shape": name, **whole, "A tenth of it": f"{tenth['Build s']} s, {tenth['Peak MB']} MB"}
        if not number:
            _print_row(list(row))
            _print_row(["---"] * len(row))
        _print_row(list(row.values()))
    _print_start_up(arguments.real_runs)


def _measure(shape: Shape | int, config: str, real_runs: Path, repeat: int) -> dict[str, str]:
    """The cells of a row, by their headings."""
    with TemporaryDirectory() as folder:
        runs, site, config_file = (Path(folder, name) for name in ("proctor-results", "site", "config.toml"))
        attempts = write_nights(runs, real_runs, shape) if isinstance(shape, int) else write_runs(runs, shape)
        config_file.write_text(config)
        loads, builds = [], []
        for _ in range(repeat):
            shutil.rmtree(site, ignore_errors=True)
            loads.append(json_loads_seconds(runs))
            builds.append(cost_of([*PROCTOR_SITE, "build", "-c", config_file, "-o", site, "--exit-zero"]))
        seconds, sizes, page = median(each.seconds for each in builds), sizes_in(site), slowest_page(site)
        return {
            "Attempts": f"{attempts:,}",
            "Input MB": f"{sum(sizes_in(runs).values()) / 1e6:.0f}",
            "json.loads s": f"{median(loads):.2f}",
            "Build s": f"{seconds:.2f}",
            "× loads": f"{seconds / median(loads):.1f}",
            "Peak MB": f"{max(each.megabytes for each in builds):.0f}",
            "Site MB": f"{sum(sizes.values()) / 1e6:.0f}",
            "Files": f"{len(sizes):,}",
            "Largest page MB": f"{max(size for file, size in sizes.items() if file.suffix == '.html') / 1e6:.2f}",
            "Overview KB": f"{(sizes[site / 'index.html'] + sizes[site / 'assets' / 'site.css']) / 1e3:.0f}",
            "Page s": f"{page:.2f}" if page else "no Chromium",
        }


def _print_start_up(real_runs: Path) -> None:
    with TemporaryDirectory() as folder:
        build: list[str | Path] = [*PROCTOR_SITE, "build", real_runs, "-o", Path(folder, "site"), "--exit-zero"]
        first = []
        for _ in range(9):
            # Compiled templates are kept in the temporary folder, so an empty one makes this a machine's first build.
            with TemporaryDirectory() as empty:
                first.append(cost_of(build, {**os.environ, "TMPDIR": empty}).seconds)
        later = median(cost_of(build).seconds for _ in range(9))
    helping = median(cost_of([*PROCTOR_SITE, "--help"]).seconds for _ in range(9))
    print(f"\n{real_runs}: {later:.2f} s ({median(first):.2f} s for a machine's first build). --help: {helping:.2f} s.")


def _print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
