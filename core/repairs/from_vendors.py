"""What a vendor says, or a secretary records for one: a quote, a delay, "done"."""

import re
from collections.abc import Sequence

from core.conversation.open_questions import asked_of
from core.effects import Effect, Tell
from core.jobs import Files, Heard
from core.messages import Phrase, phrase
from core.people import Person, Role
from core.readings import SURE, Kind, Task
from core.repairs.choosing import explain, is_slash, repairs_where, send_to_one
from core.repairs.hearing import RepairReader
from core.repairs.inputs import Delayed, Quoted, RunningLate, WorkDone
from core.repairs.intake import text_of
from core.repairs.money import currency_of
from core.repairs.policy import is_steward, vendors_for
from core.repairs.repair import PLANNING, Quote, Repair, Stage
from core.repairs.visit import vendor_at_work

FIGURE = re.compile(r"(?<![\w,])(?<![^\W\d]-)\d{3,5}(?!\w)")
COMING = (Task("come"), Task("reach"))


def route(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    reading, person = heard.reading, heard.person
    is_vendor = Role.VENDOR in person.roles
    if reading.command == "quote":
        if is_vendor or (is_steward(person) and is_slash(heard)):
            return _quote(reading.title if is_slash(heard) else text_of(heard), heard, files, read)
        return explain(heard, Phrase("repair.vendors_only"))
    if reading.command == "delay":
        return _delay(heard, files) or explain(heard, Phrase("repair.no_visit"))
    if reading.kind is Kind.DONE or (is_vendor and reading.command == "working"):
        return _done(heard, files)
    return _own_words(heard, files, read) if is_vendor else None


def _own_words(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    """In private a vendor writes about little but the job, so no set phrase is needed."""
    reading, vendor, text = heard.reading, heard.person.id, text_of(heard)
    if is_slash(heard) or reading.hazard or reading.kind in (Kind.REMINDER, Kind.ALARM):
        return None
    if heard.group and not read.says_i_am_late(text):
        return None
    if not heard.group and (read.is_a_price(text) or read.is_under_contract(text)):
        can_quote = repairs_where(lambda repair: _takes_quote(repair, vendor), files)
        return _quote(text, heard, files, read) if can_quote else None
    booked = repairs_where(lambda r: r.stage is Stage.BOOKED and vendor_at_work(r) == vendor, files)
    if not booked:
        return _offers_a_price(heard, files, read) or _after_a_missed_visit(heard, files)
    # A time after the visit is the new one offered. One before it is what cannot be kept.
    ends = max(each.plan.terms.when.end for each in booked.values() if each.plan)
    offered = reading.when.start if reading.when and reading.when.start >= ends else None
    is_coming = reading.kind is Kind.PROMISE and reading.task in COMING
    if read.says_late(text) or (offered and reading.task.action == "come"):
        minutes = None if offered else read.minutes_late(text)
        news = Delayed(offered) if minutes is None else RunningLate(minutes)
        return send_to_one(news, booked, heard, files)
    asked = asked_of(vendor, files)
    about_the_visit = [each for each in asked if each.case_id in booked]
    if reading.kind is Kind.REPLY and reading.confidence < SURE:  # "ok", to the work order
        is_ahead = not any(each.reminders for each in booked.values())
        return [] if is_ahead and asked == about_the_visit else None
    if reading.command or not (is_coming or reading.kind in (Kind.NONE, Kind.REPORT)):
        return None
    return [each.again("repair.visit_stands") for each in about_the_visit]


def _offers_a_price(heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect] | None:
    """From a vendor who owes a quote, a figure among other words is one: "ok 1500 final"."""
    reading, vendor, text = heard.reading, heard.person.id, text_of(heard)
    if heard.group or reading.when or reading.command or "?" in text or not FIGURE.search(text):
        return None
    repairs = repairs_where(lambda repair: _takes_quote(repair, vendor), files).values()
    homes = {home.label for repair in repairs for home in repair.homes}
    if not repairs or any(figure in home for home in homes for figure in FIGURE.findall(text)):
        return None  # "I am outside 304"
    if all(any(quote.vendor == vendor for quote in repair.quotes) for repair in repairs):
        return [Tell(vendor, Phrase("repair.quote_stands"))]  # a new one would void every yes
    return _quote(text, heard, files, read)


def _after_a_missed_visit(heard: Heard, files: Files) -> Sequence[Effect] | None:
    if heard.group or heard.reading.kind is not Kind.NONE or heard.reading.command:
        return None
    missed = repairs_where(lambda repair: vendor_at_work(repair) == heard.person.id, files)
    hints = (phrase("repair.if_it_was_done", what=each.name()) for each in missed.values())
    return [Tell(heard.person.id, hint) for hint in hints] or None


def _quote(text: str, heard: Heard, files: Files, read: RepairReader) -> Sequence[Effect]:
    here, speaker = files.neighbourhood, heard.person
    if Role.VENDOR in speaker.roles:
        vendors = [speaker]
    else:
        vendors, text = _vendors_meant(text, files)
    if len(vendors) != 1:
        return [Tell(speaker.id, Phrase("repair.quote_for_whom"))]
    vendor = vendors[0].id
    repairs = repairs_where(lambda repair: _takes_quote(repair, vendor), files)
    if vendor != speaker.id:  # a secretary may turn to a vendor of another trade
        repairs = repairs or repairs_where(lambda repair: repair.stage in PLANNING, files)
    if not repairs:
        return [Tell(speaker.id, Phrase("repair.no_quote_needed"))]
    price = read.fixed_amount(text, currency_of(here))
    under_contract = read.is_under_contract(text) and not any(map(str.isdigit, text))
    if price is None and not under_contract:
        return [Tell(speaker.id, phrase("repair.not_an_amount", currency=currency_of(here)))]
    if heard.turn.about not in repairs and not heard.reading.category:
        unquoted = {id: r for id, r in repairs.items() if all(q.vendor != vendor for q in r.quotes)}
        repairs = unquoted or repairs
    return send_to_one(Quoted(Quote(vendor, price), speaker.id), repairs, heard, files)


def _takes_quote(repair: Repair, vendor: str) -> bool:
    if repair.stage is Stage.BOOKED:
        return vendor_at_work(repair) == vendor
    asked = (each.person for each in repair.asked if each.topic.startswith("quote"))
    known = {*asked, *repair.passed, *(quote.vendor for quote in repair.quotes)}
    return repair.stage in PLANNING and vendor in known


def _vendors_meant(text: str, files: Files) -> tuple[list[Person], str]:
    """The vendor who is named, and the text without the name; or those who could be meant."""
    here = files.neighbourhood
    vendors = here.with_role(Role.VENDOR)
    for part in (slice(None), slice(1)):
        names = {each.id: " ".join(each.name.split()[part]) for each in vendors}
        patterns = {
            id: re.compile(rf"(?i)(?<!\w){re.escape(name)}(?!\w)") for id, name in names.items()
        }
        if named := [each for each in vendors if patterns[each.id].search(text)]:
            return named, patterns[named[0].id].sub("", text)
    waiting = repairs_where(lambda repair: repair.stage in PLANNING, files).values()
    ids = {id for repair in waiting for id in vendors_for(repair.fault, here)}
    return [each for each in vendors if each.id in ids] or vendors, text


def _speaks_for(heard: Heard, vendor: str | None) -> bool:
    is_recording = is_steward(heard.person) and is_slash(heard)
    return vendor is not None and (vendor == heard.person.id or is_recording)


def _delay(heard: Heard, files: Files) -> Sequence[Effect] | None:
    repairs = repairs_where(
        lambda r: r.plan and _speaks_for(heard, r.plan.terms.quote.vendor), files
    )
    when = heard.reading.when if is_slash(heard) else None
    return (
        send_to_one(Delayed(when.start if when else None), repairs, heard, files)
        if repairs
        else None
    )


def _done(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """A bare "done" has been matched to its case already; other words must be about the work."""
    person, category, about = heard.person.id, heard.reading.category, heard.turn.about
    if about is None and category is None and _has_other_work(person, files):
        return None
    meant = {
        id: repair
        for id, repair in repairs_where(vendor_at_work, files).items()
        if about in (None, id)
        if vendor_at_work(repair) == person
        or (id == about and person in repair.doers)
        or (_speaks_for(heard, vendor_at_work(repair)) and repair.fault.category == category)
    }
    if meant:
        return send_to_one(WorkDone(person), meant, heard, files)
    if heard.group or Role.VENDOR not in heard.person.roles or _has_other_work(person, files):
        return None
    unapproved = repairs_where(lambda r: r.stage in PLANNING and _takes_quote(r, person), files)
    lines = [each.status(files.neighbourhood, "") for each in unapproved.values()]
    return [Tell(person, phrase("repair.not_approved", cases=lines))] if lines else None


def _has_other_work(person: str, files: Files) -> bool:
    others = (file.case for file in files.tagged(person) if not isinstance(file.case, Repair))
    return any(person in case.standing().doers for case in others)
