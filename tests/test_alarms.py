"""A quick version of `make alarms`. With so few trials, each scenario may miss its target by one of them."""

import pytest

from benchmarks.alarms import SCENARIOS, trial

TRIALS = 20


@pytest.mark.parametrize("scenario", [each for each in SCENARIOS if each.target], ids=lambda each: each.name)
def test_the_targets_hold(scenario):
    counted = sum("counts" in trial(scenario, seed) for seed in range(TRIALS))
    miss = scenario.target * TRIALS - counted
    assert (miss if scenario.found else -miss) <= 1


def test_the_same_noise_turns_the_older_gate_red():
    assert all("firm-regression" in trial(SCENARIOS[3], seed) for seed in range(5))
