"""Puts pieces together into whole mentions of a time, and picks the one that is meant."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from intents.times.almanac import days_of, one_day
from intents.times.overlap import overlap, placed_in
from intents.times.pieces import PLAIN, Link, Piece
from intents.times.rules import Token
from intents.times.values import Clock, Days, Length, Part, Relation, Viewpoint

_DEADLINES = (Relation.BY, Relation.BEFORE)
_BOUNDING = frozenset(Relation) - {*PLAIN, Relation.FOR}
_OTHER_MATTER = frozenset({"comma", "dot", "and", "but", "not", "_not", "busy", "absent", "so"})


class Mention(Struct, gc=False):
    spans: list[tuple[int, int]]
    days: Days | None = None
    part: Part | None = None
    clock: Clock | None = None
    delay: Length | None = None
    length: Length | None = None
    notice: Length | None = None
    zone: str | None = None
    now: bool = False
    relation: Relation | None = None
    aside: bool = False
    until: "Mention | None" = None

    @property
    def has_hour(self) -> bool:
        return self.clock is not None or self.part is not None

    def fits(self, other: "Mention", narrowing: bool = False) -> bool:
        """Whether the two can be parts of one time. If `narrowing`, both may name days."""
        if self.delay or other.delay or self.now or other.now:
            return False
        return not (
            (self.days and other.days and not (narrowing and overlap(self.days, other.days)))
            or (self.clock and other.clock)
            or (self.part and other.part and not self.part.meets(other.part))
        )

    def take(self, other: "Mention") -> None:
        both = self.days and other.days and overlap(self.days, other.days)
        self.days = both or self.days or other.days
        if other.part and not (self.part and self.part.size <= other.part.size):
            self.part = other.part
        self.clock = self.clock or other.clock
        self.length = self.length or other.length
        self.notice = self.notice or other.notice
        self.zone = self.zone or other.zone
        self.until = self.until or other.until
        self.relation = other.relation or self.relation
        self.spans += other.spans


def mention_of(piece: Piece, view: Viewpoint) -> Mention:
    mention = Mention([(piece.start, piece.end)])
    mention.aside = piece.aside
    if piece.relation in _BOUNDING:
        mention.relation = piece.relation
    if piece.slot == "weekday":
        mention.days = days_of(piece.value, view)
    elif piece.slot == "part_today":
        mention.days, mention.part = one_day(view.today), piece.value
    elif piece.slot == "days":
        mention.days, mention.part = piece.value, piece.value.part
    else:
        setattr(mention, piece.slot, piece.value)
    return mention


def gather(pieces: list[Piece], view: Viewpoint) -> list[Mention]:
    mentions: list[Mention] = []
    for piece in pieces:
        if piece.slot in ("cycle", "count"):
            continue
        new = mention_of(piece, view)
        if not mentions or not piece.link or not _join(mentions[-1], new, piece):
            mentions.append(new)
    return mentions


def _join(last: Mention, new: Mention, piece: Piece) -> bool:
    tail, link = last.until or last, piece.link
    alike = (
        (new.has_hour and last.has_hour)
        or (new.days and last.days)
        or (last.now and (new.has_hour or new.days or new.delay))
    )
    opens_range = (
        link in (Link.TO, Link.DASH)
        or (link is Link.AND and Relation.BETWEEN in (last.relation, new.relation))
        or (
            link is Link.BESIDE
            and new.relation in (Relation.UNTIL, Relation.BETWEEN)
            and not last.fits(new)
        )
        or (last.relation is Relation.AFTER and new.relation is Relation.BEFORE)
    )
    joined_from = tail.spans[-1][1]
    if alike and opens_range and not last.until:
        last.until = new
    elif link in (Link.AND, Link.OR) and alike and not last.until:
        # In "at 5 or 6" the first stands, but "by today or tomorrow" allows the later.
        if link is Link.OR and Relation.BY in (last.relation, new.relation) and not last.has_hour:
            last.days = new.days
        last.spans.append((joined_from, piece.end))
        return True
    elif link not in (Link.AND, Link.OR) and tail.fits(new, _may_narrow(tail, new)):
        tail.take(new)
        tail.aside = (tail.aside and not new.has_hour) or (new.aside and not new.length)
    else:
        return False
    new.spans[0] = (joined_from, piece.end)
    if last.until is not new:
        tail.spans[-1] = new.spans[0]
    return True


def _may_narrow(last: Mention, new: Mention) -> bool:
    """Not in "away next week, by Friday", nor in "not next week, Friday"."""
    return not (last.aside or new.aside or new.relation)


def _sets_the_scene(mention: Mention, best: Mention, tokens: list[Token]) -> bool:
    """The "next week" of "next week I'll come on Wednesday"."""
    if mention.spans[0][0] != tokens[1].start or mention.relation:
        return False
    gap = [each.tags for each in tokens if mention.spans[-1][1] <= each.start < best.spans[0][0]]
    return bool(gap) and "subject" in gap[0] and all(map(_OTHER_MATTER.isdisjoint, gap))


def _in_that_month(month: Mention, best: Mention, tokens: list[Token]) -> Days | None:
    """ "Next month's meeting is on the 11th", but not "I'll pay next month's rent on the 11th"."""
    if month.spans[0][0] != tokens[1].start or best.relation or not (month.days and best.days):
        return None
    is_someones_task = is_said("subject", tokens)
    return None if is_someones_task else placed_in(month.days, best.days)


def choose(mentions: list[Mention], tokens: list[Token], view: Viewpoint) -> Mention | None:
    """The mention that gives the deadline, with what other mentions add to it."""
    timed = [m for m in mentions if m.days or m.clock or m.part or m.delay or m.now]
    if not timed:
        is_absence = not view.past and is_said("absent", tokens)
        return next((m for m in mentions if m.length), None) if is_absence else None
    best = timed[0] if len(timed) == 1 else min(timed, key=partial(_rank, view))
    if best.until and is_said("moved", tokens):  # "moved from 5 to 6"
        days = best.until.days or best.days
        best = replace(best.until, days=days, spans=best.spans + best.until.spans, relation=None)
        timed = [best]
    for other in timed:
        if other is timed[0] and other.aside and other.days and other.days.is_month:
            best.days = _in_that_month(other, best, tokens) or best.days
        if other is best or other.aside or best.aside:
            continue
        if best.fits(other, other is timed[0] and _sets_the_scene(other, best, tokens)):
            best.take(other)
    if (
        best.clock
        and not best.clock.settled
        and not best.part
        and best.days
        and best.days.first > view.today
    ):
        best.part = _hinted_part(tokens)
    for mention in mentions:
        best.notice = best.notice or mention.notice
    return best


def _hinted_part(tokens: list[Token]) -> Part | None:
    for token in tokens:
        if "hint" in token.tags or "meal" in token.tags:
            part: Part = token.tags.get("hint") or token.tags["meal"]
            return part
    return None


def is_said(tag: str, tokens: list[Token]) -> bool:
    return any(tag in token.tags for token in tokens)


def _rank(view: Viewpoint, mention: Mention) -> tuple[bool, ...]:
    vague = mention.days is not None and mention.days.first != mention.days.last
    gone = (mention.days is not None and mention.days.last < view.today) or (
        mention.delay is not None and mention.delay.count < 0
    )
    return mention.now, gone != view.past, mention.aside, mention.relation not in _DEADLINES, vague
