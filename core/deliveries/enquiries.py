"""A recipient who asks after their delivery, and a driver who can drive after all."""

from core.deliveries.day import LIVE_DAYS, Delivery, Run
from core.deliveries.decide import Reassigned
from core.deliveries.draft import first_rung, if_coordinated
from core.deliveries.plan import Stop
from core.deliveries.prose import Prose
from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard, cases_tagged
from core.messages import Phrase, phrase
from core.readings import Kind


def route(heard: Heard, text: str, files: Files, prose: Prose) -> list[Effect]:
    me = heard.person.id
    days = sorted(cases_tagged(files, LIVE_DAYS, Delivery).items(), key=lambda day: day[1].starts)
    for id, day in days:
        for run in day.live_runs:
            if me in run.declined and run.route.driver != me and _offers_to_drive(heard, run):
                if run.route.driver is None and run.at_base:
                    return [Send(id, Reassigned(run.name, me))]
                return [Tell(me, phrase("enquiry.route_taken", route=run.name))]
            stop = next((each for each in run.route.stops if each.recipient == me), None)
            if stop and heard.reading.kind is not Kind.PROMISE and prose.awaits_delivery(text):
                return _where_it_is(heard, run, stop, files)
    return []


def _offers_to_drive(heard: Heard, run: Run) -> bool:
    reading, when = heard.reading, heard.reading.when
    if reading.command == "afterall":
        return True
    is_that_day = (
        when is None or when.due.date() == run.route.leaves.astimezone(when.due.tzinfo).date()
    )
    names_no_other = {*reading.task.objects} <= {"route", run.name.casefold()}
    is_an_offer = reading.kind is Kind.PROMISE and reading.task.action == "drive"
    return is_an_offer and is_that_day and names_no_other


def _where_it_is(heard: Heard, run: Run, stop: Stop, files: Files) -> list[Effect]:
    """With no time that still holds, the question goes on to a person."""
    me, here, visit = heard.person.id, files.neighbourhood, run.visits.get(stop.id)
    if visit and visit.arrival >= files.now and run.has_driver and not (run.troubles or run.worry):
        return [Tell(me, phrase("delivery.expected", at=visit.arrival))]
    if run.route.leaves > files.now:
        return [Tell(me, phrase("enquiry.no_time_yet", day=run.route.leaves))]
    news = phrase("enquiry.waiting", name=heard.person.name, route=run.name)
    told = if_coordinated(here, Phrase("delivery.will_be_told"))
    return [
        Tell(me, phrase("enquiry.held_up", told=told)),
        *(Tell(id, news) for id in first_rung(here) if id != me),
    ]
