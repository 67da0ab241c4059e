import pytest
from msgspec.structs import replace

from core.effects import Save
from core.people import Address

BILL = "27/02/27, 09:00 - Asha: I'll pay the water bill on Friday"
LADDER = "28/02/27, 09:00 - Ravi: I'll bring the ladder on Tuesday"


def sends(resident, *lines):
    return resident.sends_file("WhatsApp Chat with Tower A.txt", "\n".join(lines).encode())


def offer(resident, *lines):
    sends(resident, *lines).receives("I read")
    return resident.receives("Shall I keep track")


def test_mine_are_tracked_on_my_button_and_a_neighbours_only_on_theirs(street):
    sends(
        street.asha,
        "13/01/27, 09:00 - Asha: I'll call the plumber tomorrow",
        "26/02/27, 09:00 - Kiran: I'll fix the gate on Wednesday",
        BILL,
        LADDER,
        "28/02/27, 09:05 - Meena: Help! Amma has fallen and can't get up",
    )
    street.asha.receives("5 messages", "Overdue (1)", "call the plumber", "Kiran: fix the gate")
    offered = street.asha.receives("pay the water bill", "Ravi: bring the ladder")
    assert "plumber" not in offered.text and "Kiran" not in offered.text
    assert street.cases() == []
    street.is_quiet()

    offered.tap("yes")
    street.asha.receives("Noted: pay the water bill", "Fri 5 Mar")
    street.asha.receives("I'm asking Ravi")
    street.ravi.receives("Asha showed me a chat")
    question = street.ravi.receives("bring the ladder")
    assert street.case("ladder")["state"] == "proposed"
    question.tap("yes").receives("Noted: bring the ladder")
    assert [case["state"] for case in street.cases()] == ["open", "open"]


def test_the_summary_comes_back_the_way_the_export_came(street):
    asha = street.stage.person("Asha")
    rung_first = replace(asha, linked=(*asha.linked, Address("call", "1")), channel="call")
    street.do(street.stage.apply([Save(rung_first)]))
    sends(street.asha, "27/02/27, 09:00 - Asha: I'll pay the rent on 5 March")
    summary, offer = street.asha.receives("I read"), street.asha.receives("pay the rent")
    assert (summary.shown.channel, offer.shown.channel) == ("web", "web")


def test_no_tracks_nothing_and_keeps_nothing(street):
    offer(street.asha, BILL, LADDER).tap("no")
    stage = street.stage
    assert street.cases() == []
    assert "ladder" not in repr(list(stage.install.store.all_cases(stage.neighbourhood.id)))


def test_the_same_export_again_adds_nothing_and_a_longer_one_only_what_is_new(street):
    offer(street.asha, BILL).tap("yes").receives("Noted").tap("done").receives("Done")
    sends(street.asha, BILL).receives("I read")
    street.asha.receives("nothing new")
    longer = offer(street.asha, BILL, "01/03/27, 09:00 - Asha: I'll call the plumber on Friday")
    assert "water bill" not in longer.text
    longer.tap("yes").receives("Noted: call the plumber")
    assert len(street.cases()) == 2


def test_two_offers_of_one_promise_track_it_once(street):
    first, second = offer(street.asha, BILL), offer(street.asha, BILL)
    first.tap("yes").receives("Noted")
    second.tap("yes").receives("nothing new")
    assert len(street.cases()) == 1


@pytest.mark.parametrize("finished", [False, True])
def test_a_promise_that_was_heard_live_is_not_added(street, finished):
    noted = street.asha.says("I'll pay the water bill on Friday").receives("Noted")
    if finished:
        noted.tap("done").receives("Done")
    sends(street.asha, BILL).receives("I read")
    street.asha.receives("nothing new")


def test_one_that_has_just_slipped_is_tracked_without_its_old_time(street):
    offered = offer(street.asha, "27/02/27, 09:00 - Asha: I'll call the plumber tomorrow")
    offered.tap("yes").receives("Noted: call the plumber", "I'll ask tomorrow")


def test_nobody_is_flooded_however_many_exports_are_sent(street):
    for things in ("ladder drill hose pump rope", "chairs tables lamps"):
        lines = [LADDER.replace("ladder", thing) for thing in things.split()]
        sends(street.asha, *lines).receives("I read")
        if "ladder" in things:
            street.asha.receives("Shall I keep track").tap("yes")
            street.skip_messages()
    street.asha.receives("nothing new")
    assert len(street.cases()) == 3


@pytest.mark.parametrize(
    ("name", "is_ravi"),
    [
        ("Ravi Kumar", True),
        ("~ Ravi 🌻", True),
        ("Ravi B-102", True),
        ("+91 98765 43210", True),
        ("Ravi Plumber", False),
        ("Meena", False),
    ],
)
def test_a_name_is_matched_only_where_it_is_plain_who_it_is(street_of, name, is_ravi):
    ravi = {"name": "Ravi Kumar", "home": "B-102", "phone": "+919876543210"}
    street = street_of({"name": "Asha"}, ravi, {"name": "Meena Rao"}, {"name": "Meena Shah"})
    sends(street.asha, LADDER.replace("Ravi", name)).receives("I read")
    street.asha.receives("Ravi Kumar: bring the ladder" if is_ravi else "can't match the names")


def test_dates_that_read_both_ways_follow_the_neighbourhood_and_it_says_so(street):
    sends(street.asha, "01/03/27, 09:00 - Asha: hello").receives("1 Mar", "3/2 as 3 February")


def test_a_file_that_is_no_export_is_explained(street):
    sends(street.asha, "milk, eggs").receives("not a chat export")
    street.asha.sends_file("bill.pdf", b"%PDF", "application/pdf").receives("can't use that kind")


def test_a_file_past_the_limit_is_refused(street):
    street.asha.sends_file("chat.zip", bytes(50_000_001)).receives("Without media")
