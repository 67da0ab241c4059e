"""A need that nobody here can meet goes to the approved peers, who may refer it onward."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from core.effects import Effect, Send, Start
from core.introductions import slots, wire
from core.introductions.cards import Listing
from core.introductions.errands import Match
from core.introductions.meeting import PATIENCE, Guest, Meeting, Party, answer_by
from core.introductions.need import Dropped, Enquirer, Need, Progressed
from core.introductions.pairing import has_room_today, may_pair, open_need, slots_for, venue_for
from core.introductions.policy import Peers
from core.introductions.profile import profile_of
from core.jobs import Files
from core.neighbourhoods import Neighbourhood

ENQUIRY_STANDS_FOR = timedelta(days=7)


def take_in(body: wire.Body, route: tuple[str, ...], here: Neighbourhood, now: datetime) -> Effect:
    """What an authenticated message from a peer does."""
    received = wire.Received(route, body)
    match body:
        case wire.Seek(thread=thread, who=who):
            need = Need(
                person=wire.guest_id(route, who),
                words=body.need,
                told=body.need,
                until=now + ENQUIRY_STANDS_FOR,
                enquirer=Enquirer(thread=thread, route=route, who=who, slots=body.slots),
            )
            return Start(need, wire.enquiry_id(here.id, thread))
        case wire.Fit():
            return Send(body.thread, received)
        case wire.Propose():
            return Send(wire.enquiry_id(here.id, body.thread), received)
    return Send(wire.meeting_id(here.id, body.thread, route), received)


def refer(id: str, need: Need, files: Files) -> list[wire.Write]:
    here, enquirer = files.neighbourhood, need.enquirer
    if enquirer:
        passed = enquirer.route
        seek = wire.Seek(
            thread=enquirer.thread, who=enquirer.who, need=need.told, slots=enquirer.slots
        )
    elif need.told and profile_of(need.person, files).travels:
        passed, offered = (), slots.offer(slots_for([need.person], files))
        seek = wire.Seek(thread=id, who=wire.alias(need.person), need=need.told, slots=offered)
    else:
        return []
    return [
        wire.Write(
            neighbourhood=here.id, route=(peer.key,), body=seek, passed=passed, about=need.owners()
        )
        for peer in here.policy(Peers).approved
        if peer.key not in passed and len(passed) < wire.MOST_HOPS
    ]


def answer(id: str, need: Need, match: Match, free: list[datetime], files: Files) -> list[Effect]:
    """Tell the enquirer's agent of a card, and accept one of its slots or counter with ours."""
    here, enquirer, listing = files.neighbourhood, need.enquirer, _listing(match.listing, files)
    assert enquirer and listing
    reply = slots.answer(enquirer.slots, free)
    fit = wire.Fit(
        thread=enquirer.thread,
        who=wire.alias(listing.person),
        name=here.name_of(listing.person),
        place=here.name,
        line=listing.lines[match.line],
        reply=reply,
    )
    answered = replace(
        enquirer, listing=match.listing, line=match.line, offered=slots.slots_in(reply)
    )
    return [
        Send(id, Progressed(replace(need, enquirer=answered))),
        wire.Write(neighbourhood=here.id, route=enquirer.route, body=fit, about=(listing.person,)),
    ]


def on_answer(id: str, files: Files) -> list[Effect]:
    need = open_need(id, files)
    match need:
        case Need(enquirer=None, referred=True, latest=wire.Fit() as fit):
            return _propose(id, need, fit, files)
        case Need(enquirer=Enquirer() as enquirer, latest=wire.Propose() as proposal):
            return _put_to_ours(id, need, enquirer, proposal, files)
    return []


def _propose(id: str, need: Need, fit: wire.Fit, files: Files) -> list[Effect]:
    here, route, me = files.neighbourhood, need.latest_route, profile_of(need.person, files)
    guest = Guest(
        id=wire.guest_id(route, fit.who), name=fit.name, place=fit.place, thread=id, route=route
    )
    agreed = slots.answer(slots.slots_in(fit.reply), slots_for([need.person], files))
    meeting_id = wire.meeting_id(here.id, id, route)
    is_new = files.get(meeting_id) is None and may_pair(need.person, guest.id, files)
    if not (isinstance(agreed, slots.Accept) and is_new and me.travels):
        return []
    venue = venue_for(agreed.slot, files)
    proposal = wire.Propose(
        thread=id,
        name=here.name_of(need.person),
        place=here.name,
        line=me.card[0] if me.card else "",
        venue=f"{venue}, {here.name}" if venue else here.name,
        at=agreed.slot,
        answer_by=answer_by(agreed.slot, files.now),
    )
    parties = (Party(need.person, proposal.line), Party(guest.id, fit.line))
    return [
        Send(id, Progressed(replace(need, meeting=meeting_id, latest=None))),
        wire.Write(neighbourhood=here.id, route=route, body=proposal, about=(need.person,)),
        Start(replace(_meeting(parties, need, proposal, guest, files), need_id=id), meeting_id),
    ]


def _put_to_ours(
    id: str, need: Need, enquirer: Enquirer, proposal: wire.Propose, files: Files
) -> list[Effect]:
    listing, route = _listing(enquirer.listing, files), enquirer.route
    if not (
        listing
        and need.latest_route == route
        and proposal.at in enquirer.offered
        and files.now < proposal.answer_by < min(proposal.at, files.now + 2 * PATIENCE)
        and may_pair(listing.person, need.person, files)
        and has_room_today(listing.person, files)
    ):
        return []
    guest = Guest(
        id=need.person,
        name=proposal.name,
        place=proposal.place,
        thread=proposal.thread,
        route=route,
    )
    parties = (Party(guest.id, proposal.line), Party(listing.person, listing.lines[enquirer.line]))
    meeting_id = wire.meeting_id(files.neighbourhood.id, proposal.thread, route)
    return [Send(id, Dropped()), Start(_meeting(parties, need, proposal, guest, files), meeting_id)]


def _meeting(
    parties: tuple[Party, ...], need: Need, proposal: wire.Propose, guest: Guest, files: Files
) -> Meeting:
    return Meeting(
        parties=parties,
        need=need.told,
        at=proposal.at,
        venue=proposal.venue,
        proposed_at=files.now,
        wait_until=proposal.answer_by,
        guest=guest,
    )


def _listing(id: str | None, files: Files) -> Listing | None:
    file = files.get(id) if id else None
    return file.case if file and isinstance(file.case, Listing) and file.case.lines else None
