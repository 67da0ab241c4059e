"""With Telegram and no Twilio, a number on the roster reaches nobody."""

import pytest

from core.effects import Save
from core.people import Person
from core.reach.job import switch_to
from core.reach.ways import Ways, those_reached
from tests.street import Street

NO_TWILIO = Ways(off=("whatsapp", "sms", "call"))
LAKSHMI = Person(
    id="lakshmi", name="Lakshmi", phone="+914023456789", channel="call", checkin="call"
)
PEOPLE = [
    {"name": "Meena", "roles": "secretary", "channel": "telegram"},
    {"name": "Asha", "channel": "telegram"},
]


@pytest.fixture
def street(tmp_path):
    with Street(PEOPLE, database=f"sqlite:///{tmp_path}/doorstep.db") as street:
        stage, channels = street.stage, street.stage.phones.channels

        def switch(ways):
            stage.phones.channels = [each for each in channels if each.name not in ways.off]
            street.restart()
            street.do(street.stage.apply(switch_to(ways)))

        street.switch = switch
        switch(NO_TWILIO)
        yield street


def plan_status(street):
    here = street.stage.neighbourhood
    (file,) = [
        f for f in street.stage.install.store.all_cases(here.id) if hasattr(f.case, "consent")
    ]
    return file.case.status(here, street.meena.id).key


def test_an_elder_whom_nothing_can_ring_is_asked_once_calls_are_set_up(street):
    street.do(street.stage.apply([Save(LAKSHMI)]))
    assert plan_status(street) == "reach.news.not_asked"
    street.at("2027-03-02T15:00")
    street.meena.receives("no way to reach Lakshmi", "Twilio")
    street.at("2027-03-20T15:00")
    street.is_quiet()

    street.switch(Ways())
    street.lakshmi.receives("a phone call at 9:00", "Is that all right?")
    assert plan_status(street) == "checkin.plan.status.asked"

    street.switch(NO_TWILIO)
    street.meena.receives("nobody can be rung", "No check-in or alarm can reach Lakshmi")


def test_nobody_is_said_to_have_been_asked_who_cannot_be(street):
    street.do(street.stage.apply([Save(Person(id="ravi", name="Ravi", phone="+919876543210"))]))
    street.asha.says("Ravi, can you buy milk tomorrow?").receives("I couldn't reach Ravi")
    street.asha.says("I'll pay the bill tomorrow", forwarded=True).receives("Who").tap("Ravi")
    street.asha.receives("no way to reach Ravi")

    both = those_reached(street.stage.neighbourhood, [street.meena.id, "ravi"], "import.asked")
    assert [part.values["names"] for part in both.values.values()] == [("Meena",), ("Ravi",)]


def test_texts_reach_only_the_countries_that_have_a_carrier():
    ways = Ways(off=("whatsapp", "call"), texts_to=("+91",))
    for phone, channels in (("+919876543210", ["sms"]), ("+971501234567", [])):
        routes = ways.routes(Person(id="son", name="Arjun", phone=phone))
        assert [route.channel for route in routes] == channels
