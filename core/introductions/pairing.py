"""Who may be introduced to whom, and when they are free."""

from collections.abc import Collection
from datetime import datetime, timedelta

from core.introductions.meeting import Meeting, Stage, meetings_tag, pair_tag, slot_tag
from core.introductions.need import Need
from core.introductions.need import Stage as NeedStage
from core.introductions.policy import Meetings
from core.introductions.profile import profile_of
from core.introductions.slots import free_slots
from core.jobs import Files, cases_tagged


def may_pair(one: str, other: str, files: Files) -> bool:
    """A pair whose proposal lapsed counts as declined, or asking again would tell the two apart."""
    here = files.neighbourhood
    earlier = cases_tagged(files, pair_tag(one, other), Meeting).values()
    return not (
        one == other
        or other in profile_of(one, files).blocked
        or one in profile_of(other, files).blocked
        or here.policy(Meetings).keeps_apart(one, other, here)
        or any(each.stage is not Stage.OVER for each in earlier)
    )


def has_room_today(person: str, files: Files) -> bool:
    meetings = cases_tagged(files, meetings_tag(person), Meeting).values()
    today = [each for each in meetings if files.now - each.proposed_at < timedelta(days=1)]
    asked_to = sum(each.parties[0].id != person for each in today)
    return asked_to < files.neighbourhood.policy(Meetings).per_day


def slots_for(people: Collection[str], files: Files) -> list[datetime]:
    taken = [
        meeting.at
        for person in people
        for meeting in cases_tagged(files, person, Meeting).values()
        if meeting.is_ahead
    ]
    return free_slots(people, files.neighbourhood, files.now, taken)


def venue_for(at: datetime, files: Files) -> str | None:
    """The first venue, unless another introduction has it then."""
    venues = files.neighbourhood.policy(Meetings).venues
    booked = cases_tagged(files, slot_tag(at), Meeting).values()
    in_use = {meeting.venue for meeting in booked}
    return min(venues, key=in_use.__contains__, default=None)


def open_need(id: str, files: Files) -> Need | None:
    """The need, if its owner has a card and no proposal for it is waiting."""
    file = files.get(id)
    if not (file and isinstance(need := file.case, Need) and need.stage is NeedStage.LOOKING):
        return None
    latest = files.get(need.meeting) if need.meeting else None
    meeting = latest.case if latest else None
    if isinstance(meeting, Meeting) and meeting.is_ahead and need.person not in meeting.no:
        return None
    return need if need.enquirer or profile_of(need.person, files).card is not None else None
