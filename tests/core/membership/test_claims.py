"""A secretary cannot become a resident, and a resident who loses her phone is not shut out."""

import re

import pytest
from msgspec.structs import replace

from core.effects import Save
from core.membership.claims import proposed
from core.membership.invitations import invitation
from core.membership.revision import Revision, amended
from core.people import PHONE, Address, Person
from core.reach.job import switch_to
from core.reach.ways import Ways
from core.turns import Join, Tap, Words
from doorstep.rehearsal.phones import Phones

OLD, NEW = "+919876543210", "+919000000009"
MEENA = {"name": "Meena", "roles": "secretary"}
RAVI = {"name": "Ravi", "roles": "volunteer"}
ASHA = {"name": "Asha", "phone": OLD, "home": "A-1"}
WAYS = {"phone": Address("whatsapp", NEW), "account": Address("telegram", "9")}


@pytest.fixture
def sent(monkeypatch):
    """What each address was sent, by its id."""
    by_address, show = {}, Phones.show

    def noting(phones, delivery):
        ref = show(phones, delivery)
        by_address.setdefault(delivery.address.id, []).append(phones.shown[-1])
        return ref

    monkeypatch.setattr(Phones, "show", noting)
    return by_address


def comes_from(street, address, body):
    body = Words(body) if isinstance(body, str) else body
    street.do(street.stage.take(replace(street.stage.turn("Meena", body), sender=address)))


def set_phone(street, name, phone, by="Meena"):
    here, person = street.stage.neighbourhood, amended(street.stage.person(name), {"phone": phone})
    street.do(street.stage.apply(Revision(here, [person], by=by and street[by].id).effects()))


def add(street, way, name="Asha"):
    if way == "phone":
        return set_phone(street, name, NEW)
    street.meena.says(f"/invite {name}")
    code = re.search(r"/start (\w+)", street.meena.receives("invitation").text)[1]
    comes_from(street, WAYS[way], Join(code))
    street.unread = [shown for shown in street.unread if "earlier phone" not in shown.text]


@pytest.mark.parametrize("way", WAYS)
def test_a_new_address_sees_nothing_approves_nothing_and_can_be_refused(street_of, sent, way):
    street, theirs = street_of(MEENA, ASHA), WAYS[way]
    done = street.asha.says("I'll collect the biopsy report on Friday").receives().button("done")
    street.asha.says("/about I have lupus").receives()
    add(street, way)
    asked = street.asha.receives("Is it yours?", "Thu 4 Mar")
    tries = ("/list", "/notes", "/mydata", "/desk", "/link", "/start", "yes", "/list gas leak")
    for body in (*tries, "done", "/forgetme", Tap(done), Tap(asked.button("yes"))):
        comes_from(street, theirs, body)
    assert all("earlier phone" in shown.text for shown in sent[theirs.id])
    assert street.case("biopsy")["state"] == "open"
    street.skip_messages()

    asked.tap("no").receives("refused")
    street.meena.receives("Asha said no")
    street.at("2027-03-04T16:00")
    assert theirs not in street.stage.person("Asha").addresses()
    assert street.stage.person("Asha").phone == OLD
    comes_from(street, theirs, "/list")
    assert sent[theirs.id][-1].to is None
    street.skip_messages()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("answers", [True, False])
def test_a_yes_or_three_days_of_silence_lets_it_in(street_of, sent, way, answers):
    street, theirs = street_of(MEENA, ASHA), WAYS[way]
    street.asha.says("I'll collect the report on Saturday").receives("Noted")
    add(street, way)
    asked = street.asha.receives("Is it yours?")
    if answers:
        asked.tap("yes")
    else:
        street.at("2027-03-04T14:59")
        assert sum("Is it yours?" in shown.text for shown in street.unread) == 2
        assert theirs not in street.stage.person("Asha").addresses()
        street.at("15:00")
    assert "works for everything" in sent[theirs.id][-1].text
    comes_from(street, theirs, "/list")
    assert "collect the report" in sent[theirs.id][-1].text
    street.skip_messages()


@pytest.mark.parametrize("channel", ["call", "whatsapp"])
def test_check_ins_and_calls_for_help_work_on_the_new_phone_meanwhile(street_of, sent, channel):
    way = "call" if channel == "call" else "message"
    street = street_of(MEENA, RAVI, ASHA | {"checkin": way, "channel": channel})
    street.asha.receives().tap("yes")
    set_phone(street, "Asha", NEW)
    street.at("09:00")
    (morning,) = sent[NEW]
    assert morning.channel == channel
    comes_from(street, Address(channel, NEW), Tap(morning.buttons[0].data))
    assert street.cases("checkin")[0]["state"] == "done"
    street.skip_messages()
    comes_from(street, Address(channel, NEW), "Help, I have fallen")
    street.ravi.receives("Asha")
    street.skip_messages()


