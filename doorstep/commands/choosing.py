"""How a command is told which person is meant, and that it may go ahead."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError

if TYPE_CHECKING:
    from core.neighbourhoods import Neighbourhood
    from core.people import Person

Home = Annotated[str | None, typer.Option(help="Their home, if two people have the name.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def find_person(neighbourhood: "Neighbourhood", name: str, home: str | None) -> "Person | None":
    from core.membership.references import answering_to, at_home, label

    people = answering_to(neighbourhood, name)
    if home:
        people = at_home(people, home)
    if len(people) > 1:
        options = "; ".join(label(neighbourhood, person) for person in people)
        raise InputError(
            f"More than one person is called {name!r}: {options}. "
            "Say which by the full name or with --home."
        )
    return people[0] if people else None


def the_person(neighbourhood: "Neighbourhood", name: str, home: str | None) -> "Person":
    if person := find_person(neighbourhood, name, home):
        return person
    where = f" at {home}" if home else ""
    raise InputError(f"Nobody{where} is called {name!r}. See `doorstep roster list`.")


def say(lines: Iterable[str], err: bool = False) -> None:
    from doorstep.commands.tables import plain

    for line in lines:
        typer.echo(plain(line), err=err)


def confirm(question: str, yes: bool) -> None:
    """Asks only on a terminal."""
    if not yes and sys.stdin.isatty() and not typer.confirm(question):
        typer.echo("Nothing was changed.")
        raise typer.Exit(1)
