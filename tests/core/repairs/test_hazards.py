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
