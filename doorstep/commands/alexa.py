from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from doorstep.commands.choosing import Home, the_person
from doorstep.commands.options import Json, Which, add_group, print_json
from doorstep.commands.tables import plain


def register(app: typer.Typer) -> None:
    add_group(app, "alexa", "Set up the Alexa skill, and link Echos.", package, code, unlink)


def package(
    folder: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("doorstep-skill"),
    wildcard: Annotated[
        bool,
        typer.Option(help="Whether its certificate is a wildcard one, like *.example.org."),
    ] = True,
) -> None:
    """Write the skill for this install's public address, ready for `ask deploy`."""
    import json

    from bots.alexa.package import package as skill_package
    from doorstep.channels.alexa import endpoint
    from doorstep.settings import Settings

    address = endpoint(Settings.load())
    project = folder / "ask-resources.json"
    if folder.exists() and any(folder.iterdir()) and not project.exists():
        raise InputError(f"{folder} holds other files. Name a new or empty folder.")
    for name, content in skill_package(address, wildcard).items():
        file = folder / "skill-package" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    if not project.exists():
        profiles = {"default": {"skillMetadata": {"src": "./skill-package"}}}
        project.write_text(
            json.dumps({"askcliResourcesVersion": "2020-03-31", "profiles": profiles})
        )
    typer.echo(
        f"Wrote the skill for {address} to {folder}.\n"
        "Run `ask deploy` there, and put the skill's id in DOORSTEP_ALEXA_SKILL_ID."
    )


def code(name: str, home: Home = None, json: Json = False, neighbourhood: Which = None) -> None:
    """Make the code that links an Echo to this person's household."""
    from bots.alexa import NAME
    from bots.phrases.wording import Wording
    from core import ids
    from core.effects import Start
    from core.households import codes
    from core.messages import audience_of
    from doorstep.install import open_install

    with open_install() as install:
        here, now = install.neighbourhood(neighbourhood), install.clock()
        person, id = the_person(here, name, home), ids.new_id(now)
        wanted = codes.SpokenCode(person=person.id, channel=NAME, by_message=False)
        install.apply(here, [Start(wanted, id)])
        with install.store.transaction() as tx:
            made = tx.files(here.id, [id])[0].case
    assert isinstance(made, codes.SpokenCode)
    if json:
        print_json({"code": made.digits, "until": made.until})
    else:
        typer.echo(Wording(audience_of(here, person.id), now)(made.instructions()))


def unlink(name: str, home: Home = None, neighbourhood: Which = None) -> None:
    """Unlink this person's Echos from everyone who shares them."""
    from bots.alexa import NAME
    from core.households import devices
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = the_person(here, name, home)
        echos = devices.of(person, NAME)
        if not echos:
            raise InputError(f"No Echo is linked to {person.name}.")
        install.apply(here, map(devices.unlinked, echos))
    typer.echo(plain(f"No Echo is linked to {person.name} now."))
