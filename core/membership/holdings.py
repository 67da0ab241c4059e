""" "Send me my data": what is stored about a person, and how it is told to them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, ClassVar

from msgspec import Struct

from core.cases import CaseFile
from core.effects import Favour
from core.membership.preferences import settings_of
from core.membership.references import REFERENCES, posts_of
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Person

CASES_IN_A_MESSAGE = 25
_DETAILS = ("name", "phone", "home", "free", "checkin_at", *REFERENCES, "trades", "opted_out")


class SendData(Favour, frozen=True, kw_only=True):
    name: ClassVar[str] = "send_data"


class Step(Struct, frozen=True):
    """A ledger entry. It has facts only if the case is the person's own."""

    at: str
    event: str
    case: str | None
    facts: dict[str, Any]


class Holdings(Struct, frozen=True):
    person: Person
    cases: list[CaseFile]
    steps: list[Step]
    messages: list[tuple[datetime, Phrase]]


def in_messages(held: Holdings, neighbourhood: Neighbourhood) -> Iterator[Phrase]:
    person = held.person
    details = [
        *(
            phrase(f"privacy.data.field.{field}", value=value)
            for field in _DETAILS
            if (value := getattr(person, field))
        ),
        phrase(
            "privacy.data.roles", roles=(Phrase(f"member.role.{r.value}") for r in person.roles)
        ),
        *([Phrase(f"privacy.data.checkin.{person.checkin}")] if person.checkin else []),
        *(
            phrase("privacy.data.post", post=Phrase(f"member.post.{column}"), name=other.name)
            for column, other in posts_of(person, neighbourhood)
        ),
        *(phrase("privacy.data.linked", channel=at.channel, id=at.id) for at in person.linked),
        *settings_of(person, neighbourhood),
    ]
    yield phrase(
        "privacy.data.details",
        place=neighbourhood.name,
        details=details,
        cases=len(held.cases),
        steps=len(held.steps),
        messages=len(held.messages),
    )
    lines = [file.case.status(neighbourhood, person.id) for file in held.cases]
    for start in range(0, len(lines), CASES_IN_A_MESSAGE):
        yield phrase("privacy.data.cases", cases=lines[start : start + CASES_IN_A_MESSAGE])
