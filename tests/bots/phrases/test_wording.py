from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.phrases.book import languages
from bots.phrases.wording import Wording
from core.messages import Audience, Phrase, phrase

INDIA = ZoneInfo("Asia/Kolkata")
NOW = datetime(2027, 3, 1, 15, tzinfo=INDIA)


def say(text, language="en", spoken=False, zone=INDIA, dates="dmy"):
    return Wording(Audience(language, zone, dates), NOW, spoken)(text)


def when(moment, *reader, **options):
    due = datetime.fromisoformat(moment).replace(tzinfo=INDIA)
    return say(phrase("as_is", text=due), *reader, **options)


@pytest.mark.parametrize(
    ("moment", "english", "hindi"),
    [
        ("2027-03-01T18:00", "today (Mon 1 Mar) at 6:00 pm", "आज (सोमवार, 1 मार्च) शाम 6:00 बजे"),
        (
            "2027-03-02T11:00",
            "tomorrow (Tue 2 Mar) at 11:00 am",
            "कल (मंगलवार, 2 मार्च) सुबह 11:00 बजे",
        ),
        (
            "2027-02-28T21:30",
            "yesterday (Sun 28 Feb) at 9:30 pm",
            "बीते कल (रविवार, 28 फ़रवरी) रात 9:30 बजे",
        ),
        ("2027-03-05T12:00", "on Fri 5 Mar at 12:00 pm", "शुक्रवार, 5 मार्च को दोपहर 12:00 बजे"),
        (
            "2028-01-05T00:00",
            "on Wed 5 Jan 2028 at 12:00 am",
            "बुधवार, 5 जनवरी 2028 को रात 12:00 बजे",
        ),
    ],
)
def test_a_time_is_written_in_the_readers_convention(moment, english, hindi):
    assert (when(moment), when(moment, "hi")) == (english, hindi)


def test_a_voice_gets_whole_words_and_no_brackets():
    assert when("2027-03-05T17:00", spoken=True) == "on Friday 5 March at 5:00 pm"
    assert when("2027-03-02T17:00", "hi", spoken=True) == "कल शाम 5:00 बजे"


def test_a_son_abroad_reads_his_own_day_and_clock():
    seattle = {"zone": ZoneInfo("America/Los_Angeles"), "dates": "mdy"}
    assert when("2027-03-02T09:00", **seattle) == "today (Mon, Mar 1) at 7:30 pm"


@pytest.mark.parametrize(
    ("minutes", "english", "hindi"),
    [(1, "1 minute", "1 मिनट"), (25, "25 minutes", "25 मिनट"), (60, "1 hour", "1 घंटा")],
)
def test_time_left_agrees_in_number(minutes, english, hindi):
    alert = phrase("promise.alert", due=NOW + timedelta(minutes=minutes), title="call Mom")
    assert (say(alert), say(alert, "hi")) == (
        f"{english} left: call Mom.",
        f"{hindi} बाकी: call Mom।",
    )


@pytest.mark.parametrize("language", languages())
def test_any_time_of_the_week_fits_on_a_button(language):
    hours = (NOW + timedelta(hours=ahead) for ahead in range(7 * 24))
    labels = [say(phrase("promise.time_choice", at=at), language) for at in hours]
    assert max(map(len, labels)) <= 20


def test_lists_are_joined_in_the_readers_language():
    names = phrase("as_is", text=["Asha", "Ravi", "Meena"])
    assert (say(names), say(names, "hi")) == ("Asha, Ravi and Meena", "Asha, Ravi और Meena")
    lines = phrase("list.all", cases=["one", "two"])
    assert say(lines).endswith(":\n• one\n• two")
    assert say(lines, spoken=True).endswith(":\none\ntwo")


@pytest.mark.parametrize("language", ["ta", "../en", ""])
def test_a_language_without_phrases_gets_english(language):
    assert say(Phrase("choice.yes"), language) == "Yes"


@given(st.text(), st.sampled_from(languages()))
def test_the_speakers_words_come_out_as_typed(text, language):
    title = f"{{name}} {text} {{0}}"
    assert title in say(phrase("promise.done", title=title), language)
    assert title in say(phrase("list.all", cases=[title]), language)


def test_each_person_is_answered_in_their_own_language(street_of):
    street = street_of({"name": "Asha"}, {"name": "Ravi", "language": "hi"})
    street.asha.says("Ravi, can you bring the ladder tomorrow at 11am?")
    street.asha.receives("I've asked Ravi: “bring the ladder”")
    asked = street.ravi.receives("Asha ने", "bring the ladder, कल (मंगलवार, 2 मार्च) सुबह 11:00 बजे")
    asked.tap("मुझसे नहीं होगा")
    street.asha.receives("Ravi can't", "bring the ladder")
