"""Turns what a search found into a proposal, or into a plain "nobody yet"."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from core import ids
from core.effects import Effect, Send, Start, Tell
from core.introductions import referrals, slots
from core.introductions.cards import Listing
from core.introductions.errands import Consult, Found, Match
from core.introductions.meeting import Meeting, Party, answer_by
from core.introductions.need import Need, Progressed
from core.introductions.pairing import (
    has_room_today,
    may_pair,
    open_need,
    slots_for,
    venue_for,
)
from core.introductions.profile import Profile, profile_of
from core.jobs import Files
from core.messages import phrase

MOST_CONSULTED = 5


class Candidate(NamedTuple):
    party: Party
    match: Match
    free: list[datetime]
    """When both they and the asker could meet."""


def on_found(found: Found, files: Files, has_agent: Callable[[Profile], bool]) -> list[Effect]:
    need = open_need(found.need, files)
    if need is None or (need.enquirer and need.enquirer.listing):
        return []
    fitting = list(_candidates(need, found, files))
    usable = [each for each in fitting if each.free]
    first = usable[:MOST_CONSULTED]
    if not found.consulted and any(has_agent(profile_of(c.party.id, files)) for c in first):
        asked = tuple(replace(each.match, slots=slots.offer(each.free)) for each in first)
        return [Consult(neighbourhood=files.neighbourhood.id, found=Found(found.need, asked))]
    unwilling = tuple(each.party.id for each in fitting if each.match.slots == ())
    need = replace(need, passed_over=(*need.passed_over, *unwilling))
    if need.enquirer and usable:
        return referrals.answer(found.need, need, usable[0].match, usable[0].free, files)
    if usable:
        return _propose(found.need, need, usable, files)
    # An agent's "not interested" looks like no match at all.
    return _nobody(found.need, need, files, has_no_time=len(fitting) > len(unwilling))


def _candidates(need: Need, found: Found, files: Files) -> Iterator[Candidate]:
    for match in found.matches:
        file = files.get(match.listing)
        if not (file and isinstance(listing := file.case, Listing) and listing.lines):
            continue
        person = listing.person
        if (
            person in files.neighbourhood.people
            and person not in need.passed_over
            and (not need.enquirer or profile_of(person, files).travels)
            and may_pair(need.person, person, files)
            and has_room_today(person, files)
        ):
            free = slots_for([person] if need.enquirer else [need.person, person], files)
            free = [slot for slot in free if match.slots is None or slot in match.slots]
            yield Candidate(Party(person, listing.lines[match.line]), match, free)


def _propose(id: str, need: Need, candidates: list[Candidate], files: Files) -> list[Effect]:
    chosen, free = [candidates[0].party], candidates[0].free
    for party, _, theirs in candidates[1:]:
        if len(chosen) == need.people_wanted:
            break
        common = [slot for slot in free if slot in theirs]
        if common and all(may_pair(party.id, other.id, files) for other in chosen):
            chosen, free = [*chosen, party], common
    card = profile_of(need.person, files).card or ("",)
    meeting = Meeting(
        parties=(Party(need.person, card[0]), *chosen),
        need=need.told,
        need_id=id,
        at=free[0],
        venue=venue_for(free[0], files),
        proposed_at=files.now,
        wait_until=answer_by(free[0], files.now),
    )
    meeting_id = ids.keyed_id("meeting", id, *meeting.everyone)
    progressed = Progressed(replace(need, meeting=meeting_id, reported=True))
    return [Send(id, progressed), Start(meeting, meeting_id)]


def _nobody(id: str, need: Need, files: Files, has_no_time: bool) -> list[Effect]:
    letters = [] if need.referred else referrals.refer(id, need, files)
    progressed = replace(need, reported=True, referred=need.referred or bool(letters))
    effects: list[Effect] = [Send(id, Progressed(progressed)), *letters]
    if need.reported or need.enquirer:
        return effects
    key = "no_time" if has_no_time else "asking_further" if letters else "nobody"
    return [*effects, Tell(need.person, phrase(f"intro.need.{key}", need=need.words))]
