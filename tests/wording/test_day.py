from datetime import datetime

from proctor_site import wording


def test_a_day_is_in_utc():
    assert wording.day(datetime.fromisoformat("2026-10-29T23:30:00-05:00")) == "2026-10-30"
    assert wording.day(datetime.fromisoformat("2026-10-29T00:00:00Z")) == "2026-10-29"
    assert wording.day(None) == wording.moment(None)
