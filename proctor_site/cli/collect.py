"""`proctor-site collect`."""

import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from proctor_site.cli.options import PATH, config_option
from proctor_site.cli.terminal import console, is_terminal, print_line, print_warning
from proctor_site.collect.copier import Outcome, Request, copy_from
from proctor_site.collect.devices import Attached, Search, find_devices, problem_of
from proctor_site.collect.messages import device_table, outcome_lines, summary
from proctor_site.collect.store import RunStore
from proctor_site.collect.watchdog import Breakdown, start_each
from proctor_site.config.file import load_config
from proctor_site.errors import ProctorError
from proctor_site.plugin_host.manager import load_plugins
from proctor_site.plugin_host.sources import DeviceError
from proctor_site.read.readers import make_readers


@click.command()
@click.option(
    "--app", "apps", multiple=True, metavar="ID", help="A package name or bundle id.  [default: collect.apps]"
)
@click.option("--list", "list_only", is_flag=True, help="Show the devices and their state, and copy nothing.")
@click.option("--device", "ids", multiple=True, metavar="ID", help="Only this device, by the id that --list shows.")
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Only this source: android, ios or simulator.")
@click.option(
    "--remote-dir",
    default="proctor",
    show_default=True,
    metavar="DIR",
    help="The folder on the device: a path in the app's files (Android) or Documents (iOS), or an absolute one.",
)
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to store.  [default: the first folder of runs]")
@click.option("--dry-run", is_flag=True, help="Say what would be copied, and write nothing.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=20,
    metavar="SECONDS",
    help="How long a device may take over one answer or file.  [default: 20]",
)
@config_option
@click.pass_context
def command(
    context: click.Context,
    apps: tuple[str, ...],
    list_only: bool,
    ids: tuple[str, ...],
    sources: tuple[str, ...],
    remote_dir: str,
    output: Path | None,
    dry_run: bool,
    timeout: float,
    config_file: Path | None,
) -> None:
    """Copy new run files from Android phones, iPhones and simulators. Nothing on a device is changed.

    --app, --device and --source may be repeated.

    Exit codes: 0 all went well; 1 a device or a file failed; 2 there was no device.
    """
    config = load_config(config_file)
    registry = load_plugins(config)
    request = None if list_only else Request(tuple(dict.fromkeys(apps or config.collect.apps)), remote_dir, timeout)
    places = [output] if output else [config.folder / each for each in config.runs]
    # `runs` may also name single files, such as a review sheet.
    folder = output or next((place for place in places if not place.is_file()), None)
    if request and not folder:
        problem = "names only files" if places else "is empty"
        raise ProctorError(f"`runs` in the config {problem}. Name a folder there, or with -o.")
    search = find_devices(registry.sources, sources, ids, timeout)
    _report_search(search)
    if request and folder:
        readers = make_readers(config, registry)
        outcomes = []
        with closing(RunStore(folder, readers, also_in=places, dry_run=dry_run)) as store:
            for outcome in _copy(search.attached, request, store):
                outcomes.append(outcome)
                print_line(outcome_lines(outcome, dry_run))
                _show_causes(outcome.problems)
        print_line("\n" + summary(outcomes, len(search.absent), folder, dry_run))
        devices_failed = any(outcome.problems or outcome.failed for outcome in outcomes)
    else:
        devices_failed = not _list(search.attached, timeout)
    # Few people have every kind of device, so a source that is not set up fails only those who asked for it.
    sources_failed = any(sources or isinstance(error, Breakdown) for error in search.unusable.values())
    context.exit(1 if devices_failed or sources_failed or search.absent else 0)


def _report_search(search: Search) -> None:
    for source, error in search.unusable.items():
        print_warning(f"{source}: {error}")
    _show_causes(search.unusable.values())
    absent = [f"no attached device has the id {each!r}. `collect --list` shows the ids." for each in search.absent]
    if not search.attached:
        raise ProctorError(
            "\n".join(absent)
            or "no device was found. Attach an Android phone with USB debugging on or an unlocked iPhone, "
            "or boot a simulator (on a Mac with Xcode)."
        )
    for line in absent:
        print_warning(line)


def _list(devices: Sequence[Attached], timeout: float) -> bool:
    """Prints the devices, and says whether all are ready."""
    problems = [check.result() for check in start_each(partial(problem_of, timeout=timeout), devices)]
    print_line(device_table(devices, problems))
    _show_causes(filter(None, problems))
    return not any(problems)


def _copy(devices: Sequence[Attached], request: Request, store: RunStore) -> Iterator[Outcome]:
    """Each device's outcome as it finishes; on a terminal, once the bars have left the screen."""
    copy = partial(copy_from, request=request, store=store)
    if is_terminal(sys.stderr):
        from proctor_site.collect.bars import device_bars

        with device_bars(devices, console(stderr=True)) as show:
            outcomes = [each.result() for each in start_each(partial(copy, progress=show), devices)]
        yield from outcomes
    else:
        for each in as_completed(start_each(partial(copy, progress=lambda outcome: None), devices)):
            yield each.result()


def _show_causes(errors: Iterable[DeviceError]) -> None:
    if click.get_current_context().meta.get("debug"):
        for cause in filter(None, (error.__cause__ for error in errors)):
            traceback.print_exception(cause)
