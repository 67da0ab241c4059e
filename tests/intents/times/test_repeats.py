from datetime import date
from zoneinfo import ZoneInfo

import pytest

from core.promises.repeats import Repeat
from intents.times.find import find_time

WORKING_DAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
NOT_SUNDAY = f"{WORKING_DAYS},SA"


@pytest.mark.parametrize(
    ("text", "rule", "first"),
    [
        ("every day at 9", "FREQ=DAILY", "03-02 09:00"),
        ("remind me daily to take my pills at 9pm", "FREQ=DAILY", "03-01 21:00"),
        ("every night at 10", "FREQ=DAILY", "03-01 22:00"),
        ("every morning", "FREQ=DAILY", "03-02 09:00"),
        ("every other day", "FREQ=DAILY;INTERVAL=2", "03-01 18:00"),
        ("every 3 days from tomorrow", "FREQ=DAILY;INTERVAL=3", "03-02 18:00"),
        ("every 2 hours", "FREQ=HOURLY;INTERVAL=2", "03-01 17:00"),
        ("every day at 8am and 8pm", "FREQ=DAILY;BYHOUR=8,20", "03-01 20:00"),
        (
            "daily at 8am and 8:30pm",
            "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0,30;BYSETPOS=1,4",
            "03-01 20:30",
        ),
        ("every day but Sunday", NOT_SUNDAY, "03-01 18:00"),
        ("daily at 9 until 30 April", "FREQ=DAILY;UNTIL=20270430T182959Z", "03-02 09:00"),
        ("daily from 5 to 10 March", "FREQ=DAILY;UNTIL=20270310T182959Z", "03-05 18:00"),
        (
            "every 30 mins till 6pm",
            "FREQ=MINUTELY;INTERVAL=30;UNTIL=20270301T123000Z",
            "03-01 15:30",
        ),
        ("twice a day", "FREQ=DAILY;BYHOUR=9,21", "03-01 21:00"),
        ("every Monday", "FREQ=WEEKLY;BYDAY=MO", "03-01 18:00"),
        ("every Monday at 8am", "FREQ=WEEKLY;BYDAY=MO", "03-08 08:00"),
        ("every Tue, Thu and Sat at 7am", "FREQ=WEEKLY;BYDAY=TU,TH,SA", "03-02 07:00"),
        ("every other Friday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR", "03-05 18:00"),
        ("on Sundays", "FREQ=WEEKLY;BYDAY=SU", "03-07 18:00"),
        ("weekly on Friday", "FREQ=WEEKLY;BYDAY=FR", "03-05 18:00"),
        ("every weekday at 8", WORKING_DAYS, "03-02 08:00"),
        ("every Mon-Fri at 8", WORKING_DAYS, "03-02 08:00"),
        ("every day except weekends", WORKING_DAYS, "03-01 18:00"),
        ("every day at 9 except Sunday", NOT_SUNDAY, "03-02 09:00"),
        ("daily except on Sundays", NOT_SUNDAY, "03-01 18:00"),
        ("on the 5th of every month", "FREQ=MONTHLY;BYMONTHDAY=5", "03-05 18:00"),
        ("every month pay rent by the 5th", "FREQ=MONTHLY;BYMONTHDAY=5", "03-05 18:00"),
        ("the last day of every month", "FREQ=MONTHLY;BYMONTHDAY=-1", "03-31 18:00"),
        ("first Sunday of every month at 10", "FREQ=MONTHLY;BYDAY=1SU", "03-07 10:00"),
        ("every year on 15 August", "FREQ=YEARLY", "08-15 18:00"),
        ("every day at 9 until Friday", "FREQ=DAILY;UNTIL=20270305T182959Z", "03-02 09:00"),
        ("every morning for 5 days", "FREQ=DAILY;UNTIL=20270306T182959Z", "03-02 09:00"),
        ("every Friday, 3 times", "FREQ=WEEKLY;BYDAY=FR;COUNT=3", "03-05 18:00"),
        ("every Monday at 9pm EST", "FREQ=WEEKLY;BYDAY=TU", "03-02 07:30"),
        ("roz subah 8 baje", "FREQ=DAILY", "03-02 08:00"),
        ("roz subah shaam", "FREQ=DAILY;BYHOUR=9,19", "03-01 19:00"),
        ("har somvar aur guruvar ko", "FREQ=WEEKLY;BYDAY=MO,TH", "03-01 18:00"),
        ("ravivar chhodkar roz 7 baje", NOT_SUNDAY, "03-02 07:00"),
        ("har mahine ki 5 tarikh ko", "FREQ=MONTHLY;BYMONTHDAY=5", "03-05 18:00"),
        ("kal se roz raat 10 baje", "FREQ=DAILY", "03-02 22:00"),
        ("हर रविवार सुबह दस बजे", "FREQ=WEEKLY;BYDAY=SU", "03-07 10:00"),
        ("हर दूसरे दिन", "FREQ=DAILY;INTERVAL=2", "03-01 18:00"),
    ],
)
def test_a_repeat_has_its_rule_and_first_occurrence(said, text, rule, first):
    when = find_time(text, said()).when
    assert (when.repeat, f"{when.due:%m-%d %H:%M}") == (rule, first)


def test_dated_exceptions_are_skipped(said):
    when = find_time("every day at 9 except tomorrow and 5 March", said()).when
    assert when.skip == (date(2027, 3, 2), date(2027, 3, 5))
    assert when.due.day == 3


def test_nine_stays_nine_across_a_clock_change(said):
    zone = ZoneInfo("Europe/London")
    when = find_time("every day at 9", said("2027-03-26T15:00", zone.key)).when
    following = Repeat(when.repeat, when.due).after(when.due, zone)
    assert when.due.isoformat() == "2027-03-27T09:00:00+00:00"
    assert following.astimezone(zone).isoformat() == "2027-03-28T09:00:00+01:00"


def test_february_is_not_missed_by_the_30th(said):
    when = find_time("on the 30th of every month", said("2027-01-05T10:00")).when
    following = Repeat(when.repeat, when.due).after(when.due, ZoneInfo("Asia/Kolkata"))
    assert following.date() == date(2027, 2, 28)


def test_a_repeat_that_never_comes_gives_none(said):
    assert find_time("every Sunday except Sunday", said()) is None
