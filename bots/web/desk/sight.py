"""Who may see which case. Whatever is not named here is seen only by the people in it."""

from core.cases import ANNOUNCED, CaseFile
from core.people import Person, Role

EVERYONE = frozenset(Role)
SECRETARIES = frozenset({Role.SECRETARY, Role.JOINT_SECRETARY})

OVERSEERS = {
    "checkin": SECRETARIES,
    "checkin_plan": SECRETARIES,
    "repair": SECRETARIES | {Role.COMMITTEE},
    "delivery": SECRETARIES | {Role.COORDINATOR},
}
"""Who sees every case of a kind, with its whole record."""


def holds(person: Person, roles: frozenset[Role]) -> bool:
    return not roles.isdisjoint(person.roles)


def overseen_by(person: Person) -> list[str]:
    return [kind for kind, roles in OVERSEERS.items() if holds(person, roles)]


def oversees(person: Person, file: CaseFile) -> bool:
    return holds(person, OVERSEERS.get(file.case.kind, frozenset()))


def may_open(person: Person, file: CaseFile) -> bool:
    return file.case.listed and (
        oversees(person, file)
        or person.id in file.case.standing().people
        or (ANNOUNCED in file.tags and holds(person, SECRETARIES))
    )
