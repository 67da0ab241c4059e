"""The checks behind `doorstep doctor`."""

import shutil
from collections.abc import Awaitable, Iterator
from datetime import datetime, timedelta

from adapters.store.notes import SqlNotes
from bots.phrases.wording import Wording
from core.errors import InputError
from core.messages import audience_of
from core.neighbourhoods import General, Neighbourhood
from core.people import Role
from core.reach.gaps import gaps
from doorstep.channels import PLATFORMS, sensors
from doorstep.channels.ways import ways_of
from doorstep.health import monitor
from doorstep.health.findings import Finding
from doorstep.install import Install, open_install
from doorstep.reading import aids
from doorstep.settings import data_folder, shared_limits
from doorstep.upkeep import UPKEEP

LITTLE_SPACE = 500 * 10**6
NO_SPACE = 50 * 10**6
LATE = timedelta(minutes=5)


async def examine() -> list[Finding]:
    try:
        with open_install() as install:
            findings = [*disk(), *_store(install), *await _checked(_monitor(install))]
            channels = [
                each
                for platform in PLATFORMS
                if platform is not sensors
                for each in await _checked(platform.check(install))
            ]
            for part in (sensors, *UPKEEP):  # they reach nobody
                findings += await _checked(part.check(install))
    except (InputError, OSError) as error:
        mend = (
            f"Check that {data_folder()} can be written to, and DOORSTEP_DATABASE_URL if it is set."
        )
        return [Finding("problem", f"Doorstep cannot open its data: {error}", mend)]
    if not channels:
        mend = (
            "Make a bot with @BotFather on Telegram, and put its token in DOORSTEP_TELEGRAM_TOKEN."
        )
        channels = [Finding("problem", "No channel is set up, so nobody can be reached", mend)]
    findings += await _checked(shared_limits.check())
    return findings + channels + await _checked(aids.check())


async def _checked(check: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await check
    except InputError as error:
        return [Finding("problem", str(error), "Correct the setting, and run this again.")]


async def _monitor(install: Install) -> list[Finding]:
    """It sends no ping of its own, which would hide a Doorstep that has stopped."""
    notes = SqlNotes(install.store, install.clock)
    if monitor.monitor_url() is None:
        places = install.store.neighbourhoods()
        if not any(person.checkin for here in places for person in here.people.values()):
            return []
        what = "Check-ins are on, and no outside monitor would notice if this computer stopped"
        return [Finding("warning", what, "Run `doorstep monitor`.")]
    if await notes.get(monitor.DRILL, bool):
        return [Finding("warning", "Pings to the outside monitor are stopped for a drill")]
    if await notes.get(monitor.PINGED, bool):
        return [Finding("ok", "The outside monitor is being pinged")]
    mend = "Keep `doorstep serve` running, see what /healthz says, and run `doorstep monitor`."
    return [Finding("warning", "The outside monitor has had no ping for some minutes", mend)]


def disk() -> Iterator[Finding]:
    folder = data_folder()
    free = shutil.disk_usage(folder).free
    what = f"{free // 10**6:,} MB is free for {folder}"
    if free < LITTLE_SPACE:
        mend = "Free some space. On a full disk Doorstep can take no new messages."
        yield Finding("problem" if free < NO_SPACE else "warning", f"Only {what}", mend)
    else:
        yield Finding("ok", what)


def _store(install: Install) -> Iterator[Finding]:
    store, now = install.store, install.clock()
    places = store.neighbourhoods()
    if not places:
        yield Finding("problem", "There is no neighbourhood yet", "Run `doorstep init`.")
    for here in places:
        yield from roster(here, now)
    if (last := store.last_recorded()) and last > now + LATE:
        what = (
            f"The clock is behind: it says {now:%d %b %Y %H:%M} UTC, before the last thing recorded"
        )
        yield Finding("problem", what, "Switch on automatic time (NTP) on this computer.")
    if (timer := store.next_timer()) and timer < now - LATE:
        what = f"A timer has been waiting since {timer:%d %b %H:%M} UTC"
        yield Finding("problem", what, "Start `doorstep serve`, and keep it running.")


def roster(neighbourhood: Neighbourhood, now: datetime) -> Iterator[Finding]:
    name, people = neighbourhood.name, neighbourhood.people.values()
    if not people:
        mend = "Run `doorstep roster import FILE`, or `doorstep invite NAME`."
        yield Finding("warning", f"{name} has nobody on its roster", mend)
        return
    ways = ways_of(neighbourhood)
    reached = sum(bool(ways.routes(person)) for person in people)
    what = f"{name}: {reached} of {len(people)} people can be reached"
    yield Finding("ok" if reached else "warning", what)
    for gap in map(Wording(audience_of(None, None), now), gaps(neighbourhood, ways)):
        what, _, mend = gap.rpartition("\n")
        yield Finding("warning", f"{name}: {what}", mend)
    is_family = neighbourhood.policy(General).purpose == "family"
    if not is_family and not any(map(ways.routes, neighbourhood.with_role(Role.SECRETARY))):
        mend = "Run `doorstep invite NAME --role secretary`, and open the link as that person."
        yield Finding("warning", f"{name} has no secretary who can be reached", mend)
