import re
import warnings
from itertools import count

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from proctor_site import ProctorError, TimedPattern
from proctor_site.text import timed_pattern

ESCAPES = [rf"\{each}" for each in [*"wWsSbBd]\\", "x61"]]
PARTS = [*"abe[]{}()^$-|&~:,.*+?# ß", *ESCAPES, "[^", "(?:", "(?=", "(?i:", "{1,2}", "{e}", "[:alpha:]"]
TEXTS = ["a{e}", "{id}", "x{d}", "a:]", "m² e\u0301 कि", "a\x1cb", "ss ß", "a-b|&~[]^#\\ _1\n", "a{1,2}", "aa"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=6).map("".join), st.booleans())
@example("{id}", False)
@example("x{d}", False)
@example("[[:alpha:]]", False)
@example(r"\b\w+\b", False)
@example(r"[\W\d]\s", False)
@example("[a&&b||~~+--]", False)
@example("ß", True)
@example("(?x) a{1, 2} # a [ in a comment\n | \\w [ ]", False)
def test_a_pattern_means_what_it_means_to_python(pattern, ignore_case):
    try:
        with warnings.catch_warnings(action="ignore"):
            plain = re.compile(pattern, re.IGNORECASE if ignore_case else 0)
    except re.error:
        assume(False)
    timed = TimedPattern(pattern, ignore_case=ignore_case)
    for text in TEXTS:
        assert timed.spans(text) == [each.span() for each in plain.finditer(text)]
        assert timed.matches(text) == bool(plain.fullmatch(text))


def test_unicode_properties_work_in_and_out_of_sets():
    pattern = TimedPattern(r"\p{Lu}[\p{L}\p{M}-]+\P{L}")
    assert [pattern.matches(text) for text in ("Éa-कि1", "éa1", "Éab")] == [True, False, False]


@pytest.mark.parametrize("pattern", ["(", "[a", r"\p{Nonsense}", "a{99999999999}", "(" * 5000])
def test_what_is_no_pattern_is_a_value_error(pattern):
    with pytest.raises(ValueError, match=r"\w"):
        TimedPattern(pattern)


def test_after_one_timeout_later_searches_get_next_to_no_time(monkeypatch):
    monkeypatch.setattr(timed_pattern, "_RESERVE", 0.05)
    pattern, limits = TimedPattern("(a|aa)+"), []
    with pytest.raises(ProctorError, match="ran out of time"):
        pattern.matches("a" * 80 + "!")
    pattern._timed("a" * 80, limits.append)
    assert limits == [0.001]


def test_searches_that_each_just_fit_the_limit_use_it_up(monkeypatch):
    monkeypatch.setattr(timed_pattern, "process_time", count(step=0.9).__next__)
    pattern, limits = TimedPattern("a"), []
    for _ in range(4):
        pattern._timed("", limits.append)
    assert limits == pytest.approx([2.02, 1.14, 0.26, 0.02])
