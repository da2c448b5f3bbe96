"""Comparing what a release gave with what the code gives now."""

import json
from pathlib import Path

import pytest


def cut_to(expected, actual):
    """`actual`, less the keys that `expected` lacks."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: cut_to(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return list(map(cut_to, expected, actual))
    return pytest.approx(actual) if isinstance(actual, float) else actual


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))
