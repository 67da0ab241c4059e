"""Today, a single case, and the buttons on both."""

from datetime import UTC, datetime

from starlette.responses import Response

from bots.web.desk.cards import card, known_waits, may_step_in, open_questions
from bots.web.desk.sight import may_open, overseen_by
from bots.web.desk.timeline import timeline
from bots.web.desk.visit import Refusal, Visit
from core.cases import ALARM, ANNOUNCED, AWAITING, PUBLIC, CaseFile
from core.checkins.checkin import StepsIn
from core.effects import Send
from core.messages import Phrase
from core.people import SECRETARIES
from core.reach.gaps import gaps
from core.reach.ways import Ways, can_be_reached

MOST_READ = 500
MOST_SHOWN = 60
NEVER = datetime.max.replace(tzinfo=UTC)


async def today(visit: Visit) -> Response:
    records, here, me = visit.desk.records, visit.here.id, visit.me
    is_secretary = me.has_role(*SECRETARIES)
    tags = [me.id, PUBLIC, *([ANNOUNCED] if is_secretary else [])]
    found = [file for file in await records.tagged(here, ALARM, None) if may_open(me, file)]
    found += await records.tagged(here, AWAITING, MOST_READ, asking=me.id)
    for tag in tags:
        found += await records.tagged(here, tag, MOST_READ)
    for kind in overseen_by(me, visit.desk.kinds):
        found += await records.live(here, kind, MOST_READ)

    piles: dict[str, list[CaseFile]] = {"alarms": [], "mine": [], "others": []}
    standings = {file.id: (file, file.case.standing()) for file in found}.values()
    for file, standing in sorted(standings, key=lambda each: each[1].due or NEVER):
        asked = any(question.awaited for question in open_questions(visit, file))
        if file.case.is_alarm and may_open(me, file):
            piles["alarms"].append(file)
        elif asked or (file.case.listed and me.id in known_waits(file.case, standing)):
            piles["mine"].append(file)
        elif file.case.listed and (standing.waiting_for or PUBLIC in file.tags):
            piles["others"].append(file)
    shown = {name: pile if name == "alarms" else pile[:MOST_SHOWN] for name, pile in piles.items()}
    return visit.page(
        "today",
        piles=[(name, len(piles[name]), [card(visit, f) for f in shown[name]]) for name in piles],
        most_read=MOST_READ,
        is_secretary=is_secretary,
        is_reached=can_be_reached(visit.here, me.id),
        gaps=[*map(visit.say, gaps(visit.here, visit.here.policy(Ways)))] if is_secretary else [],
    )


async def case_named(visit: Visit, id: str) -> CaseFile:
    """One that is not theirs to see looks the same as one that does not exist."""
    for file in await visit.desk.records.files(visit.here.id, [id] if id.isalnum() else []):
        if may_open(visit.me, file):
            return file
    raise Refusal(404, Phrase("desk.refused.no_case"))


async def case(visit: Visit) -> Response:
    file = await case_named(visit, visit.request.path_params["id"])
    return visit.page("case", card=card(visit, file), steps=await timeline(visit, file))


async def answer(visit: Visit) -> Response:
    await visit.press(visit.field("button"))
    return visit.go_back("answered")


async def step_in(visit: Visit) -> Response:
    file = await case_named(visit, visit.request.path_params["id"])
    if may_step_in(visit, file):
        await visit.apply("desk.stepped_in", [Send(file.id, StepsIn(visit.me.id))])
    return visit.go_to(f"/desk/cases/{file.id}")
