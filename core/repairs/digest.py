"""The committee's weekly digest: what is open, what was spent, what keeps failing, and who came."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import ClassVar

from core import ids
from core.cases import Case, Input, Standing, State, Tick
from core.effects import Effect, Outcome, Record, Start, Tell
from core.jobs import Files, Scene, cases_tagged
from core.messages import Phrase, phrase, shortened
from core.neighbourhoods import Neighbourhood
from core.repairs.money import Money
from core.repairs.policy import committee
from core.repairs.repair import LIVE, Repair, Result, Stage, Visit, month_tag

DUE = "repairs.digest_due"
SENT_AT = time(9)
WEEK = timedelta(days=7)
LOOKS_BACK = timedelta(days=90)
LONGEST_LIST = 20


class Digest(Case, frozen=True, kw_only=True):
    """One week's timer. A week with no repairs sets none."""

    kind: ClassVar[str] = "repair_digest"
    listed: ClassVar[bool] = False

    due: datetime | None

    def standing(self) -> Standing:
        return Standing(state=State.OPEN if self.due else State.DONE, wake_at=self.due)


def next_digest(now: datetime, here: Neighbourhood) -> Start:
    today = now.astimezone(here.zone).date()
    due = datetime.combine(today - timedelta(days=today.weekday()), SENT_AT, here.zone)
    due = due if due > now else due + WEEK
    return Start(Digest(due=due), ids.keyed_id(DUE, here.id, due.date().isoformat()))


def decide(digest: Digest, input: Input, scene: Scene) -> Outcome:
    return Outcome(Digest(due=None), Record(DUE)) if isinstance(input, Tick) else Outcome(digest)


def send(files: Files) -> Sequence[Effect]:
    here, now = files.neighbourhood, files.now
    live = cases_tagged(files, LIVE, Repair)
    found = dict(live)
    for tag in sorted({month_tag(now - WEEK * n) for n in range(LOOKS_BACK // WEEK + 2)}):
        found |= cases_tagged(files, tag, Repair)
    repairs = list(found.values())
    still_open = [each for each in repairs if each.is_open]
    closed = [each for each in repairs if each.ended_at and now - each.ended_at <= WEEK]
    visits = [visit for each in repairs for visit in each.visits if now - visit.at <= LOOKS_BACK]
    effects: list[Effect] = [next_digest(now, here)] if live else []
    for reader in committee(here) if still_open or closed else ():
        text = phrase(
            "repair.digest.all",
            open=_section("open", [each.status(here, reader) for each in still_open]),
            closed=sum(each.stage is Stage.CLOSED for each in closed),
            week=_spent([visit for visit in visits if now - visit.at <= WEEK]),
            quarter=_spent(visits),
            repeats=_section(
                "repeats", _repeats([r for r in repairs if now - r.opened_at <= LOOKS_BACK])
            ),
            vendors=_section("vendors", _vendor_records(visits, here)),
        )
        effects.append(Tell(reader, text, silent=True))
    return effects


def _section(name: str, lines: list[Phrase]) -> Phrase | None:
    return phrase(f"repair.digest.{name}", lines=shortened(lines, LONGEST_LIST)) if lines else None


def _spent(visits: list[Visit]) -> list[str | Phrase]:
    totals: dict[str, Decimal] = {}
    for visit in visits:
        if price := visit.quote.price:
            totals[price.currency] = totals.get(price.currency, Decimal(0)) + visit.spent
    sums: list[str | Phrase] = [str(Money(total, currency)) for currency, total in totals.items()]
    return sums or [Phrase("repair.digest.nothing")]


def _repeats(repairs: list[Repair]) -> list[Phrase]:
    times: Counter[object] = Counter()
    names = {}
    for repair in repairs:
        if repair.stage is not Stage.DROPPED:
            place, flat = repair.fault.place, repair.is_private and repair.homes[0].key
            key = (repair.fault.category, place.blocks, place.spot, flat)
            times[key] += 1 + sum(visit.result is Result.FAILED for visit in repair.visits)
            names[key] = repair.name()
    return [
        phrase("repair.digest.repeat", what=name, times=times[key])
        for key, name in names.items()
        if times[key] > 1
    ]


def _vendor_records(visits: list[Visit], here: Neighbourhood) -> list[Phrase]:
    results: dict[str, Counter[Result]] = {}
    for visit in visits:
        results.setdefault(visit.quote.vendor, Counter())[visit.result] += 1
    return [
        phrase(
            "repair.digest.vendor",
            vendor=here.name_of(vendor),
            done=count[Result.DONE],
            late=count[Result.DELAYED] + count[Result.MISSED],
            failed=count[Result.FAILED],
        )
        for vendor, count in results.items()
    ]
