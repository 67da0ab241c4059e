"""Puts pieces together into whole mentions of a time, and picks the one that is meant."""

from msgspec import Struct
from msgspec.structs import replace

from intents.times.almanac import nearest_weekday, on_or_after, one_day
from intents.times.pieces import PLAIN, Link, Piece
from intents.times.rules import Token
from intents.times.values import Clock, Days, Length, Part, Relation, Unit, Viewpoint, Weekdays

_DEADLINES = (Relation.BY, Relation.BEFORE)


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

    def fits(self, other: "Mention") -> bool:
        """Whether the two can be parts of one time."""
        if self.delay or other.delay or self.now or other.now:
            return False
        return not (
            (self.days and other.days)
            or (self.clock and other.clock)
            or (self.part and other.part and self.part is not other.part)
        )

    def take(self, other: "Mention") -> None:
        self.days = self.days or other.days
        self.part = self.part or other.part
        self.clock = self.clock or other.clock
        self.length = self.length or other.length
        self.notice = self.notice or other.notice
        self.zone = self.zone or other.zone
        self.until = self.until or other.until
        self.relation = other.relation or self.relation
        self.spans += other.spans


def days_of(weekdays: Weekdays, view: Viewpoint) -> Days:
    first = nearest_weekday(view, weekdays[0])
    if len(weekdays) > 1 and weekdays[0] == view.today.weekday():
        first = view.today
    return Days(first, on_or_after(first, weekdays[-1]), None, Unit.WEEK)


def mention_of(piece: Piece, view: Viewpoint) -> Mention:
    mention = Mention([(piece.start, piece.end)], aside=piece.aside)
    if piece.relation not in PLAIN and piece.relation is not Relation.FOR:
        mention.relation = piece.relation
    if piece.slot == "weekday":
        mention.days = days_of(piece.value, view)
    elif piece.slot == "part_today":
        mention.days, mention.part = one_day(view.today), piece.value
    else:
        setattr(mention, piece.slot, piece.value)
    return mention


def gather(pieces: list[Piece], view: Viewpoint) -> list[Mention]:
    mentions: list[Mention] = []
    for piece in pieces:
        new = mention_of(piece, view)
        if not mentions or piece.link is Link.APART or not _join(mentions[-1], new, piece):
            mentions.append(new)
    return mentions


def _join(last: Mention, new: Mention, piece: Piece) -> bool:
    tail, link = last.until or last, piece.link
    alike = (new.has_hour and (last.has_hour or last.now)) or (new.days and (last.days or last.now))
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
        last.spans.append((joined_from, piece.end))  # "at 5 or 6": the first stands
        return True
    elif link not in (Link.AND, Link.OR) and tail.fits(new):
        tail.take(new)
        tail.aside = (tail.aside and not new.has_hour) or (new.aside and not new.length)
    else:
        return False
    new.spans[0] = (joined_from, piece.end)
    if last.until is not new:
        tail.spans[-1] = new.spans[0]
    return True


def choose(mentions: list[Mention], tokens: list[Token], view: Viewpoint) -> Mention | None:
    """The mention that gives the deadline, with what other mentions add to it."""
    timed = [m for m in mentions if m.days or m.has_hour or m.delay or m.now]
    if not timed:
        is_absence = not view.past and any("absent" in token.tags for token in tokens)
        return next((m for m in mentions if m.length and is_absence), None)
    best = timed[0] if len(timed) == 1 else min(timed, key=lambda each: _rank(each, view))
    if best.until and any("moved" in token.tags for token in tokens):  # "moved from 5 to 6"
        days = best.until.days or best.days
        best = replace(best.until, days=days, spans=best.spans + best.until.spans, relation=None)
        timed = [best]
    for other in timed:
        if other is not best and not other.aside and not best.aside and best.fits(other):
            best.take(other)
    if (
        best.clock
        and not best.clock.settled
        and not best.part
        and best.days
        and best.days.first > view.today
    ):
        hints = (token.tags.get("hint") or token.tags.get("meal") for token in tokens)
        best.part = next(filter(None, hints), None)
    best.notice = next((m.notice for m in mentions if m.notice), None)
    return best


def _rank(mention: Mention, view: Viewpoint) -> tuple[bool, ...]:
    vague = mention.days is not None and mention.days.first != mention.days.last
    gone = (mention.days is not None and mention.days.last < view.today) or (
        mention.delay is not None and mention.delay.count < 0
    )
    return mention.now, gone != view.past, mention.aside, mention.relation not in _DEADLINES, vague
