from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from doorstep.commands.choosing import Home, Yes, confirm, say, the_person
from doorstep.commands.options import Json, Which, add_group, print_json


def register(app: typer.Typer) -> None:
    add_group(app, "roster", "Import, list and remove people.", import_, list_, remove)


def import_(
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx file with a Name column.")],
    tab: Annotated[str | None, typer.Option(help="Which tab, if several hold a list.")] = None,
    remove_missing: Annotated[
        bool, typer.Option("--remove-missing", help="Remove people who are not in the sheet.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    yes: Yes = False,
    neighbourhood: Which = None,
) -> None:
    """Add and update people from a spreadsheet."""
    from adapters.roster.entries import HEADINGS
    from adapters.sheets.grids import MOST_BYTES
    from adapters.sheets.table import read_table
    from doorstep.install import open_install
    from doorstep.neighbourhood import roster_preview
    from doorstep.neighbourhood.roster_rows import plan_import

    with file.open("rb") as opened:
        table = read_table(opened.read(MOST_BYTES + 1), HEADINGS, tab)
    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        plan = plan_import(table.rows, here, install.clock(), remove_missing)
        if not plan.people:
            raise InputError("The sheet has headings, and nobody under them.")
        changes = list(roster_preview.changes(plan.revision))
        say([*changes, *roster_preview.notes_in_english(plan, table.unused, install.clock())])
        if dry_run or not changes:
            typer.echo("Nothing was changed." if changes else "The roster is already up to date.")
            return
        confirm("Apply these changes?", yes)
        # Someone may have joined, or chosen a language, while the question waited.
        if (latest := install.neighbourhood(neighbourhood)) is not here:
            plan = plan_import(table.rows, latest, install.clock(), remove_missing)
            if list(roster_preview.changes(plan.revision)) != changes:
                raise InputError("The roster changed meanwhile. Please import the sheet again.")
        done = plan.revision
        summary = (
            f"{len(done.added)} added, {len(done.changed)} changed, {len(done.removed)} removed"
        )
        install.apply(latest, done.effects())
    typer.echo(f"Done: {summary}.")


def list_(json: Json = False, neighbourhood: Which = None) -> None:
    """List the people."""
    from core.membership.revision import COLUMNS
    from doorstep.install import open_install

    with open_install() as install:
        people = list(install.neighbourhood(neighbourhood).people.values())
    joined = {person.id: tuple(at.channel for at in person.linked) for person in people}
    if json:
        print_json(
            [{key: getattr(p, key) for key in COLUMNS} | {"joined": joined[p.id]} for p in people]
        )
    elif not people:
        typer.echo("Nobody is on the roster yet. Add people with `doorstep roster import FILE`.")
    else:
        from doorstep.commands.tables import print_table
        from doorstep.neighbourhood.roster_preview import shown

        rows = (
            (
                p.name,
                p.home,
                p.phone,
                p.roles,
                f"{p.checkin or ''} {p.checkin_at or ''}",
                joined[p.id],
            )
            for p in people
        )
        print_table(
            ("Name", "Home", "Phone", "Roles", "Check-in", "Joined on"),
            ([shown(cell) for cell in row] for row in rows),
        )


def remove(name: str, home: Home = None, yes: Yes = False, neighbourhood: Which = None) -> None:
    """Take someone off the roster, and hand on their open duties."""
    from core.membership.revision import Revision
    from doorstep.install import open_install
    from doorstep.neighbourhood import roster_preview

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = the_person(here, name, home)
        say(roster_preview.changes(Revision(here, removed={person.id})))
        confirm("Apply these changes?", yes)
        here = install.neighbourhood(neighbourhood)
        install.apply(here, Revision(here, removed={person.id}).effects())
    say([f"{person.name} is off the roster."])
