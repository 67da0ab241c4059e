"""A danger is chased until somebody takes it on."""

import pytest

from tests.core.repairs.tower import PEOPLE

PRIYA = {"name": "Priya", "home": "B-201", "roles": "volunteer"}


@pytest.fixture
def tower(tower_of):
    tower = tower_of(*PEOPLE, PRIYA, now="2027-03-01T23:30")
    tower.asha.says_in_group("strong smell of gas in Tower A")
    tower.told = tower.asha.receives("I have alerted Meena")
    tower.alert = tower.meena.receives("Danger", "Asha (A-304)")
    tower.group.receives("gas problem")
    return tower


def test_whoever_sees_to_it_ends_the_asking(tower):
    tower.alert.tap("going")
    tower.asha.receives("Meena is seeing to")
    tower.at("06:00")
    assert tower.repair["state"] == "open"


def test_silence_widens_it_and_then_the_reporter_is_told(tower):
    for time in ("23:40", "23:50", "00:00"):
        tower.at(time)
        tower.meena.receives("Danger")
        late = tower.priya.receives("Danger")
    tower.at("06:00")
    tower.asha.receives("Nobody has said")
    late.tap("going")
    tower.asha.receives("Priya is seeing to")
    tower.meena.receives("Priya is seeing to")


def test_i_cant_passes_it_on_at_once_and_the_reporter_can_end_it(tower):
    tower.alert.tap("no")
    alert = tower.priya.receives("Danger")
    tower.told.tap("fine")
    tower.priya.receives("Asha says that the danger is over")
    alert.tap("going").receives("out of date", "the danger is over")


def test_words_in_the_group_bring_the_button(tower):
    tower.meena.says_in_group("on my way").receives("still needs a button", "Danger")
    tower.ravi.says_in_group("on my way")


def test_beside_a_call_for_help_nobody_is_asked_twice(tower_of):
    tower = tower_of(*PEOPLE, {"name": "Joseph", "roles": "secretary"})
    tower.asha.says("my son is stuck in the lift in tower A, help!").receives("I've alerted Joseph")
    tower.joseph.receives("Can you knock?")
    tower.meena.receives("Danger")
    assert not [each for each in tower.unread if "anger" in each.text]
    tower.skip_messages()


def test_a_second_word_of_it_is_passed_on_only_if_it_was_said_to_be_over(tower):
    tower.at("23:35")
    tower.ravi.says_in_group("smell of gas in Tower A")
    tower.told.tap("fine")
    tower.meena.receives("the danger is over")
    tower.skip_messages()
    tower.kiran.says_in_group("bad smell of gas in Tower A").receives("I have alerted Meena")
    tower.meena.receives("Danger", "Kiran")


def test_a_forwarded_danger_waits_for_no_name_and_is_raised_once(tower_of):
    tower = tower_of(*PEOPLE)
    tower.asha.says("strong smell of gas in Tower A", forwarded=True).receives("I have alerted")
    tower.meena.receives("Danger", "smell of gas")
    tower.asha.receives("Who said this?").tap("mine")
    assert tower.repair["state"] == "open"
    assert not [each for each in tower.unread if "Danger" in each.text]
    tower.skip_messages()


def test_a_danger_after_a_command_is_not_lost_in_it(tower_of):
    tower = tower_of(*PEOPLE)
    tower.asha.says("I am away until Friday and there is a gas leak in my kitchen")
    tower.ravi.says("/broken sparks from the meter box")
    tower.kiran.says("/about I used to find gas leaks and sparks for a living")
    told = [each.text for each in tower.unread if each.to == tower.meena.id]
    assert len(told) == 2 and "gas leak" in told[0] and "sparks" in told[1]
    tower.skip_messages()


def test_a_missed_check_in_does_not_stand_for_a_danger(tower_of):
    elder = {"name": "Lata", "home": "A-201", "checkin": "message", "checkin_at": "09:00"}
    tower = tower_of(elder, {"name": "Joseph", "roles": "secretary"}, now="2027-03-01T08:00")
    tower.lata.receives("Is that all right?").tap("yes")
    tower.at("09:40")
    tower.latest("Joseph", "Can you knock?")
    tower.lata.says("strong smell of gas in Tower A")
    tower.latest("Joseph", "Danger")
    tower.at("09:50")
    tower.latest("Joseph", "Danger")
    tower.skip_messages()
