from datetime import timedelta

import pytest

from core.effects import Remove
from tests.sensors import Device, ledger


@pytest.fixture
def box(street):
    return Device(street, "pill box")


def name_it(resident, promise, proof="use the pill box as proof", counts="When it opens / on"):
    resident.says(promise).receives("Noted")
    resident.says(proof).receives("mark this as done").tap(counts).receives("I'll go by")


def states(street):
    return [(case["state"], case["proof"]) for case in street.cases("promise")]


def test_a_sensor_closes_the_promise_that_named_it_and_no_other(street, box):
    name_it(street.asha, "I'll take my pills at 4 pm")
    street.asha.says("I'll refill the pill box at 4:30 pm").receives("Noted")
    box.senses()
    street.asha.receives("Done: take my pills", "The pill box showed it at 3:00 pm")
    box.senses()
    assert states(street) == [("done", "sensed"), ("open", None)]


def test_the_wrong_event_or_another_sensor_closes_nothing(street, box):
    door = Device(street, "garage door")
    name_it(
        street.asha, "I'll shut the garage at 4 pm", "/proof garage door", "When it shuts / off"
    )
    door.senses("on")
    box.senses("off")
    assert states(street) == [("open", None)]
    door.senses("off")
    street.asha.receives("Done: shut the garage")


@pytest.mark.parametrize(
    ("when", "moment", "counts"),
    [
        ("at 9 pm", "18:59", False),
        ("at 9 pm", "19:00", True),
        ("at 9 pm", "22:00", True),
        ("at 9 pm", "22:01", False),
        ("tomorrow", "23:00", False),
        ("tomorrow", "08:00", True),
    ],
)
def test_it_counts_only_inside_the_promises_time(street, box, when, moment, counts):
    name_it(street.asha, f"I'll take my pills {when}")
    street.at(moment)
    box.senses()
    street.skip_messages()
    assert states(street) == [("done", "sensed") if counts else ("open", None)]


def test_nothing_counts_from_before_the_button(street, box):
    street.asha.says("I'll take my pills at 4 pm").receives("Noted")
    asked = street.asha.says("/proof pill box").receives("until 5:00 pm")
    box.senses()
    asked.tap("yes").receives("I'll go by")
    box.senses(at=street.stage.now - timedelta(minutes=1))
    assert states(street) == [("open", None)]


def test_a_daily_promise_keeps_its_proof_and_the_evening_is_not_tomorrow_morning(street, box):
    name_it(street.asha, "I'll take my pills every day at 8 am")
    for moment in ("2027-03-02T07:30", "2027-03-02T21:00", "2027-03-04T08:30"):
        street.at(moment)
        box.senses()
    street.at("2027-03-04T12:00")
    street.skip_messages()
    assert [state for state, _ in states(street)] == ["done", "missed", "done", "open"]


def test_one_opening_is_one_dose(street, box):
    name_it(street.asha, "I'll take the red tablet at 4:45 pm")
    street.asha.says("I'll take the vitamin at 3:50 pm").receives("Noted")
    street.asha.says("/proof pill box").receives("Which promise").tap("take the vitamin")
    street.asha.receives("take the vitamin?").tap("yes").receives("I'll go by")
    box.senses()
    street.asha.receives("Done: take the vitamin")
    assert street.case("red tablet")["state"] == "open"


def test_a_reworded_promise_loses_its_proof(street, box):
    street.asha.says("I'll take my pills at 4 pm", ref="1")
    street.asha.receives("Noted")
    street.asha.says("/proof pill box").receives().tap("yes").receives()
    street.asha.says("I'll buy milk at 4 pm", ref="1").receives("Changed")
    box.senses()
    assert states(street) == [("open", None)]


def test_a_wrong_tick_can_be_undone(street, box):
    name_it(street.asha, "I'll take my pills at 4 pm")
    box.senses()
    street.asha.receives("Done").tap("no").receives("opened it again")
    assert states(street) == [("open", None)]
    box.senses()
    street.asha.receives("Done")


