"""Turns a mention into moments: its start, its deadline and its end."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from core.readings import Assumption, When
from intents.times import hours
from intents.times.almanac import add, in_year
from intents.times.hours import DEFAULT_HOUR, MIDNIGHT, on_the_wall
from intents.times.mentions import Mention
from intents.times.values import (
    DAY,
    SECONDS,
    WEEK,
    Clock,
    Days,
    Length,
    MuddleError,
    Part,
    Relation,
    Unit,
    Viewpoint,
)

_A_DAY, _AN_HOUR = Assumption.DAY, Assumption.HOUR  # an enum is slow to look up
_ENDINGS = (Relation.UNTIL, Relation.BY)
_RIGHT_AWAY = 30 * 60
"""How long someone who says "now" has before being asked."""


def resolve(mention: Mention, view: Viewpoint) -> When:
    zone = mention.zone or (mention.until.zone if mention.until else None)
    if zone and mention.clock:
        there = view.now.astimezone(ZoneInfo(zone))
        when = _resolve(mention, replace(view, now=there, today=there.date()))
        here = view.now.tzinfo
        start, due = when.start.astimezone(here), when.due.astimezone(here)
        return replace(when, start=start, due=due, end=when.end and when.end.astimezone(here))
    return _resolve(mention, view)


def _resolve(mention: Mention, view: Viewpoint) -> When:
    if mention.until:
        return _range(mention, mention.until, view)
    if mention.length and not (mention.days or mention.has_hour):
        end = _end_of(view.now, mention.length)
        return When(start=view.now, due=end, end=end)
    when = _single(mention, view)
    if notice := mention.notice:
        if notice.unit in SECONDS and not mention.has_hour:
            raise MuddleError  # "an hour before tomorrow's meeting"
        back = -notice
        return replace(when, start=_end_of(when.start, back), due=_end_of(when.due, back), end=None)
    if mention.length:
        return replace(when, end=_end_of(when.start, mention.length))
    return when


def _end_of(start: datetime, length: Length) -> datetime:
    if length.unit in SECONDS:
        return hours.after(start, length.count * SECONDS[length.unit])
    return on_the_wall(add(start.date(), length), hours.seconds_of(start), start.tzinfo)


def _single(mention: Mention, view: Viewpoint) -> When:
    if mention.clock:
        return _at_clock(mention, mention.clock, view)
    if mention.part:
        return _in_part(mention, mention.part, view)
    if mention.days:
        return _on_days(mention.days, mention.relation, view)
    if mention.delay:
        moment = _end_of(view.now, mention.delay)
        if not mention.delay.is_stretch:
            return When(start=moment, due=moment)
        # As "the next two days" start tomorrow, the next two hours start on the hour.
        size = SECONDS.get(mention.delay.unit, 1)
        start = hours.after(view.now, size - (hours.seconds_of(view.now) + view.now.second) % size)
        return When(start=min(start, moment), due=moment, end=moment)
    return When(start=view.now, due=hours.after(view.now, _RIGHT_AWAY), assumed=Assumption.HOUR)


def _deadline_day(days: Days, view: Viewpoint) -> date:
    day = days.due or days.first
    return day if day >= view.today or view.past or days.last < view.today else days.last


def _at_clock(mention: Mention, clock: Clock, view: Viewpoint) -> When:
    days, part = mention.days, mention.part
    assumed = None if clock.settled or part else Assumption.AM_OR_PM
    if days is None:
        day, seconds = hours.nearest(clock, part, view)
    else:
        day = _deadline_day(days, view)
        seconds = hours.on_day(clock, part, day, view)
        if days.due:
            assumed = Assumption.DAY
        elif (
            day - WEEK == view.today
            and days.recurs is Unit.WEEK
            and seconds > hours.seconds_of(view.now)
        ):
            day, assumed = view.today, Assumption.DAY  # "Monday at 5", said on Monday morning
    moment = on_the_wall(day, seconds, view.now.tzinfo)
    end = moment if mention.relation in _ENDINGS else None
    return When(start=moment, due=moment, end=end, assumed=assumed, names_day=days is not None)


def _in_part(mention: Mention, part: Part, view: Viewpoint) -> When:
    now, days = view.now, mention.days
    seconds = (
        part.start if mention.relation is Relation.BEFORE and part.start > 9 * 3600 else part.due
    )
    if days:
        day = _deadline_day(days, view)
    elif view.past:
        day = view.today - DAY * (hours.seconds_of(now) < part.start)
    else:
        # "In the morning", said in the morning after its default hour, is the next one.
        over = part.due if part.end <= hours.NOON else part.end
        day = view.today + DAY * (hours.seconds_of(now) >= over)
    due, end = on_the_wall(day, seconds, now.tzinfo), on_the_wall(day, part.end, now.tzinfo)
    if day == view.today and not view.past:
        due = hours.still_ahead(due, now)
        due = min(due, end) if now < end else due
    return When(
        start=on_the_wall(day, part.start, now.tzinfo),
        due=due,
        end=end,
        assumed=Assumption.DAY if days and days.first != days.last else Assumption.PART_OF_DAY,
        names_day=days is not None,
    )


def _on_days(days: Days, relation: Relation | None, view: Viewpoint) -> When:
    now, first, last = view.now, days.first, days.last
    day, picked = _deadline_day(days, view), days.due is not None
    match relation:
        case None:
            pass
        case Relation.BY | Relation.BETWEEN if not picked:
            day = last
        case Relation.BEFORE if first > view.today and not days.is_edge:
            first = last = day = first - DAY
        case Relation.AFTER if not view.past:
            first = first if first == last else last + DAY
            last = day = last + DAY
            picked = True
        case Relation.FROM:
            day = max(first, view.today) if last >= view.today else first
    due = on_the_wall(day, DEFAULT_HOUR, now.tzinfo)
    if day == view.today and not view.past:
        due = hours.still_ahead(due, now)
    start = on_the_wall(first, hours.seconds_of(now) if days.from_now else 0, now.tzinfo)
    return When(
        start=start if start < due else due,
        due=due,
        end=on_the_wall(last, MIDNIGHT, now.tzinfo),
        assumed=_A_DAY if picked else _AN_HOUR,
    )


def _range(first: Mention, last: Mention, view: Viewpoint) -> When:
    is_window = (
        Relation.BETWEEN in (first.relation, last.relation) or first.relation is Relation.AFTER
    )
    first = replace(first, relation=None, days=first.days or (None if first.now else last.days))
    if first.days and last.days:
        first.days, last.days = _in_order(first.days, last.days)
    same_day = not last.days or last.days == first.days
    if (
        same_day
        and first.clock
        and not first.part
        and last.clock
        and (last.clock.settled or last.part)
    ):
        first.clock = hours.opening(first.clock, hours.on_some_day(last.clock, last.part))
    opens = _single(first, view)
    day, zone = opens.start.date(), view.now.tzinfo
    if last.clock and same_day:
        seconds = hours.closing(hours.seconds_of(opens.start), last.clock, last.part)
        end = due = on_the_wall(day, seconds, zone)
    else:
        its_day = None if last.delay else Days(day, day)
        closes = _single(replace(last, relation=None, days=last.days or its_day), view)
        end, due = closes.end or closes.due, closes.due
    if end <= opens.start:
        raise MuddleError
    if first.clock and last.clock and not first.days and not view.past:
        # "Out from 4 to 7", said at ten past 4, has begun.
        earlier = view.now - (end - opens.start) / 2
        began = _single(first, replace(view, now=earlier, today=earlier.date())).start
        if began <= view.now:
            end = began + (end - opens.start)
            return replace(opens, start=began, due=end, end=end)
    return replace(opens, due=due if is_window or first.now else opens.due, end=end)


def _in_order(first: Days, last: Days) -> tuple[Days, Days]:
    """Each end was taken as the next of its name, which can put the last before the first."""
    in_order = last.last >= first.first
    # A year is named once, at the end: "from 28 December to 2 January 2029".
    if first.recurs is Unit.YEAR and in_order != bool(last.recurs):
        year = last.last.year
        return in_year(first, year - (in_year(first, year).first > last.last)), last
    if in_order:
        return first, last
    day = last.last
    while last.recurs and day < first.first:
        day = add(day, Length(1, last.recurs))
    return first, Days(day, day)
