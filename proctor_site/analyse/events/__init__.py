"""Telling change from noise. `docs/statistics.md` has the methods, and `benchmarks/alarms.py` measures them."""