def test_a_sensor_serves_its_home_alone(street, box):
    name_it(street.vikram, "I'll take my pills at 4 pm")
    street.ravi.says("I'll take my pills at 4 pm").receives("Noted")
    street.ravi.says("/proof pill box").receives("no sensor")
    street.vikram.says("remove sensor pill box").receives("no sensor")
    box.senses()
    street.vikram.receives("Done")


def test_only_its_owners_button_pairs_it(street):
    phone = Device(street, "phone", use="presence", answer=None)
    street.asha.says("remind me to water the plants when I get home").receives("remind")
    street.vikram.presses(phone.question.button("yes")).receives()
    street.asha.says("yes").receives("button")
    phone.senses()
    street.is_quiet()
    phone.question.tap("yes").receives("connected")
    phone.senses()
    street.asha.receives("Now is the time: water the plants")


def test_coming_home_fires_only_my_own_reminders_and_only_once(street):
    phone = Device(street, "phone", use="presence")
    street.asha.says("I'll call Mom when I get home").receives("Noted")
    street.asha.says("I'll print the form when I get to the office").receives("Noted")
    street.vikram.says("I'll call Dad when I get home").receives("Noted")
    phone.senses("off")
    street.is_quiet()
    phone.senses("on")
    street.asha.receives("Now is the time: call Mom")
    phone.senses("on")


def test_the_ledger_is_no_diary_of_movement(street, box):
    store, here = street.stage.install.store, street.stage.neighbourhood.id
    before = store.check_ledger(here)
    box.senses("on")
    box.senses("off")
    assert store.check_ledger(here) == before


def test_offline_is_told_once_and_only_if_it_lasts(street, box):
    box.senses("offline")
    street.at("15:05")
    box.senses("online")
    street.at("16:00")
    street.is_quiet()
    box.senses("offline")
    street.at("16:10")
    street.asha.receives("“pill box” is offline")
    box.senses("offline")
    street.at("20:00")


def test_its_owner_can_remove_it_and_it_goes_when_she_does(street, box):
    Device(street, "hall light")
    street.asha.says("remove sensor pill box").receives("“pill box” is not connected")
    assert "pill box" not in street.asha.says("my sensors").receives("hall light").text
    street.do(street.stage.apply([Remove(street.asha.id)]))
    assert len(ledger(street, "sensor.removed")) == 2


def test_talk_of_proof_in_the_group_gets_no_reply(street, box):
    street.asha.says_in_group("use the gas bill as proof")
    street.ravi.says_in_group("the proof is in the pudding")
    street.is_quiet()


def test_it_works_in_hindi(street, box):
    name_it(street.asha, "main 4 baje dawai le lungi", "pill box को सबूत मानो")
    street.asha.says("मेरे सेंसर").receives("pill box")
    street.asha.says("pill box सेंसर हटाओ").receives("not connected")


@pytest.mark.parametrize(
    "words",
    [
        "I'll take my pills at 4 pm, the pill box will show it",
        "I'll take my pills at 4 pm and the pill box sensor will confirm it.",
        "I'll take my pills at 4 pm. Use the pill box as proof, thanks",
        "I'll take my pills at 4 pm, the proof is the pill box",
        "I'll take my pills at 4 pm, pill box se pata chal jayega",
    ],
)
def test_a_promise_names_its_proof_in_the_same_message(street, box, words):
    street.asha.says("I'll call the bank at 4 pm").receives("Noted")
    street.asha.says(words).receives("Noted")
    asked = street.asha.receives("mark this as done: take my pills?")
    asked.tap("When it opens / on").receives("I'll go by")
    box.senses()
    street.asha.receives("Done: take my pills.")
    assert states(street) == [("open", None), ("done", "sensed")]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("I'll pay the rent at 4 pm, the receipt will show it", "pay the rent"),
        ("I'll apply at 4 pm and use the gas bill as proof", "gas bill"),
        ("I'll refill the pill box at 4 pm", "refill the pill box"),
    ],
)
def test_words_that_name_no_sensor_as_proof_bring_no_question(street, box, words, kept):
    street.asha.says(words).receives("Noted", kept)
    box.senses()
    assert states(street) == [("open", None)]
