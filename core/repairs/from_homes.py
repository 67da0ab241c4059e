"""What residents say about a repair that is under way."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.effects import Effect, Hear, Send, Tell
from core.jobs import Files, Heard, circumstances_of
from core.messages import Phrase, phrase, shortened
from core.readings import Kind, Reading, Task
from core.repairs import inputs
from core.repairs.choosing import explain, repairs_where, send_to_one
from core.repairs.hearing import RepairReader
from core.repairs.repair import PLANNING, Repair, Stage
from core.repairs.reports import home_of
from core.turns import Words

LONGEST_UPDATE = 10
NONE_OPEN = Phrase("repair.none_open")


def route(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    person, home = heard.person.id, home_of(heard.person)
    command = "working" if heard.reading.kind is Kind.DONE else heard.reading.command
    if command in ("update", "repairs"):
        return _update(heard, files)
    if command is None and heard.reading.kind in (Kind.NONE, Kind.REPLY):
        return _hours(heard, files, read) or _about_the_day(heard, files)
    if command in ("away", "awayon", None) and heard.reading.kind in (Kind.NONE, Kind.REQUEST):
        return _about_the_day(heard, files)
    if command not in ("working", "broken", "withdraw", "unreport", "no_show"):
        return None
    own = repairs_where(lambda repair: repair.home(home), files)
    under_way = {id: repair for id, repair in own.items() if repair.is_open}
    match command:
        case "working" if meant := _said_to_work(under_way, heard, read):
            return send_to_one(inputs.Working(person), meant, heard, files)
        case "broken" if own:
            said_done = {id: r for id, r in own.items() if r.stage is Stage.CONFIRMING}
            meant = own if heard.reading.category else said_done or own
            return send_to_one(inputs.StillBroken(person), meant, heard, files)
        case "withdraw" if agreed := {
            id: r for id, r in own.items() if r.plan and home in r.plan.terms.homes
        }:
            in_time = {id: r for id, r in agreed.items() if r.stage in PLANNING}
            return send_to_one(inputs.ConsentWithdrawn(person), in_time or agreed, heard, files)
        case "no_show" if booked := {id: r for id, r in own.items() if r.stage is Stage.BOOKED}:
            return send_to_one(inputs.NoShow(person), booked, heard, files)
        case "unreport" if under_way:
            return send_to_one(inputs.ReportWithdrawn(person), under_way, heard, files)
    return None if heard.reading.kind is Kind.DONE else explain(heard, NONE_OPEN)


def _hours(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    """A bare "Tue 2-4 pm" or "anytime" is a /free, if their hours are what they were last asked."""
    turn, person = heard.turn, heard.person.id
    if heard.group or not isinstance(turn.body, Words):
        return None
    asked = [q for file in files.tagged(person) for q in file.questions if q.person == person]
    if not asked or max(asked, key=lambda q: q.asked_at).topic != f"hours:{person}":
        return None
    circumstances = circumstances_of(turn, files.neighbourhood, heard.person)
    if not (heard.reading.when or read.hours(turn.body.text, circumstances)):
        return None
    words = replace(turn.body, readings=(Reading(command="free", title=turn.body.text),))
    return [Hear(replace(turn, body=words, speaker=person))]


def _about_the_day(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """ "We won't be in tomorrow" has many wordings, so whatever names the day is asked about."""
    reading, when, home = heard.reading, heard.reading.when, home_of(heard.person)
    says_more = reading.command or reading.kind is not Kind.NONE or reading.task != Task()
    if heard.group or reading.person or when is None or not says_more or reading.uneasy:
        return None
    start = files.now if reading.command == "away" else when.start
    end = when.end or when.due
    return [
        Send(id, inputs.SpokeOfTheDay(heard.person.id))
        for id, repair in heard.cases(files, Repair).items()
        if repair.plan and home in repair.plan.agreed
        if start < repair.plan.terms.when.end and repair.plan.terms.when.start <= end
    ] or None


def _said_to_work(
    repairs: dict[str, Repair], heard: Heard, read: RepairReader
) -> dict[str, Repair]:
    reading, about = heard.reading, heard.turn.about
    if about is not None:
        return {id: repair for id, repair in repairs.items() if id == about}
    asked = {id: repair for id, repair in repairs.items() if repair.stage is Stage.CONFIRMING}
    if reading.kind is not Kind.DONE:
        return asked or repairs
    if reading.task == Task("fix") and heard.group is None:
        return asked
    # "Paid the water bill" is done too, and so is "water is back in Tower B".
    if reading.task.action not in ("", "fix", "repair"):
        return {}
    named = read.place(reading.title, None).blocks
    return {
        id: repair
        for id, repair in repairs.items()
        if repair.fault.category == reading.category and set(named) <= {*repair.fault.place.blocks}
    }


def _update(heard: Heard, files: Files) -> Sequence[Effect] | None:
    person, category = heard.person.id, heard.reading.category
    repairs = [*repairs_where(lambda r: person in r.involved or not r.is_private, files).values()]
    if heard.reading.title and heard.reading.command == "update":
        repairs_meant = [each for each in repairs if each.fault.category == category]
        if heard.group and not repairs_meant:
            return None
        repairs = repairs_meant or repairs
    shown = [each for each in repairs if each.is_open] or repairs
    if not shown:
        has_other_cases = any(file.case.listed for file in files.tagged(person))
        is_elsewhere = heard.reading.command == "update" and has_other_cases
        return None if heard.group or is_elsewhere else [Tell(person, NONE_OPEN)]
    shown.sort(key=lambda repair: person not in repair.reporters)
    lines = shortened([each.status(files.neighbourhood, person) for each in shown], LONGEST_UPDATE)
    return [Tell(person, lines[0] if len(lines) == 1 else phrase("repair.updates", cases=lines))]
