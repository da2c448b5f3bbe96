"""Where each file of a series stands: which are one run in shards, which only rerun a few cases, which are current."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from proctor_site.model.identity import start_order
from proctor_site.model.runs import Run

STALE_AFTER = timedelta(days=30)
_ONE_SITTING = timedelta(hours=1)
# A phone that has lost the time falls back to 1970, 2001 or 2009.
_EARLIEST = datetime(2015, 1, 1, tzinfo=UTC)
_CLOCK_SLACK = timedelta(days=2)


class Place(NamedTuple):
    """`whole` is the id of the first file of the run that this file is a part of, or None if its order is unknown."""

    current: bool
    whole: str | None = None
    partial: bool = False
    when: datetime | None = None
    misdated: bool = False


def place(runs: Sequence[Run], keys: Mapping[str, Set[str]], now: datetime) -> dict[str, Place]:
    """`runs` are one series', oldest first. `keys` has each one's cases."""
    starts = {run.id: run.started_at for run in runs if run.started_at and run.started_at >= _EARLIEST}
    believed = dict(_believable(starts, now))
    # A clock that is always ahead still orders its own runs.
    ordered = believed or starts
    places = {run.id: Place(True, misdated=run.started_at is not None) for run in runs if run.id not in ordered}
    wholes = _wholes([run for run in runs if run.id in ordered], keys, ordered)
    partial = list(_partial(wholes, keys, ordered))
    later: set[str] | None = set()
    for files, is_partial in zip(reversed(wholes), reversed(partial), strict=True):
        cases = Counter(key for run in files for key in keys[run.id])
        # Files that start together and share cases are not shards, and nothing says which came first.
        whole = files[0].id if cases.total() == len(cases) else None
        for run in files:
            current = later is not None and not (later and keys[run.id] <= later)
            places[run.id] = Place(current, whole, is_partial, ordered[run.id], run.id not in believed)
        later = later | cases.keys() if later is not None and is_partial else None
    return places


def _believable(starts: Mapping[str, datetime], now: datetime) -> Iterator[tuple[str, datetime]]:
    """Nightly runs that carry on past `now` mean that this computer's clock is the wrong one."""
    for run_id, start in starts.items():
        if start <= now + _CLOCK_SLACK:
            now = max(now, start)
            yield run_id, start


def _wholes(runs: Sequence[Run], keys: Mapping[str, Set[str]], starts: Mapping[str, datetime]) -> list[list[Run]]:
    wholes: list[list[Run]] = []
    for last, run in zip([None, *runs], runs, strict=False):
        together = last and (
            starts[run.id] - starts[last.id] <= _ONE_SITTING or (run.group_id and run.group_id == last.group_id)
        )
        is_shard = together and all(keys[run.id].isdisjoint(keys[each.id]) for each in wholes[-1])
        if is_shard or (last and start_order(last) == start_order(run)):
            wholes[-1].append(run)
        else:
            wholes.append([run])
    return wholes


def _partial(
    wholes: Sequence[Sequence[Run]], keys: Mapping[str, Set[str]], starts: Mapping[str, datetime]
) -> Iterator[bool]:
    """A run that lacks most of the suite, or a whole shard of it, removes no case, until that has lasted a month."""
    full: Sequence[Run] = ()
    suite: set[str] = set()
    for files in wholes:
        cases = {key for run in files for key in keys[run.id]}
        age = starts[files[0].id] - starts[full[-1].id] if full else timedelta.max
        lacks_a_shard = cases < suite and any(cases.isdisjoint(keys[run.id]) for run in full)
        quick_rerun = cases < suite and len(cases) * 2 <= len(suite) and age <= _ONE_SITTING
        partial = age <= STALE_AFTER and (len(cases) * 2 < len(suite) or lacks_a_shard or quick_rerun)
        if not partial:
            full, suite = files, cases
        yield partial
