"""Changes to the roster, in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from bots.phrases.book import languages
from bots.phrases.wording import Wording
from core.membership.importing import Import
from core.membership.revision import COLUMNS, Revision
from core.messages import Phrase, audience_of, phrase
from core.people import PHONE_CHANNELS, Person
from core.reach.gaps import gaps
from doorstep.channels.ways import ways_of


def shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value or "")


def who(person: Person) -> str:
    details = ", ".join(filter(None, (person.home, person.phone)))
    return f"{person.name} ({details})" if details else person.name


def changes(revision: Revision) -> Iterator[str]:
    for person in revision.added:
        yield f"Add     {who(person)}: {shown(person.roles)}"
    for old, new in revision.changed:
        differences = (
            f"{column.replace('_', ' ')} {shown(was) or '(empty)'} → {shown(now) or '(empty)'}"
            for column in COLUMNS
            if (was := getattr(old, column)) != (now := getattr(new, column))
        )
        yield f"Change  {old.name}: {'; '.join(differences)}"
    for person in revision.removed:
        yield f"Remove  {who(person)}"


def notes(plan: Import, unused: Sequence[str]) -> Iterator[Phrase]:
    if unused:
        yield phrase("desk.people.note.unused", columns=", ".join(unused))
    for note in sorted(plan.notes):
        yield phrase("desk.people.note.row", row=note.row, text=note.text)
    for person in plan.people:
        if not person.phone and (person.checkin == "call" or person.channel in PHONE_CHANNELS):
            yield phrase("desk.people.note.no_number", name=person.name)
    yield from gaps(plan.revision.after, ways_of(plan.revision.before))
    spoken = {person.language for person in plan.people if person.language}
    if unspoken := sorted(spoken.difference(languages())):
        yield phrase("desk.people.note.unspoken", languages=", ".join(unspoken))
    if plan.missing and not plan.revision.removed:
        yield phrase("desk.people.note.kept", names=", ".join(map(who, plan.missing)))


def notes_in_english(plan: Import, unused: Sequence[str], now: datetime) -> Iterator[str]:
    yield from map(Wording(audience_of(None, None), now), notes(plan, unused))
    if plan.missing and not plan.revision.removed:
        yield "To remove them, add --remove-missing."
