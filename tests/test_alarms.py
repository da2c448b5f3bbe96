"""A quick version of `make alarms`. With so few trials, each scenario may miss its target by one of them."""

import pytest

from benchmarks.alarms import SCENARIOS, trial
from benchmarks.histories import History
from benchmarks.nights import REPLAYS, builds, replayed

TRIALS = 20


@pytest.mark.parametrize("scenario", [each for each in SCENARIOS if each.target], ids=lambda each: each.name)
def test_the_targets_hold(scenario):
    trials = TRIALS // (3 if "Open answers" in scenario.name else 1)
    counted = sum("counts" in trial(scenario, seed) for seed in range(trials))
    miss = scenario.target * trials - counted
    assert (miss if scenario.found else -miss) <= 1


def test_the_same_noise_turns_the_older_gate_red():
    assert all("firm-regression" in trial(SCENARIOS[3], seed) for seed in range(5))


@pytest.mark.parametrize("replay", [each for each in REPLAYS if not each.red], ids=lambda each: each.name)
def test_changes_are_followed_night_after_night(replay):
    found = [replayed(replay, seed) == [True] for seed in range(2 if replay.weight > 1 else TRIALS)]
    assert sum(found) >= max(1, replay.target * len(found) - 1)


@pytest.mark.parametrize(
    "noise", [{"wobble": 0.7}, {"bad_nights": 0.05}, {"jitter": 0.15, "carry_over": 0.8}, {"throttling": 0.03}]
)
def test_nights_that_are_not_independent_confirm_next_to_nothing(noise):
    """An event stays confirmed, so the last build has all that any night confirmed."""
    last = (next(builds(History(60, series=1, updates=(30,), **noise), seed, [59])) for seed in range(10))
    assert sum(any(each.confirmed and each.event_type.worse for each in evidence.events) for evidence in last) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_later_build_takes_back_nothing_that_was_confirmed(seed):
    changes = {8: (10, 0.6), 14: (10, 1), 19: (3, 0)}
    history = History(26, series=2, cases=30, updates=(8, 14), changes=changes, slowdowns={12: 2}, wobble=0.7)
    known = set()
    for night, evidence in enumerate(builds(history, seed, range(history.nights))):
        confirmed = {(each.id, each.confirmed_at.id) for each in evidence.events if each.confirmed}
        assert known <= confirmed
        assert {run.partition("-")[2] for _, run in confirmed - known} <= {str(night)}
        known = confirmed
    assert len(known) >= 3


def test_lucky_first_nights_are_no_level_to_fall_from():
    """With this seed, the flaky cases of one series do unusually well on its first two nights."""
    (evidence,) = builds(History(90, series=4, cases=1000, wobble=0.7), 5, [12])
    assert not any(each.confirmed and each.worse for each in evidence.events)
