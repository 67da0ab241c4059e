"""What a person can ask for in chat, done for them by whoever keeps the install."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from core.errors import InputError
from doorstep.commands.choosing import Home, Yes, confirm, find_person, say, the_person
from doorstep.commands.options import Which, add_group, print_json

if TYPE_CHECKING:
    from core.neighbourhoods import Neighbourhood
    from core.people import Person
    from doorstep.install import Install


def register(app: typer.Typer) -> None:
    add_group(app, "person", "One person's settings and data.", set_, data, forget)


def set_(
    name: str,
    setting: Literal["language", "zone", "quiet", "channels"],
    value: Annotated[list[str], typer.Argument(help="Such as Hindi, London or 21:00-08:00.")],
    home: Home = None,
    neighbourhood: Which = None,
) -> None:
    """Set someone's language, time zone, quiet hours or order of channels."""
    from bots.phrases.wording import Wording
    from core.effects import Save
    from core.membership.preferences import Preference, describe
    from core.messages import audience_of
    from doorstep.install import open_install
    from doorstep.jobs.membership import choose

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = choose(the_person(here, name, home), Preference(setting), " ".join(value))
        install.apply(here, [Save(person)])
        reader = person.id if setting == "language" else None
        words = Wording(audience_of(here, reader), install.clock())
    say([f"{person.name}: {words(describe(Preference(setting), person, here))}"])


def data(name: str, home: Home = None, neighbourhood: Which = None) -> None:
    """Print, as JSON, all that is stored about someone."""
    from adapters.store.holdings import holdings_of
    from bots.phrases.wording import Wording
    from core.membership.references import posts_of
    from core.messages import audience_of
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = _present_or_former(install, here, name, home)
        held = holdings_of(install.store, here.id, person)
        audience = audience_of(here, person.id)
        words = Wording(audience, install.clock())
    cases = [
        {
            "id": file.id,
            "kind": file.case.kind,
            "opened": file.opened_at,
            "status": words(file.case.status(here, person.id)),
            "details": file.case if file.case.owners() == (person.id,) else None,
        }
        for file in held.cases
    ]
    print_json(
        {
            "neighbourhood": here.name,
            "person": person,
            "named_by": [
                {"as": post, "name": other.name} for post, other in posts_of(person, here)
            ],
            "cases": cases,
            "ledger": held.steps,
            "messages": [{"at": at, "text": Wording(audience, at)(m)} for at, m in held.messages],
        }
    )


def forget(
    name: str,
    home: Home = None,
    also: Annotated[
        list[str] | None, typer.Option(help="A nickname or other spelling to erase too.")
    ] = None,
    yes: Yes = False,
    neighbourhood: Which = None,
) -> None:
    """Erase someone for good, whether they are on the roster or were removed from it."""
    import sys

    from core.membership import forgetting
    from core.membership.nicknames import also_called
    from core.membership.revision import Revision
    from doorstep.errands.people import erase_now
    from doorstep.install import open_install
    from doorstep.neighbourhood import roster_preview

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = _present_or_former(install, here, name, home)
        if not (yes or sys.stdin.isatty()):
            raise InputError(f"Erasing {person.name} cannot be undone. Add --yes to go ahead.")
        say(roster_preview.changes(Revision(here, removed={person.id})))
        confirm("Erase all that is stored about them? This cannot be undone.", yes)
        here = install.neighbourhood(neighbourhood)
        person = here.people.get(person.id, person)
        named = also_called(person, also or ())
        install.apply(here, forgetting.forget(here, named))
        erase_now(install, forgetting.Erase(neighbourhood=here.id, person=named))
    say([f"{person.name} is erased. Take them off your sheet too, or an import adds them back."])


def _present_or_former(
    install: "Install", here: "Neighbourhood", name: str, home: str | None
) -> "Person":
    from adapters.store.holdings import former_people
    from core.neighbourhoods import Neighbourhood

    everyone = (*here.people.values(), *former_people(install.store, here.id))
    ever = Neighbourhood(here.id, here.name, here.zone.key, here.settings, everyone)
    exact = [person for person in here.named(name) if person.name.casefold() == name.casefold()]
    return (find_person(here, name, home) if exact else None) or the_person(ever, name, home)
