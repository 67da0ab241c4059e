"""The check-in board, and how evenly the visits are shared."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec import Struct
from starlette.responses import Response

from bots.web.desk.cards import card, title_of
from bots.web.desk.sight import may_open
from bots.web.desk.visit import Visit
from core.cases import CaseFile, State
from core.checkins import rota
from core.checkins.checkin import CheckIn
from core.checkins.plan import Consent, Plan
from core.people import SECRETARIES, Person, Role

DAYS_SHOWN = 7
MOST_ELDERS = 3000


class Share(Struct):
    name: str
    weekdays: int = 0
    weekends: int = 0


async def board(visit: Visit) -> Response:
    records, here, me = visit.desk.records, visit.here, visit.me
    today = visit.now.astimezone(here.zone).date()
    days = [today - timedelta(days=back) for back in reversed(range(DAYS_SHOWN))]
    since = visit.now - timedelta(days=DAYS_SHOWN + 1)
    sees_all = me.has_role(*SECRETARIES)
    weeks: dict[str, dict[date, CaseFile]] = {}
    for file in await records.opened_since(here.id, CheckIn.kind, since, DAYS_SHOWN * MOST_ELDERS):
        checkin = file.case
        assert isinstance(checkin, CheckIn)
        if checkin.day in days and may_open(me, file):
            weeks.setdefault(checkin.elder, {})[checkin.day] = file

    shares = await _shares(visit, here.with_role(Role.VOLUNTEER) if sees_all else [me], today)
    rows = [(card(visit, week[max(week)]), week) for week in weeks.values()]
    rows.sort(key=lambda row: (not row[0].alarm, row[0].state != State.OPEN, row[0].title))
    plans = await records.live(here.id, Plan.kind, MOST_ELDERS) if sees_all else []
    return visit.page(
        "checkins",
        days=[(day, visit.weekday(day)) for day in days],
        rows=rows,
        not_running=[
            (title_of(visit, file), visit.say(file.case.status(here, me.id)))
            for file in plans
            if isinstance(plan := file.case, Plan)
            and (plan.consent is not Consent.GIVEN or plan.is_away(today))
        ],
        shares=shares,
        longest=max([1, *(each.weekdays + each.weekends for each in shares)]),
    )


async def _shares(visit: Visit, volunteers: Sequence[Person], today: date) -> list[Share]:
    """As the rota itself counts them."""
    shares = {person.id: Share(person.name) for person in volunteers}
    for file in await visit.desk.records.files(visit.here.id, [rota.rota_id(visit.here)]):
        assert isinstance(file.case, rota.Rota)
        for each in file.case.days:
            for id in shares.keys() & each.turns if each.day > today - rota.LOOKS_BACK else ():
                if rota.is_weekend(each.day):
                    shares[id].weekends += each.taken_by(id)
                else:
                    shares[id].weekdays += each.taken_by(id)
    return list(shares.values())
