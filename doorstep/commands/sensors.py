"""Adding, listing and removing sensors."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from core.errors import InputError
from doorstep.commands.choosing import Home, say, the_person
from doorstep.commands.options import Json, Which, add_group, print_json

if TYPE_CHECKING:
    from adapters.store.store import SqlStore
    from core.evidence.sensor import Provider, Use
    from core.people import Person

Owner = Annotated[str, typer.Option(help="Whose it is. They are asked to agree.")]
_USES = {
    "webhook": ("proof", "presence", "porch"),
    "home-assistant": ("proof", "presence", "tv"),
    "ring": ("porch", "proof"),
    "frigate": ("porch", "proof"),
    "bee": ("speech",),
}
"""The first is the usual one."""
_IDS = {
    "home-assistant": (r"media_player\.\w+", "the TV's entity id, such as media_player.fire_tv"),
    "ring": (r".{1,300}", "the camera's name in the Ring app"),
    "frigate": (r"[\w-]{1,100}", "the camera's name in Frigate, such as front_door"),
    "bee": (r".{0,100}", "the speaker label that Bee gives its wearer alone"),
}


def register(app: typer.Typer) -> None:
    about = "Add, list and remove devices that prove promises and watch porches."
    add_group(app, "sensors", about, add, list_, remove)


def add(
    name: Annotated[str, typer.Argument(help='What its owner calls it, such as "pill box".')],
    owner: Owner,
    source: Annotated[
        Literal["webhook", "home-assistant", "ring", "frigate", "bee"],
        typer.Option("--from", help="How its signals arrive."),
    ] = "webhook",
    use: Annotated[
        Literal["proof", "presence", "porch", "tv", "speech"] | None,
        typer.Option(help="What it is for. Default: the usual use of its --from."),
    ] = None,
    id: Annotated[
        str, typer.Option(help="What Ring, Frigate or Bee calls it; a TV's entity.")
    ] = "",
    home: Home = None,
    json: Json = False,
    neighbourhood: Which = None,
) -> None:
    """Ask someone to pair a device with their home."""
    from core.effects import Start
    from core.evidence.overheard import is_one_voice
    from core.evidence.sensor import LONGEST_NAME, Provider, Sensor, Use, address_tag
    from core.ids import keyed_id
    from doorstep.channels.ways import ways_of
    from doorstep.install import open_install
    from doorstep.sensors.paired import every_sensor
    from doorstep.settings import Settings
    from doorstep.settings.sensors import SensorSettings

    name, provider, purpose = " ".join(name.split()), Provider(source), Use(use or _USES[source][0])
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A sensor's name needs 1 to {LONGEST_NAME} characters.")
    address, settings = _address(provider, purpose, id.strip()), SensorSettings.load()
    if provider is Provider.BEE and address and not is_one_voice(address):
        raise InputError(f"Bee may call anyone {address!r}, not its wearer alone. Leave out --id.")
    if lacking := settings.lacking_for(provider, purpose is Use.TV):
        raise InputError(f"Set {' and '.join(lacking)} first; see docs/sensors.md.")
    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = the_person(here, owner, home)
        if not ways_of(here).routes(person):
            raise InputError(
                f"No channel that is set up reaches {person.name}, who must agree. "
                "Run `doorstep invite` first or, for a phone number, set up Twilio."
            )
        if provider is Provider.RING:
            address = _ring_device(install.store, person, address)
        others = [other for _, _, other in every_sensor(install.store)]
        if provider is Provider.BEE and any(other.provider is provider for other in others):
            raise InputError("There is a Bee already, and an install hears one wearer.")
        if install.store.tagged_anywhere(address_tag(provider, address)):
            raise InputError(f"{id.strip()} has been added already. See `doorstep sensors list`.")
        for other in others:
            if (other.owner, other.name.casefold()) == (person.id, name.casefold()):
                raise InputError(f"{person.name} already has a sensor called {name!r}.")
        how = {}
        if provider in (Provider.WEBHOOK, Provider.HOME_ASSISTANT) and purpose is not Use.TV:
            for other in others:
                if other.secret_digest:
                    settings.secret_of(other)  # all must have the one key
            base = (Settings.load().public_url or "http://127.0.0.1:8080").rstrip("/")
            secret = settings.new_secret(provider, address)
            how = {"url": f"{base}/sensors/{provider}/{address}", "secret": secret}
        sensor = Sensor(
            owner=person.id,
            name=name,
            use=purpose,
            provider=provider,
            address=address,
            secret_digest=keyed_id(how["secret"]) if how else "",
        )
        install.apply(here, [Start(sensor)])
    if json:
        return print_json({"name": name, "owner": person.name, **how})
    say([f"{person.name} is being asked. “{name}” counts for nothing until they press yes."])
    if how:
        say([f"Send its signals to: {how['url']}", f"Its secret, shown once: {how['secret']}"])


def _address(provider: "Provider", use: "Use", id: str) -> str:
    from core.ids import new_secret

    if use not in _USES[provider]:
        raise InputError(f"With --from {provider}, --use is one of: {', '.join(_USES[provider])}.")
    if provider in ("webhook", "home-assistant") and use != "tv":
        if id:
            raise InputError("This sensor gets an address of its own, so leave out --id.")
        return new_secret()
    pattern, what = _IDS[provider]
    if not re.fullmatch(pattern, id):
        raise InputError(f"--id must be {what}.")
    return id


def _ring_device(store: "SqlStore", owner: "Person", name: str) -> str:
    from core.evidence.ring_link import RingLink, links_tag

    cases = (file.case for _, file in store.tagged_anywhere(links_tag(owner.id)))
    names = {k: v for link in cases if isinstance(link, RingLink) for k, v in link.devices.items()}
    if not names:
        raise InputError(f"{owner.name} must link their Ring account first; see docs/sensors.md.")
    found = [id for id in names if name.casefold() in (id.casefold(), names[id].casefold())]
    if len(found) != 1:
        known = ", ".join(f"{each!r} ({id})" for id, each in names.items())
        raise InputError(f"--id must be one of {owner.name}'s Ring cameras: {known}.")
    return found[0]


def list_(json: Json = False, neighbourhood: Which = None) -> None:
    """List the sensors, and whether each is paired and online."""
    from doorstep.commands.tables import print_table
    from doorstep.install import open_install
    from doorstep.sensors.paired import every_sensor

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        rows = [
            (
                each.name,
                here.name_of(each.owner),
                each.provider.value,
                each.use.value,
                each.condition,
            )
            for home, _, each in every_sensor(install.store)
            if home == here.id
        ]
    columns = ("name", "owner", "from", "use", "state")
    if json:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif rows:
        print_table([column.title() for column in columns], rows)
    else:
        typer.echo("There are no sensors yet. Add one with `doorstep sensors add`.")


def remove(
    name: str,
    owner: Annotated[str, typer.Option(help="Whose it is.")],
    home: Home = None,
    neighbourhood: Which = None,
) -> None:
    """Stop listening to a sensor. Its owner is told."""
    from core.effects import Send, Tell
    from core.evidence.sensor import Unpair
    from core.messages import phrase
    from doorstep.install import open_install
    from doorstep.sensors.paired import every_sensor

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        person = the_person(here, owner, home)
        for _, id, sensor in every_sensor(install.store):
            if (sensor.owner, sensor.name.casefold()) == (person.id, name.strip().casefold()):
                told = Tell(person.id, phrase("sensor.status.removed", name=sensor.name))
                install.apply(here, [Send(id, Unpair()), told])
                return say([f"“{sensor.name}” is removed."])
    raise InputError(f"{person.name} has no sensor called {name!r}. See `doorstep sensors list`.")
