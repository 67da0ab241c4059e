from datetime import UTC, datetime

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from core.readings import Assumption
from intents.times.find import find_time
from intents.times.tokens import may_name_a_time
from intents.times.vocabulary import load_words


def wall(moment):
    return f"{moment:%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("text", "now", "due"),
    [
        ("at 9:40", "2027-03-01T21:10", "03-01 21:40"),
        ("at 1pm", "2027-03-31T15:00", "04-01 13:00"),
        ("at 6", "2027-03-01T22:00", "03-02 06:00"),
        ("at 3", "2027-03-01T22:00", "03-02 15:00"),
        ("by 12", "2027-03-01T22:00", "03-02 00:00"),
        ("tonight at 2", "2027-03-02T01:00", "03-02 02:00"),
        ("today", "2027-03-01T19:30", "03-01 21:00"),
        ("tonight", "2027-03-01T21:40", "03-01 23:00"),
        ("today", "2027-03-01T23:20", "03-01 23:59"),
        ("this morning", "2027-03-01T09:20", "03-01 10:30"),
        ("this week", "2027-03-06T10:00", "03-07 18:00"),
        ("by the 31st", "2027-04-02T10:00", "05-31 18:00"),
    ],
)
def test_the_hour_of_speaking_matters(said, text, now, due):
    assert wall(find_time(text, said(now)).when.due) == due


@pytest.mark.parametrize(
    ("text", "start"),
    [("kal de diya", "02-28 00:00"), ("परसों", "02-27 00:00"), ("on Friday at 5", "02-26 17:00")],
)
def test_the_past_tense_looks_back(said, text, start):
    assert wall(find_time(text, said(), past=True).when.start) == start


def test_the_neighbourhood_decides_the_order_of_a_date(said):
    assert wall(find_time("by 3/4", said(dates="mdy")).when.start) == "03-04 00:00"


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("tomorrow at 1:30am", "2027-03-28T02:30:00+01:00"),
        ("in 24 hours", "2027-03-28T16:00:00+01:00"),
        ("in 2 days at 9", "2027-03-29T09:00:00+01:00"),
    ],
)
def test_the_night_the_clocks_go_forward(said, text, due):
    assert find_time(text, said("2027-03-27T15:00", "Europe/London")).when.due.isoformat() == due


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("away until Friday", "03-05 00:00", "03-06 00:00"),
        ("away for 3 days", "03-01 15:00", "03-04 15:00"),
        ("from Thursday to Monday", "03-04 00:00", "03-09 00:00"),
        ("from 25 Feb to 5 March", "02-25 00:00", "03-06 00:00"),
        ("from Friday 5pm till Sunday noon", "03-05 17:00", "03-07 12:00"),
        ("Mon 15 - Wed 17 March", "03-15 00:00", "03-18 00:00"),
        ("from March to May", "03-01 00:00", "06-01 00:00"),
        ("13-15 July", "07-13 00:00", "07-16 00:00"),
        ("tomorrow 11 to 1", "03-02 11:00", "03-02 13:00"),
        ("tomorrow 7-9pm", "03-02 19:00", "03-02 21:00"),
        ("out from 2:45 to 6", "03-01 14:45", "03-01 18:00"),
        ("water off 9am to 4pm", "03-02 09:00", "03-02 16:00"),
        ("दोपहर 3 और 5 के बीच", "03-01 15:00", "03-01 17:00"),
        ("from now until 20 minutes later", "03-01 15:00", "03-01 15:20"),
        ("10pm to 6am", "03-01 22:00", "03-02 06:00"),
        ("kal subah 10 se 12 baje tak", "03-02 10:00", "03-02 12:00"),
        ("kal se shukravar tak bahar hoon", "03-02 00:00", "03-06 00:00"),
        ("kal se 3 din ke liye bahar", "03-02 00:00", "03-05 00:00"),
    ],
)
def test_a_stretch_has_both_ends(said, text, start, end):
    when = find_time(text, said()).when
    assert (wall(when.start), wall(when.end)) == (start, end)


@pytest.mark.parametrize(
    ("text", "assumed", "names_day"),
    [
        ("tomorrow 5pm", None, True),
        ("at 7", Assumption.AM_OR_PM, False),
        ("tomorrow", Assumption.HOUR, True),
        ("tonight", Assumption.PART_OF_DAY, True),
        ("next week", Assumption.DAY, True),
    ],
)
def test_it_says_what_it_assumed(said, text, assumed, names_day):
    when = find_time(text, said()).when
    assert (when.assumed, when.names_day) == (assumed, names_day)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tomorrow I'll pay it at 5 sharp", ["Tomorrow", "at 5 sharp"]),
        ("I'll turn it on tomorrow", ["tomorrow"]),
        ("I'll drop by at 5 p.m. on Friday, ok", ["at 5 p.m. on Friday"]),
        ("İ'll come from 2 to 4", ["from 2 to 4"]),
        ("kal bill 6 baje tak bhar dunga", ["kal", "6 baje tak"]),
        ("मैं कल शाम को आऊँगा", ["कल शाम को"]),
        ("water the plants every day at 9 except Sunday", ["every day at 9 except Sunday"]),
    ],
)
def test_spans_cover_the_time_words_alone(said, text, words):
    assert [text[start:end] for start, end in find_time(text, said()).spans] == words


def test_chatter_is_turned_away_before_parsing():
    assert not may_name_a_time("thanks everyone, that was a lovely party")


WORDS = load_words()
ONE_OF_EACH_KIND = sorted({tuple(tags): word for word, tags in WORDS.items()}.values())
FIGURES = ["0", "1", "5", "12", "24", "31", "99", "530", "2027", "5:30", "3/4", "1/0", "2.5", ","]
JUMBLES = st.lists(st.sampled_from(ONE_OF_EACH_KIND) | st.sampled_from(FIGURES), max_size=9)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(JUMBLES.map(" ".join) | st.text(), st.booleans(), st.integers(0, 23))
def test_no_text_crashes_it_and_every_answer_holds_together(said, text, past, hour):
    found = find_time(text, said(f"2027-03-27T{hour:02}:10", "Europe/London"), past)
    if found:
        edges = [edge for span in found.spans for edge in span]
        assert edges == sorted(edges)
        assert edges[-1] <= len(text)
        assert found.when.start <= found.when.due
        if found.when.repeat:
            assert rrulestr(found.when.repeat, dtstart=found.when.due)[0] == found.when.due
            assert found.when.due > datetime(2027, 3, 27, tzinfo=UTC)
