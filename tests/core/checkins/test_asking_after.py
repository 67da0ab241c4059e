import pytest


@pytest.fixture
def street(well_this_morning):
    return well_this_morning


@pytest.mark.parametrize("words", ["Not feeling very well today", "aaj tabiyat thodi dheeli hai"])
def test_feeling_unwell_and_then_silence_sends_a_neighbour(street, words):
    street.lakshmi.says(words).receives("Do you need help?")
    street.at("15:05")
    assert street.lakshmi.receives("Do you need help?").shown.channel == "call"
    street.at("15:10")
    for name in ("Ravi", "Meena", "Arjun"):
        street[name].receives("Lakshmi (B-102) may be unwell", words)
    assert street.cases()[0]["state"] == "open"
    street.skip_messages()


def test_no_guess_at_her_words_stands_in_for_asking_after_her(street):
    street.ravi.says("basketball hoop is bent and hanging").receives("Is this a fault")
    street.lakshmi.says("basketball hoop is bent and hanging").receives("didn't follow").tap("fine")
    street.skip_messages()


def test_her_button_calls_for_help_with_her_words(street):
    street.lakshmi.says("it has all gone wonky").receives("didn't follow").tap("help")
    street.ravi.receives("has called for help", "it has all gone wonky")
    street.skip_messages()


def test_all_right_by_button_or_in_words_ends_it(street):
    street.lakshmi.says("my knee hurts").receives().tap("fine").receives("Glad")
    street.lakshmi.says("my knee hurts").receives("Do you need help?")
    street.lakshmi.says("I'm fine").receives("Glad")
    street.at("18:00")


def test_all_right_answers_the_morning_too(street):
    street.at("09:00")
    street.skip_messages()
    street.lakshmi.says("Not feeling very well today").receives("Do you need help?").tap("fine")
    street.lakshmi.receives("Thank you")
    street.at("11:00")
    assert [case["state"] for case in street.cases()] == ["done", "done"]


def test_unclear_words_and_then_silence_reach_one_person_with_no_alarm(street):
    street.lakshmi.says("it has all gone wonky").receives("didn't follow")
    street.at("15:30")
    street.arjun.receives("couldn't follow", "it has all gone wonky")
    assert street.cases()[0]["state"] == "done"


def test_greetings_forwards_and_other_people_are_left_in_peace(street):
    for words in ("Good night beta, God bless you", "🙏", "राम राम जी"):
        street.lakshmi.says(words)
    street.lakshmi.says_in_group("what a lovely sunset")
    street.ravi.says("it has all gone wonky")
    street.at("18:00")


def test_anything_that_she_says_plainly_answers_unclear_words_but_not_uneasy_ones(street):
    street.lakshmi.says("it has all gone wonky").receives("didn't follow")
    street.lakshmi.says("/list").receives()
    street.at("16:00")
    street.lakshmi.says("Not feeling very well today").receives("Do you need help?")
    street.lakshmi.says("/list").receives()
    street.at("16:05")
    street.lakshmi.receives("Do you need help?")
