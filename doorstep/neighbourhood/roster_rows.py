"""Roster rows, from a sheet or from a `play` script, through one set of rules."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any

from msgspec.structs import replace

from adapters.roster.cells import rules
from adapters.roster.entries import HEADINGS, read_entries
from adapters.sheets.table import Row, tidy
from core.availability import Availability
from core.errors import InputError
from core.membership.importing import Import
from core.membership.revision import COLUMNS
from core.neighbourhoods import General, Neighbourhood
from core.people import RosterRow
from core.readings import Circumstances
from intents.times.availability import read_availability


def _free_times(here: Neighbourhood, now: datetime) -> Callable[[str], Availability]:
    circumstances = Circumstances(now=now.astimezone(here.zone), dates=here.policy(General).dates)

    @cache
    def read(cell: str) -> Availability:
        free = read_availability(cell, circumstances)
        if free is None or free.dated:  # a sheet does not say when its "tomorrow" was written
            raise InputError(
                f"{cell!r} is not a usual week's free time. Write it like Mon-Fri 10:00-12:00; Sat"
            )
        return free

    return read


def plan_import(
    rows: Sequence[Row],
    neighbourhood: Neighbourhood,
    now: datetime,
    remove_missing: bool = False,
    called: str = "Row",
    by: str | None = None,
) -> Import:
    """Raises InputError with every problem, if there is any."""
    read = _free_times(neighbourhood, now)
    free_times: dict[str, Availability] = {}

    def read_free(cell: str) -> str:
        free_times[words := cell.replace("\n", "; ")] = read(cell)
        return words

    cell_rules = rules(neighbourhood.policy(General).country) | {"free": read_free}
    entries, problems = read_entries(rows, cell_rules)
    plan = Import(entries, neighbourhood, now, remove_missing, by)
    if problems := sorted({*problems, *plan.problems}):
        lines = (f"{called} {problem.row}: {problem.text}." for problem in problems)
        raise InputError("\n".join(("Nothing was changed. Please mend this first:", *lines)))
    # Left to the commit, reading these again would keep every alarm waiting.
    people = plan.revision.after.people
    for id, person in people.items():
        if person.free != person.availability_from and (free := free_times.get(person.free or "")):
            people[id] = replace(person, availability=free, availability_from=person.free)
    return plan


def rows_from_objects(
    objects: Sequence[Mapping[str, Any]], neighbourhood: Neighbourhood
) -> list[RosterRow]:
    rows = []
    for number, each in enumerate(objects, 1):
        values = list(each.values())
        cells = {column: _cell(values[at]) for column, at in HEADINGS.places(list(each)).items()}
        if not HEADINGS.suffice(cells):
            raise InputError(f"Person {number} has no name.")
        rows.append(Row(number, cells))
    plan = plan_import(rows, neighbourhood, datetime.now(UTC), called="Person")
    return [RosterRow(**{key: getattr(person, key) for key in COLUMNS}) for person in plan.people]


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(map(_cell, value))
    return "" if value is None else tidy(str(value))
