from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from core.availability import Availability, WeeklySlot
from core.people import QuietHours
from core.repairs.windows import Household, Search, outside

LONDON = ZoneInfo("Europe/London")
SATURDAY = datetime(2027, 3, 27, 12, tzinfo=LONDON)  # the clocks change that night
HOUR = timedelta(hours=1)

slots = st.builds(
    lambda day, start, hours: WeeklySlot(day, 60 * start, 60 * (start + hours)),
    st.sampled_from([5, 6, 0]),
    st.integers(5, 20),
    st.integers(1, 4),
)
homes = st.lists(st.tuples(st.lists(slots, max_size=3), st.booleans()), max_size=5)


def is_in(free, start):
    minute = 60 * start.hour + start.minute
    return all(
        any(s.weekday == start.weekday() and s.start <= at < s.end for s in free)
        for at in (minute, minute + 59)
    )


@settings(max_examples=60)
@given(homes)
def test_the_window_has_as_few_exceptions_as_trying_every_hour_finds(homes):
    search = Search(
        earliest=SATURDAY, days=3, length=HOUR, zone=LONDON, musts=[outside(QuietHours())]
    )
    window = search.best(
        [Household(str(n), [Availability(tuple(f))], firm) for n, (f, firm) in enumerate(homes)]
    )

    def misfits(start):
        return tuple(str(n) for n, (free, _) in enumerate(homes) if not is_in(free, start))

    allowed = [
        start
        for start in (SATURDAY + HOUR * n for n in range(72))
        if 7 <= start.hour < 22 and all(is_in(free, start) for free, firm in homes if firm)
    ]
    assert (window is None) == (not allowed)
    if window:
        start = window.when.start.astimezone(LONDON)
        assert start in allowed
        assert window.exceptions == misfits(start)
        assert len(window.exceptions) == min(len(misfits(each)) for each in allowed)
