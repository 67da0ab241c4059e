import pytest

OFFER = "If someone needs help right now"


@pytest.fixture
def street(well_this_morning):
    return well_this_morning


def test_anyones_uneasy_words_bring_one_button_and_silence_brings_nothing(street):
    offer = street.joseph.says("Not feeling very well today").receives(OFFER)
    street.joseph.says("feeling a bit dizzy")
    street.at("20:00")
    offer.tap("help").receives("I've alerted")  # however late
    street.skip_messages()


def test_the_button_raises_the_alarm_for_whoever_the_words_were_about(street):
    offer = street.joseph.says_in_group("Lakshmi aunty is not well today").receives(OFFER)
    offer.tap("help").receives("I've alerted")
    street.arjun.receives("It concerns Lakshmi (B-102)", "“Lakshmi aunty is not well today”")
    street.skip_messages()


def test_words_that_another_job_takes_get_its_answer_and_the_button(street):
    street.lakshmi.says("Not feeling very well. I'll call the doctor at 6")
    street.lakshmi.receives(OFFER)
    street.lakshmi.receives("call the doctor")
    street.at("16:00")  # she had her answer, so her silence alarms nobody


def test_plain_promises_and_faults_bring_no_button(street):
    for words in ("I'll take my pills at 9", "I'll call Mom's doctor at 7", "the lift is stuck"):
        street.lakshmi.says(words)
        street.joseph.says(words)
    assert street.unread
    assert not [each for each in street.unread if OFFER in each.text]
    street.skip_messages()
