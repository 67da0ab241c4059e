"""Where check-ins would fail for want of a channel, and what the secretary can do about it."""

from core.membership.references import REFERENCES, answering_to, names_in
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Person
from core.reach.ways import Ways

MOST_NAMES = 8


def gaps(here: Neighbourhood, ways: Ways) -> list[Phrase]:
    people, found = here.once(_in_check_ins), []
    if "call" in ways.off and any(person.checkin == "call" for person in people):
        found.append(Phrase("reach.gap.calls"))
    if missed := [person.name for person in people if not ways.routes(person)]:
        more = [phrase("reach.gap.more", count=len(rest))] if (rest := missed[MOST_NAMES:]) else []
        found.append(phrase("reach.gap.people", names=[*missed[:MOST_NAMES], *more]))
    return found


def _in_check_ins(here: Neighbourhood) -> list[Person]:
    """The elders, and then those whom they name."""
    elders = [person for person in here.people.values() if person.checkin]
    names = (name for elder in elders for column in REFERENCES for name in names_in(elder, column))
    named = (person for name in dict.fromkeys(names) for person in answering_to(here, name))
    return list({person.id: person for person in (*elders, *named)}.values())
