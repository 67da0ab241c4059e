"""Words such as "same here" and "+1" join the fault that they reply to, or one just reported."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from core.effects import AskAgain, Effect, Send, Start, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.repairs.choosing import repairs_where
from core.repairs.doubts import Doubt
from core.repairs.hearing import Echo, RepairReader
from core.repairs.inputs import Reported
from core.repairs.intake import candidates, react, report_of, text_of
from core.repairs.policy import is_resident
from core.repairs.repair import Repair
from core.repairs.reports import home_of
from core.turns import Words

JOINS_WITHIN = {Echo.SAME_HERE: timedelta(hours=3), Echo.ME_TOO: timedelta(minutes=15)}
ASKS_WITHIN = {Echo.SAME_HERE: timedelta(days=2), Echo.ME_TOO: timedelta(hours=1)}


def route(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    text, person, home = text_of(heard), heard.person, home_of(heard.person)
    echo = Echo.SAME_HERE if heard.reading.command == "same" else read.echo(text)
    if echo is None or not is_resident(person):
        return None
    repairs = repairs_where(lambda r: r.is_open and home not in r.split_off, files)
    said = {id: at for id, each in repairs.items() if (at := _heard_at(id, each, heard, files.now))}
    lately = [id for id in said if files.now - said[id] < ASKS_WITHIN[echo]]
    lately.sort(key=said.__getitem__, reverse=True)
    if lately and repairs[lately[0]].home(home):
        return _already_in(lately[0], repairs[lately[0]], heard, files, echo)
    block = next(iter(read.place(text, person.home).blocks), None)
    near = [id for id in lately if _reaches(repairs[id], block)]
    if echo is Echo.ME_TOO and not near:
        return None
    if not lately:
        return None if heard.group else [Tell(person.id, Phrase("repair.same_as_what"))]
    fault = repairs[(near or lately)[0]].fault
    if not near:
        own = replace(fault.place, blocks=(block,) if block else (), said="")
        fault = replace(fault, place=own)
    new = report_of(heard, fault)
    fresh = [id for id in near if files.now - said[id] < JOINS_WITHIN[echo]]
    if len(fresh) == 1:
        return [*react(heard), Send(fresh[0], Reported(new))]
    asked_about = candidates(near or lately, repairs)
    return [Start(Doubt(report=new, candidates=asked_about, only_agrees=True))]


def _heard_at(id: str, repair: Repair, heard: Heard, now: datetime) -> datetime | None:
    """When the speaker could last have heard of it: just now, if they are replying to it."""
    group, body = heard.group and heard.group.id, heard.turn.body
    known = [
        each
        for each in repair.reports
        if group in (None, each.group, *repair.cards)
        if not repair.is_private or (each.group and each.fault.may_be_shared)
    ]
    quote = body.quote if isinstance(body, Words) else None
    if quote and quote.author and group:
        return now if any(each.ref == quote.ref for each in known) else None
    if known and heard.turn.about:
        return now if heard.turn.about == id else None
    return known[-1].at if known else None


def _already_in(
    id: str, repair: Repair, heard: Heard, files: Files, echo: Echo
) -> Sequence[Effect] | None:
    """It may follow "water is back" as well as "still no water", so it settles nothing."""
    file, person = files.get(id), heard.person.id
    for question in file.questions if file else ():
        if question.topic == f"fixed:{person}":
            return [AskAgain(id, question.ref, "reply.use_buttons")]
    if heard.group or echo is Echo.ME_TOO:
        return None
    return [Tell(person, repair.status(files.neighbourhood, person))]


def _reaches(repair: Repair, block: str | None) -> bool:
    blocks = repair.fault.place.blocks
    return not block or not blocks or block in blocks
