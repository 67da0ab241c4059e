"""The desk's Health page: what `doorstep doctor` knows, in a secretary's words."""

from collections.abc import Iterator

from adapters.store.notes import SqlNotes
from bots.meter import spent_today
from bots.web.desk.ports import Finding, Health
from core.membership.preferences import channel_name
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import SECRETARIES
from core.reach.gaps import gaps
from doorstep.channels.connection import Wiring
from doorstep.channels.ways import ways_of
from doorstep.health import doctor
from doorstep.reading.aids import Aids


async def health(wiring: Wiring, here: Neighbourhood, check_channels: bool) -> Health:
    install = wiring.install
    channels = [channel_name(one.name) for each in wiring.connections for one in each.channels]
    problems = [
        phrase(f"watchdog.problem.{each.ailment.name.lower()}", channel=each.channel)
        for each in await wiring.problems()
        if each.neighbourhood in (None, here.id)
    ]
    problems += [] if channels else [Phrase("desk.health.no_channel")]
    findings: list[Finding] = [("problem", each, "") for each in problems]
    findings = findings or [("ok", Phrase("desk.health.running"), "")]
    # The full check names every neighbourhood's groups, and none may see another's.
    alone = len(await install.store.run(install.store.neighbourhood_names)) == 1
    if check_channels and alone:
        found = await doctor.examine()
        findings += ((level, phrase("as_is", text=what), mend) for level, what, mend in found)
    else:
        findings += _at_a_glance(here)
    mode = [*_mode(), *([phrase("desk.health.channels", channels=channels)] if channels else ())]
    spent = await spent_today(SqlNotes(install.store, install.clock), here, install.clock())
    return Health(findings, mode, spent, alone)


def _at_a_glance(here: Neighbourhood) -> Iterator[Finding]:
    yield from ((f.level, Phrase("desk.health.disk"), "") for f in doctor.disk() if f.level != "ok")
    ways = ways_of(here)
    reached = sum(bool(ways.routes(person)) for person in here.people.values())
    counted = phrase("desk.health.reached", reached=reached, all=len(here.people))
    yield "ok" if reached else "warning", counted, ""
    yield from (("warning", gap, "") for gap in gaps(here, ways))
    if not any(map(ways.routes, here.with_role(*SECRETARIES))):
        yield "warning", Phrase("desk.health.no_secretary"), ""


def _mode() -> Iterator[Phrase]:
    aids = Aids.load()
    if aids.models:
        models = (
            phrase("desk.health.hosted" if each.hosted else "desk.health.local", model=str(each))
            for each in aids.endpoints
        )
        yield phrase("desk.health.models", most=aids.models.per_hour, models=models)
    else:
        yield Phrase("desk.health.rules")
    yield Phrase("desk.health.voice" if aids.whisper else "desk.health.no_voice")
