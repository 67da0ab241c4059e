"""Whom some words are about, and who may speak for her."""

from datetime import date

from core.checkins import carers
from core.checkins.checkin import CheckIn
from core.checkins.plan import Plan, plan_id
from core.jobs import Files, cases_tagged
from core.people import SECRETARIES, Person

WORDS_SEARCHED = 12


def plan_of(elder: str, files: Files) -> Plan | None:
    file = files.get(plan_id(elder))
    return file.case if file and isinstance(file.case, Plan) and not file.case.dropped else None


def open_checkins(elder: str, files: Files) -> dict[str, CheckIn]:
    """Oldest first."""
    mine = [pair for pair in cases_tagged(files, elder, CheckIn).items() if pair[1].elder == elder]
    return dict(sorted(mine, key=lambda pair: pair[1].day))


def named_in(words: str, files: Files) -> list[Person]:
    parts = words.replace("'s", "").replace("’s", "").split()[:WORDS_SEARCHED]
    for length in (3, 2, 1):
        for start in range(len(parts) - length + 1):
            if found := files.neighbourhood.named(" ".join(parts[start : start + length])):
                return found
    return []


def living_at(place: str | None, files: Files) -> list[Person]:
    """For "B-102", "b102" or "flat B-102". Whoever has check-ins comes first."""
    if not place:
        return []
    meant = {_plain(place), _plain(place.split()[-1])} - {""}
    people = files.neighbourhood.people.values()
    found = (person for person in people if person.home and _plain(person.home) in meant)
    return sorted(found, key=lambda person: person.checkin is None)


def _plain(home: str) -> str:
    return "".join(filter(str.isalnum, home)).casefold()


def in_my_care(me: Person, files: Files) -> list[Person]:
    """Those whose contact I am."""
    plans = cases_tagged(files, me.id, Plan).values()
    return [files.neighbourhood.people[plan.elder] for plan in plans if plan.contact == me.id]


def may_decide_for(me: Person, elder: Person, files: Files) -> bool:
    return me.has_role(*SECRETARIES) or me.id in (
        elder.id,
        *carers.contacts(files.neighbourhood, elder),
    )


def today_of(person: Person, files: Files) -> date:
    return files.now.astimezone(files.neighbourhood.zone_of(person.id)).date()
