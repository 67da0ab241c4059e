from collections.abc import Sequence
from typing import ClassVar

from core import ids
from core.effects import Effect, Favour, Tell
from core.jobs import Files, Heard, Job
from core.messages import Phrase
from core.neighbourhoods import Neighbourhood
from core.people import Address, Person
from core.reach.ways import open_routes


class SendDeskLink(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "send_desk_link"

    via: Address


def own_chats(person: Person, here: Neighbourhood) -> list[Address]:
    """Where a link can be read by this person and nobody else, best first."""
    written = (route for route in open_routes(here, person.id) if route.channel != "call")
    return [route for route in written if len(here.people_at(route)) == 1]


class DeskLinks(Job):
    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        if heard.reading.command != "desk":
            return None
        me, here, turn = heard.person, files.neighbourhood, heard.turn
        chats = own_chats(me, here)
        if not chats:
            return [Tell(me.id, Phrase("desk.link.no_own_chat"))]
        via = turn.sender if turn.sender in chats else chats[0]
        key = ids.keyed_id(turn.key)
        return [SendDeskLink(key=key, neighbourhood=here.id, person=me.id, via=via)]
