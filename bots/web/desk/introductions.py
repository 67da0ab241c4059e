"""A person's own side of introductions. Nothing here is read for anyone but the reader."""

from math import cos, sin, tau

from starlette.responses import Response

from bots.web.desk.cards import card, open_questions
from bots.web.desk.timeline import Step, timeline
from bots.web.desk.visit import Visit
from core.cases import CaseFile
from core.introductions.meeting import Meeting, meetings_tag
from core.introductions.need import LONGEST_NEED, Need, Stage
from core.introductions.profile import LONGEST_NOTES, Profile, profile_id

MOST_THREADS = 12
MOST_READ = 200
COMMANDS = ("about", "need", "unnote", "hide")


async def own_page(visit: Visit) -> Response:
    records, here, me = visit.desk.records, visit.here, visit.me.id
    profiles = await records.files(here.id, [profile_id(me)])
    live = await records.tagged(here.id, me, MOST_READ)
    needs = [f for f in live if isinstance(f.case, Need) and f.case.stage is Stage.LOOKING]
    meetings = await records.tagged(here.id, meetings_tag(me), MOST_READ)
    meetings.sort(key=lambda file: file.opened_at, reverse=True)
    met = {
        name: None
        for file in meetings
        if isinstance(file.case, Meeting) and file.case.was_booked
        for name in file.case.others(me, here)
    }
    return visit.page(
        "introductions",
        profile=profiles[0].case if profiles else Profile(person=me),
        asking=[card(visit, file) for file in profiles if open_questions(visit, file)],
        threads=[
            (card(visit, file), visit.say(file.case.status(here, me)), await _replay(visit, file))
            for file in (*needs, *meetings[:MOST_THREADS])
        ],
        network=_in_a_ring(list(met)[:MOST_THREADS]),
        longest={"about": LONGEST_NOTES, "need": LONGEST_NEED},
    )


async def tell_agent(visit: Visit) -> Response:
    for command in COMMANDS:
        if command in visit.form:
            await visit.command(f"/{command} {visit.field(command)}")
            break
    return await own_page(visit)


async def _replay(visit: Visit, file: CaseFile) -> list[Step]:
    """For whoever asked, an introduction's story begins with the search that led to it."""
    meeting, files = file.case, [file]
    if isinstance(meeting, Meeting) and meeting.need_id and meeting.everyone[0] == visit.me.id:
        files[:0] = await visit.desk.records.files(visit.here.id, [meeting.need_id])
    return [step for each in files for step in await timeline(visit, each)]


def _in_a_ring(names: list[str]) -> list[tuple[str, int, int]]:
    turns = (tau * (place / len(names) - 1 / 8) for place in range(len(names)))
    return [
        (name, round(125 * cos(turn)), round(75 * sin(turn)))
        for name, turn in zip(names, turns, strict=True)
    ]
