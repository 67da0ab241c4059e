"""What is worth a ringing phone."""

from core.messages import Form, Message, Urgency
from core.people import Address, Person


def usable_routes(person: Person) -> list[Address]:
    """Someone who is down for calls has a landline, unless they have asked for texts as well."""
    if person.channel != "call":
        return person.routes()
    return [
        route
        for route in person.routes()
        if route in person.linked or route.channel in ("call", *person.channel_order)
    ]


def routes_for(message: Message, person: Person) -> list[Address]:
    if message.text.key.startswith("desk.link."):
        return []  # a sign-in link goes where it was addressed: their next phone may be shared
    routes = usable_routes(person)
    if _worth_a_call(message, person):
        return routes
    return [route for route in routes if route.channel != "call"]


def waits_for_morning(message: Message, person: Person | None, route: Address) -> bool:
    """Quiet hours hold back routine messages, and calls that only stand in for a failed text."""
    if route.channel == "call" and route != message.via and person and not _prefers_calls(person):
        return message.urgency is not Urgency.ALARM
    return message.urgency is Urgency.ROUTINE


def _worth_a_call(message: Message, person: Person) -> bool:
    if message.urgency is Urgency.ALARM:
        return True
    if message.silent or message.form is not Form.NEW:
        return False
    if message.urgency is Urgency.REPLY:
        return message.awaited
    return _prefers_calls(person) or message.topic is not None


def _prefers_calls(person: Person) -> bool:
    return (person.channel_order or (person.channel,))[0] == "call"
