from datetime import date
from zoneinfo import ZoneInfo

import pytest

from intents.times.availability import read_availability


def summary(availability):
    """Slots as "days start-end", with weekdays as digits from Monday's 0."""
    days = {}
    for slot in availability.weekly:
        days.setdefault((slot.start, slot.end), []).append(str(slot.weekday))
    for slot in availability.dated:
        days.setdefault((slot.start, slot.end), []).append(f"[{slot.day.day}]")
    return ", ".join(
        f"{''.join(d)} {start / 60:g}-{end / 60:g}" for (start, end), d in days.items()
    )


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("Mon-Fri 10:00-12:00; Sat 09:00-18:00", "01234 10-12, 5 9-18"),
        ("Mon-Fri 10:00-12:00, Sat 09:00-18:00", "01234 10-12, 5 9-18"),
        ("Tue 14:00-16:00", "1 14-16"),
        ("Sat 10:00-18:00", "5 10-18"),
        ("Mon, Wed, Fri 9-11 and 4-6", "024 9-11, 024 16-18"),
        ("Mon 9-11, 14-16", "0 9-11, 0 14-16"),
        ("Mon 14-16", "0 14-16"),
        ("Mon/Thu 9.30-11.30", "03 9.5-11.5"),
        ("Mon–Sat: 9am–5pm", "012345 9-17"),
        ("10-12 on Monday, 2-4 on Friday", "0 10-12, 4 14-16"),
        ("Fri-Mon", "0456 0-24"),
        ("Sat 22:00-06:00", "5 22-30"),
        ("weekdays after 6pm", "01234 18-24"),
        ("weekdays after 7 and weekends", "01234 19-24, 56 0-24"),
        ("weekday mornings", "01234 8-12"),
        ("weekends", "56 0-24"),
        ("I'm free sat mostly", "5 0-24"),
        ("evenings", "0123456 18-22"),
        ("any time", "0123456 0-24"),
        ("any time on Sunday", "6 0-24"),
        ("Sunday all day", "6 0-24"),
        ("any day except Sunday", "012345 0-24"),
        ("daily before noon except Sat and Sun", "01234 0-12"),
        ("tomorrow 2 to 4", "[2] 14-16"),
        ("tonight", "[1] 20-24"),
        ("tomorrow morning or next Friday between 2 and 4", "[2] 8-12, [12] 14-16"),
        ("somvar se shukravar shaam 5 se 7 baje tak", "01234 17-19"),
        ("ravivar chhodkar kabhi bhi", "012345 0-24"),
        ("roz shaam 6 baje ke baad", "0123456 18-24"),
        ("शनिवार और रविवार सुबह 10 से दोपहर 1 बजे तक", "56 10-13"),
    ],
)
def test_availability_is_read_as_people_give_it(said, text, slots):
    assert summary(read_availability(text, said())) == slots


@pytest.mark.parametrize(
    "text",
    ["", "ask my son", "Mon 25:00-26:00", "Mon 10-12; Funday 3-4", "busy on Monday", "somvar nahi"],
)
def test_what_is_partly_unclear_is_not_guessed(said, text):
    assert read_availability(text, said()) is None


def test_a_day_is_free_unless_it_is_excepted(said):
    free = read_availability("weekdays except tomorrow", said())
    assert [free.is_free_on(date(2027, 3, day)) for day in (1, 2, 3, 6)] == [
        True,
        False,
        True,
        False,
    ]


def test_intervals_keep_wall_time_and_join_overlaps(said):
    free = read_availability("weekends 9-11; Sun 10-12", said())
    found = free.intervals(date(2027, 3, 27), date(2027, 3, 28), ZoneInfo("Europe/London"))
    assert [(f"{start:%d %H}", f"{end:%d %H}") for start, end in found] == [
        ("27 09", "27 11"),
        ("28 08", "28 11"),
    ]
