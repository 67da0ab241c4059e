"""Takes a report to its repair: an existing one, a new one, or a question."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from core.effects import Effect, React, Record, Send, Start
from core.ids import keyed_id
from core.jobs import Files, Heard, cases_tagged, circumstances_of
from core.neighbourhoods import Neighbourhood
from core.readings import SURE, Kind
from core.repairs import dangers
from core.repairs.doubts import Candidate, Doubt, for_a_model
from core.repairs.guesses import ask_first
from core.repairs.hearing import RepairReader
from core.repairs.inputs import Reported
from core.repairs.linking import Link, link
from core.repairs.places import block_of
from core.repairs.repair import LIVE, Repair, Stage
from core.repairs.reports import Fault, Report, home_of
from core.turns import File, Line, Words

MOST_CANDIDATES = 3


def text_of(heard: Heard) -> str:
    body = heard.turn.body
    return body.text if isinstance(body, Words) else body.caption if isinstance(body, File) else ""


def report(heard: Heard, files: Files, read: RepairReader, has_model: bool) -> Sequence[Effect]:
    reading, body = heard.reading, heard.turn.body
    if reading.confidence < SURE and not reading.hazard and isinstance(body, Words):
        return [] if body.edited else [ask_first(heard, body, files.now)]
    circumstances = circumstances_of(heard.turn, files.neighbourhood, heard.person)
    each = (replace(heard, reading=part) for part in read.apart(heard.reading, circumstances))
    effects = [effect for part in each for effect in _take(part, files, read, has_model)]
    return [*react(heard), *effects] if effects else []


def _take(heard: Heard, files: Files, read: RepairReader, has_model: bool) -> Sequence[Effect]:
    here, reading, text = files.neighbourhood, heard.reading, text_of(heard)
    repairs = cases_tagged(files, LIVE, Repair)
    new = report_of(heard, read.fault(text, reading, heard.person.home, here.once(_blocks)))
    if not new.hazard and _is_an_edit(heard, new, repairs):
        return []
    links = _links(new, repairs)
    same = [id for id, each in links.items() if each is Link.SAME]
    effects = dangers.reported(new, [repairs[id] for id in same], files)
    if len(same) == 1:
        return [*effects, Send(same[0], Reported(new))]
    if not links:
        return [*effects, open_repair(new, files.now)]
    # Two repairs that both fit were kept apart by a person, so no model may choose between them.
    with_model = has_model and not same and heard.turn.line is Line.CLOSED
    doubt = Doubt(report=new, candidates=candidates(links, repairs), with_model=with_model)
    if not with_model:
        return [*effects, Start(doubt)]
    id = keyed_id(here.id, heard.turn.key, new.fault.category)
    allowed = {each.case_id: repairs[each.case_id] for each in doubt.candidates}
    return [*effects, Start(doubt, id), for_a_model(new, allowed, here.id, id)]


def _blocks(here: Neighbourhood) -> set[str]:
    return {block for each in here.people.values() if (block := block_of(each.home or ""))}


def doubt_settled(event: Record, files: Files) -> Sequence[Effect]:
    file = files.get(event.case_id or "")
    assert file and isinstance(file.case, Doubt)
    new, repairs = file.case.report, cases_tagged(files, LIVE, Repair)
    if new.person not in files.neighbourhood.people:
        return []
    if (same_as := event.facts["same_as"]) in repairs:
        return [Send(same_as, Reported(new))]
    # A neighbour may have reported the same new fault while this one waited.
    newer = {id: each for id, each in repairs.items() if each.opened_at > file.opened_at}
    same = [id for id, each in _links(new, newer).items() if each is Link.SAME]
    return [Send(same[0], Reported(new)) if same else open_repair(new, files.now)]


def open_repair(first: Report, now: datetime) -> Start:
    return Start(Repair(fault=first.fault, opened_at=now, reports=(first,)))


def report_of(heard: Heard, fault: Fault) -> Report:
    turn, text, reading = heard.turn, text_of(heard), heard.reading
    return Report(
        person=heard.person.id,
        home=home_of(heard.person),
        at=turn.at,
        text=text,
        part=reading.title if reading.kind is Kind.REPORT and reading.title != text else "",
        fault=fault,
        hazard=reading.hazard,
        group=heard.group.id if heard.group else None,
        forwarded=isinstance(turn.body, Words) and turn.body.forwarded,
        ref=turn.ref,
        photo=turn.body if isinstance(turn.body, File) else None,
    )


def _links(new: Report, repairs: Mapping[str, Repair]) -> dict[str, Link]:
    """The repairs that it could belong to, newest first."""
    links = {}
    for id, repair in reversed(list(repairs.items())):
        if new.home not in repair.split_off and repair.reports:
            # Compared with the fault as a whole, so a chain of near matches cannot drift.
            seen_in = next((each.group for each in repair.reports if each.group), None)
            known = replace(repair.reports[-1], fault=repair.fault, group=seen_in)
            if strength := link(new, known):
                links[id] = strength
    same = [id for id in links if links[id] is Link.SAME]
    under_way = [id for id in same if repairs[id].stage is not Stage.CLOSED] or same
    own = [id for id in under_way if repairs[id].home(new.home)]
    return {id: links[id] for id in own or under_way or links}


def candidates(ids: Iterable[str], repairs: Mapping[str, Repair]) -> tuple[Candidate, ...]:
    return tuple(Candidate(id, repairs[id].fault.name()) for id in ids)[:MOST_CANDIDATES]


def _is_an_edit(heard: Heard, new: Report, repairs: Mapping[str, Repair]) -> bool:
    """Of a report already taken, and still of the same fault."""
    earlier = (each for repair in repairs.values() for each in repair.reports)
    edited = isinstance(heard.turn.body, Words) and heard.turn.body.edited
    return edited and any(
        (each.person, each.ref) == (new.person, new.ref) and link(new, each) for each in earlier
    )


def react(heard: Heard) -> list[Effect]:
    return [React(heard.group.id, heard.turn.ref)] if heard.group else []
