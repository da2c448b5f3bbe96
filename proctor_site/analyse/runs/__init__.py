"""What each run, and each suite's current runs, add up to."""