def test_a_volunteer_is_alerted_on_both_phones(street_of, sent):
    street = street_of(MEENA, RAVI, ASHA)
    set_phone(street, "Ravi", NEW)
    street.skip_messages()
    street.asha.says("Help, I have fallen")
    assert sum(shown.to == street.ravi.id for shown in street.unread) == 2
    comes_from(street, WAYS["phone"], Tap(sent[NEW][0].buttons[0].data))
    assert any("Ravi" in s.text and s.to == street.asha.id for s in street.unread[-2:])
    street.skip_messages()


def test_one_message_from_the_roster_phone_is_enough_and_clearing_it_first_is_no_way_round(
    street_of,
):
    street = street_of(MEENA)
    street.do(street.stage.apply([Save(Person(id="a" * 23, name="Asha", phone=OLD))]))
    comes_from(street, Address("sms", OLD), "Good morning")
    set_phone(street, "Asha", None)
    street.asha.receives("take your phone number off")
    set_phone(street, "Asha", NEW)
    asked = street.asha.receives(NEW)
    set_phone(street, "Asha", OLD)
    comes_from(street, Address("sms", OLD), Tap(asked.button("yes")))
    street.asha.receives("no longer waiting")
    street.at("2027-03-05T15:00")
    assert street.stage.person("Asha").phone == OLD


def test_a_number_given_before_she_came_is_shown_to_her(street_of):
    street = street_of(MEENA)
    street.do(street.stage.apply([Save(Person(id="a" * 23, name="Asha"))]))
    set_phone(street, "Asha", NEW)
    assert street.stage.person("Asha").phone == NEW
    add(street, "account")
    street.asha.receives("Welcome")
    street.asha.receives("I also have", NEW).tap("no").receives("refused")
    street.meena.receives("Asha said no")
    assert street.stage.person("Asha").addresses() == (WAYS["account"],)


@pytest.mark.parametrize("answer", ["yes", "no", None])
def test_an_account_given_before_she_came_is_put_once_to_her_own_phone(street_of, sent, answer):
    street, theirs = street_of(MEENA), WAYS["account"]
    asha = proposed(Person(id="a" * 23, name="Asha", phone=OLD), theirs)
    street.do(street.stage.apply([Save(asha)]))
    comes_from(street, Address("sms", OLD), "/list")
    (asked,) = [shown for shown in sent[OLD] if shown.text.startswith("Asha, I also have")]
    if answer:
        comes_from(street, Address("sms", OLD), Tap(asked.buttons[answer == "yes"].data))
    street.at("2027-03-05T15:00")
    assert sum(shown.text.startswith("Asha, I also have") for shown in street.unread) == 1
    assert theirs.id not in sent
    asha = street.stage.person("Asha")
    assert (asha.phone, asha.linked) == (OLD, () if answer == "no" else (theirs,))
    street.skip_messages()


def test_one_address_waits_for_each_channel_and_giving_it_again_does_not_restart_it():
    asha = Person(id="a", name="Asha", phone=OLD, heard=True)
    first, account, second = Address(PHONE, NEW), WAYS["account"], Address(PHONE, "+919000000008")
    waiting = proposed(proposed(asha, first), account)
    assert [claim.way for claim in waiting.claims] == [first, account]
    assert proposed(waiting, first) == waiting
    assert [claim.way for claim in proposed(waiting, second).claims] == [account, second]


def test_quiet_hours_cannot_hide_the_question(street_of):
    street = street_of(MEENA, ASHA, now="2027-03-01T23:00")
    set_phone(street, "Asha", NEW)
    street.asha.receives("Is it yours?")


def test_the_command_line_is_believed_at_once(street_of):
    street = street_of(MEENA, ASHA)
    set_phone(street, "Asha", NEW, by=None)
    street.do(street.stage.apply([invite := invitation(street.asha.id, street.stage.now)]))
    comes_from(street, WAYS["account"], Join(invite.code))
    street.asha.receives("Welcome")
    assert set(WAYS.values()) <= set(street.stage.person("Asha").addresses())


def test_a_new_address_is_told_when_the_earlier_phone_cannot_be_asked(street_of, sent):
    street, theirs = street_of(MEENA, ASHA), WAYS["account"]
    street.asha.says("/list").receives()
    add(street, "account")
    assert "I am asking" in sent[theirs.id][-1].text
    hers = tuple(route.channel for route in street.stage.person("Asha").routes())
    street.do(street.stage.apply(switch_to(Ways(off=hers))))
    comes_from(street, theirs, "/list")
    assert "no way to reach Asha's earlier phone" in sent[theirs.id][-1].text
    street.skip_messages()
