import pytest

from core.messages import Message, Phrase, Urgency
from core.people import Address, Person
from core.reach.manners import routes_for, waits_for_morning

NUMBER = "+919876543210"
LANDLINE = Person(id="l", name="Lakshmi", phone=NUMBER, channel="call")
MOBILE = Person(id="a", name="Asha", phone=NUMBER)


@pytest.mark.parametrize(
    ("person", "message", "channels"),
    [
        (LANDLINE, {}, ["call"]),
        (LANDLINE, {"silent": True, "topic": "note"}, []),
        (LANDLINE, {"urgency": Urgency.REPLY}, []),
        (MOBILE, {}, ["whatsapp", "sms"]),
        (MOBILE, {"topic": "due"}, ["whatsapp", "sms", "call"]),
        (MOBILE, {"urgency": Urgency.ALARM}, ["whatsapp", "sms", "call"]),
    ],
)
def test_what_is_worth_a_call(person, message, channels):
    routes = routes_for(Message(text=Phrase("as_is"), **message), person)
    assert [route.channel for route in routes] == channels


@pytest.mark.parametrize(
    ("person", "urgency", "waits"),
    [
        (MOBILE, Urgency.CHOSEN, True),
        (MOBILE, Urgency.ALARM, False),
        (LANDLINE, Urgency.CHOSEN, False),
    ],
)
def test_a_failed_text_rings_nobody_at_night(person, urgency, waits):
    message = Message(text=Phrase("as_is"), urgency=urgency)
    assert waits_for_morning(message, person, Address("call", NUMBER)) is waits
