"""Whether two reports are of one fault. A wrong merge costs more than a question."""

from datetime import timedelta
from enum import IntEnum

from core.repairs.places import Place
from core.repairs.reports import OUTAGE, SUPPLIES, Fault, Report, Scope

STALE = timedelta(days=14)
_KINDRED = ({"water", "plumbing"}, {"plumbing", "sewage"}, {"plumbing", "building"})
_WHOLE_BLOCK = (*SUPPLIES, "lift")
"""These fail for every floor at once."""
_MIXED = ("building", "security", "pests", "plumbing", "traffic", "other")
"""These hold many unrelated things, so the category alone says little."""


class Link(IntEnum):
    APART = 0
    UNSURE = 1
    SAME = 2


def link(new: Report, old: Report) -> Link:
    """The weakest of what the kind of fault, its reach, its place and its time each say."""
    a, b = new.fault, old.fault
    by_time = Link.UNSURE if new.at - old.at > STALE else Link.SAME
    return min(_by_kind(a, b), _by_reach(new, old), _by_place(a, b), by_time)


def _by_kind(a: Fault, b: Fault) -> Link:
    shares_a_sign = not set(a.signs).isdisjoint(b.signs)
    if a.signs and b.signs and not shares_a_sign:
        return Link.APART
    if a.category != b.category:
        same_thing = shares_a_sign and not set(a.things).isdisjoint(b.things)
        return Link.UNSURE if same_thing or {a.category, b.category} in _KINDRED else Link.APART
    if a.category in _MIXED:
        if not set(a.things).isdisjoint(b.things):
            return Link.SAME
        if shares_a_sign and not {"leak", "overflow"} & {*a.signs}:
            return Link.SAME
        return Link.APART if a.things and b.things and not shares_a_sign else Link.UNSURE
    # A broken pump and dry taps are one fault; a broken pump and muddy water may not be.
    alike = a.things == b.things or (a.is_mains and b.is_mains)
    plain = a.category not in _WHOLE_BLOCK or (alike and {*a.signs, *b.signs} <= {OUTAGE})
    return Link.SAME if shares_a_sign or plain else Link.UNSURE


def _by_reach(new: Report, old: Report) -> Link:
    a, b = new.fault, old.fault
    private = [each for each in (a, b) if each.scope is Scope.FLAT]
    if not private:
        return Link.SAME
    if len(private) == 2 and new.home == old.home:
        return Link.APART if a.room and b.room and a.room != b.room else Link.SAME
    if not all(each.may_be_shared for each in private):
        return Link.APART
    # Even a question would give away what was told in private.
    if b.scope is Scope.FLAT and old.group is None and new.home != old.home:
        return Link.APART
    if a.said_also:
        return Link.SAME
    return Link.UNSURE if len(private) == 2 or private[0].room else Link.SAME


def _by_place(a: Fault, b: Fault) -> Link:
    here, there = a.place, b.place
    if here.unit and there.unit and here.unit != there.unit:
        return Link.APART
    by_side = Link.UNSURE if here.side and there.side and here.side != there.side else Link.SAME
    by_floor = Link.SAME
    if a.category not in _WHOLE_BLOCK and here.floor != there.floor:
        by_floor = Link.APART if here.floor and there.floor else Link.UNSURE
    return min(by_side, by_floor, _by_spot(here, there), _by_block(here, there, a.category))


def _by_spot(here: Place, there: Place) -> Link:
    if here.spot == there.spot:
        return Link.SAME
    if here.spot and there.spot:
        either_gate = "gate" in (here.spot, there.spot) and here.spot[:4] == there.spot[:4]
        return Link.UNSURE if either_gate else Link.APART
    return Link.UNSURE


def _by_block(here: Place, there: Place, category: str) -> Link:
    if there.everywhere or (here.blocks and set(here.blocks) <= set(there.blocks)):
        return Link.SAME
    if not here.blocks or not there.blocks:
        is_one_place = here.blocks == there.blocks or (here.spot == there.spot and here.outdoors)
        return Link.SAME if is_one_place else Link.UNSURE
    if not set(here.blocks).isdisjoint(there.blocks):
        return Link.UNSURE
    # Anyone may pass a pothole, or share a basement, so their own block says little.
    is_guessed = not (here.said and there.said)
    anywhere = category not in _WHOLE_BLOCK and here.spot in (None, "basement")
    return Link.UNSURE if is_guessed and anywhere else Link.APART
