"""`make alarms`: how often the gate is red on simulated histories, when something changed and when nothing did."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from benchmarks.histories import FIRST_NIGHT, History
from benchmarks.nights import CONFIG, REPLAYS, replayed
from benchmarks.open_answers import Defect, OpenHistory
from proctor_site import Event
from proctor_site.analyse.events.updates import by_update
from proctor_site.analyse.evidence import weigh
from proctor_site.analyse.gate import failures
from proctor_site.analyse.runs.reports import report_runs
from proctor_site.config.schema import GateConfig
from proctor_site.model.inputs import Inputs

GATES = ("confirmed-regression", "suspected-regression", "firm-regression", "regression")


@dataclass(frozen=True)
class Scenario:
    """The trials take the `histories` in turn. One counts if an event is `found`, or else if `gate` is red.

    `target` is the least share of trials that should count, or with nothing to find the most. One history costs
    `weight` trials.
    """

    name: str
    histories: Sequence[History]
    target: float | None = None
    found: Callable[[Event, History], bool] | None = None
    gate: str = "confirmed-regression"
    weight: int = 1


def _dated(event: Event, history: History) -> bool:
    night = min({**history.changes, **history.slowdowns})
    cause = ["OS"] if night in history.updates else []
    return event.since.id == f"0-{night}" and [each.what for each in event.cause] == cause


def _noticed(event: Event, history: History) -> bool:
    return event.kind == "broke" and event.open and any(case.id == "c0" for case in event.cases)


def _broke(event: Event, history: History) -> bool:
    number, chance = history.changes[min(history.changes)]
    named = {case.id for case in event.cases} & {f"c{index}" for index in range(number)}
    enough = len(named) >= (1 if chance else number)
    return event.kind == "broke" and event.confirmed and event.open and enough and _dated(event, history)


def _slower(event: Event, history: History) -> bool:
    return event.kind == "slower" and event.confirmed and _dated(event, history)


def _measure(name: str, event: Event, history: History) -> bool:
    return event.measure == name and event.confirmed and event.since.id == f"0-{history.updates[0]}"


def _quiet(nights: Iterable[int], base: History) -> list[History]:
    """With no update, with one halfway, and with one on the last night."""
    return [replace(base, nights=n, updates=updates) for n in nights for updates in ((), (n // 2,), (n - 1,))]


def _change(
    before: Iterable[int], after: int, cases: int, chance: float, base: History, update: bool = True
) -> list[History]:
    return [replace(base, nights=n + after, updates=(n,) * update, changes={n: (cases, chance)}) for n in before]


_BASE, _EARLY, _LATER = History(0), range(2, 8), (8, 10, 14, 20, 30)
_FLAKY, _SINGLE, _COPIES = replace(_BASE, flaky=0.4), replace(_BASE, repeat=1), replace(_BASE, copies=True)
_RARELY = replace(_BASE, flaky=0.95, chances=(0.9, 1))
_SLOWED = [replace(_BASE, nights=n + 3, updates=(n,), slowdowns={n: 1.5}) for n in (7, 10, 20)]
_OPEN = OpenHistory(0)
_DEFECTS: dict[Defect, str] = {"refusal": "refuse", "empty": "go blank", "language": "change language"}
SCENARIOS = (
    Scenario("Nothing changes, 2 to 7 runs", _quiet(_EARLY, _BASE), 0.05),
    Scenario("Nothing changes, 8 to 30 runs", _quiet(_LATER, _BASE), 0.02),
    Scenario("The same with 40% flaky, 2 to 7 runs", _quiet(_EARLY, _FLAKY), 0.05),
    Scenario("The same with 40% flaky, 8 to 30 runs", _quiet(_LATER, _FLAKY), 0.02),
    Scenario("Nothing changes, all cases pass 90 to 100%", _quiet([*_EARLY, *_LATER], _RARELY)),
    Scenario("Nothing changes, one attempt a run", _quiet([*_EARLY, *_LATER], _SINGLE)),
    Scenario("Nothing changes, attempts are copies", _quiet([*_EARLY, *_LATER], _COPIES)),
    Scenario("A case breaks at an update: the first run", _change((7, 10, 20), 1, 1, 0, _BASE), 0.95, _broke),
    Scenario("The same with 40% flaky", _change((7, 10, 20), 1, 1, 0, _FLAKY), None, _broke),
    Scenario("The same with no update: the second run", _change((7, 10, 20), 2, 1, 0, _BASE, False), 0.9, _broke),
    Scenario("One attempt a run, at an update: the fourth run", _change((10, 20), 4, 1, 0, _SINGLE), None, _broke),
    Scenario("A case falls to 50%: the fifth run", _change([20], 5, 1, 0.5, _BASE), 0.9, _broke),
    Scenario("15 cases fall to 80%: the third run", _change([20], 3, 15, 0.8, _BASE), 0.85, _broke),
    Scenario("One run each side, six cases break", _change([1], 1, 6, 0, _BASE), 0.99, _broke),
    Scenario("The same with no update, and 40% flaky", _change([1], 1, 6, 0, _FLAKY, False), None, _broke),
    Scenario("One run each side, one breaks: suspected", _change([1], 1, 1, 0, _BASE), 0.99, _noticed),
    Scenario("Latency × 1.5 at an update: the third run", _SLOWED, 0.9, _slower, "slower"),
    Scenario("Latency unchanged", _quiet([*_EARLY, *_LATER], _BASE), 0.02, None, "slower"),
    Scenario("Open answers, nothing changes, 2 to 7 runs", _quiet(_EARLY, _OPEN), 0.01, None, "worse-answers", 2),
    Scenario("Open answers, nothing changes, 8 to 30 runs", _quiet(_LATER, _OPEN), 0.01, None, "worse-answers", 4),
    Scenario("Open answers, the same for any measure", _quiet([3, *_LATER], _OPEN), 0.02, None, "changed-answers", 5),
    *(
        Scenario(
            f"Open answers, 8 of 20 cases {what} at an update: the first run",
            [each for n in (1, 3) for each in _change([7], 1, 8, 0, replace(_OPEN, series=1, repeat=n, defect=name))],
            0.9,
            partial(_measure, name),
            "worse-answers",
            2,
        )
        for name, what in _DEFECTS.items()
    ),
    Scenario(
        "Open answers get half as long again at an update: the first run",
        [replace(_OPEN, nights=8, series=1, updates=(7,), longer_from=7)],
        None,
        partial(_measure, "length"),
        "changed-answers",
        5,
    ),
)


def trial(scenario: Scenario, seed: int) -> set[str]:
    """The gates that are red, "counts" if the trial does, and "told" if the overview has any event."""
    history = scenario.histories[seed % len(scenario.histories)]
    runs = report_runs(Inputs(runs=tuple(history.runs(seed))), CONFIG, FIRST_NIGHT + timedelta(history.nights))
    measured = weigh(runs, None, CONFIG, FIRST_NIGHT)
    red: set[str] = {gate for gate in {*GATES, scenario.gate} if any(failures(measured, GateConfig(fail_on=(gate,))))}
    counts = any(scenario.found(e, history) for e in measured.events) if scenario.found else scenario.gate in red
    return red | {word for word, holds in {"counts": counts, "told": by_update(measured.events)}.items() if holds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the scenarios whose name has one of these")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    arguments = parser.parse_args()
    beside = ("suspected-regression", "firm-regression", "regression")
    print(
        f"| History | Result | Target | Any event | {' | '.join(f'`{gate}` red' for gate in beside)} |\n{'|---' * 7}|"
    )
    seeds = range(arguments.seed, arguments.seed + arguments.trials)
    with ProcessPoolExecutor() as pool:
        for each in SCENARIOS:
            if arguments.words and not any(word in each.name for word in arguments.words):
                continue
            some = seeds[: max(1, len(seeds) // each.weight)]
            counts = Counter(word for words in pool.map(partial(trial, each), some, chunksize=25) for word in words)
            shares = [f"{counts[word] / len(some):.1%}" for word in ("counts", "told", *beside)]
            target = "" if each.target is None else f"{'≥' if each.found else '≤'} {each.target:.0%}"
            result = f"{'found' if each.found else 'red'} in {shares[0]}" + f" of {len(some)}" * (each.weight > 1)
            print(f"| {each.name} | {result} | {target} | {' | '.join(shares[1:])} |", flush=True)
        print(f"\n| History | Result | Target | Of |\n{'|---' * 4}|")
        for replay in REPLAYS:
            if not arguments.words or any(word in replay.name for word in arguments.words):
                histories = seeds[: max(1, len(seeds) // replay.weight)]
                outcomes = [each for found in pool.map(partial(replayed, replay), histories) for each in found]
                result = f"{'red' if replay.red else 'found'} in {sum(outcomes) / len(outcomes):.1%}"
                target = f"{'≤' if replay.red else '≥'} {replay.target:.0%}"
                builds = f"{len(outcomes):,} builds of " * (len(outcomes) > len(histories))
                print(f"| {replay.name} | {result} | {target} | {builds}{len(histories):,} histories |", flush=True)


if __name__ == "__main__":
    main()
