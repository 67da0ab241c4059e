"""The questions that are open now. They follow from the repair, so none can outlive its terms."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

import msgspec
from msgspec import Struct

from core import ids
from core.effects import Ask
from core.messages import Phrase, phrase
from core.questions import Choice
from core.reach.ways import reachable
from core.repairs import approval, obstacles, planning, shut_doors
from core.repairs.booking import describe
from core.repairs.draft import Draft
from core.repairs.policy import committee, recorders_for, stewards
from core.repairs.repair import PLANNING, Asked, Obstacle, Plan, Stage

FOR_GOOD = timedelta(days=365)
MOST_COMPARED = 3

ANY_TIME = (Choice("yes", Phrase("repair.choice.any_time")),)
LET_IN = (Choice("yes"), Choice("no"))
TAKE_BACK = (Choice("no", Phrase("repair.choice.withdraw")),)
APPROVE = (
    Choice("yes", Phrase("repair.choice.approve")),
    Choice("no", Phrase("repair.choice.turn_down")),
)
STILL_SUITS = (
    Choice("no", Phrase("repair.choice.cannot_let_in")),
    Choice("keep", Phrase("repair.choice.still_on")),
)
MOVE_OR_KEEP = (
    Choice("move", Phrase("repair.choice.move")),
    Choice("keep", Phrase("repair.choice.keep")),
)
AT_WORK = (Choice("done"), Choice("no", Phrase("repair.choice.cannot_come")))
IS_IT_FIXED = (
    Choice("yes", Phrase("repair.choice.fixed"), sayable=True),
    Choice("no", Phrase("repair.choice.still_broken"), sayable=True),
)
ON_THEIR_OWN = (
    Choice("done", Phrase("repair.choice.fixed_now"), sayable=True),
    Choice("cancel", Phrase("repair.choice.unreport")),
)


class Wanted(Struct, frozen=True):
    people: Iterable[str]
    about: str
    text: Phrase
    choices: tuple[Choice, ...]
    bound_to: object
    awaited: bool = True
    silent: bool = False


def open_questions(draft: Draft) -> dict[Asked, Ask]:
    """Each person's question has its own topic, so it closes once they are no longer asked."""
    plan, questions = draft.repair.plan, {}
    for each in _wanted(draft):
        bound_to = ids.keyed_id(msgspec.json.encode([each.bound_to, each.choices]).decode())
        lapses = plan and each.about in ("consent", "withdraw", "approve")
        until = plan.terms.when.start if plan and lapses else draft.now + FOR_GOOD
        for person in each.people:
            topic = f"{each.about}:{person}"
            questions[Asked(person, topic, bound_to, each.awaited)] = Ask(
                person,
                topic,
                each.text,
                each.choices,
                until,
                silent=each.silent,
                awaited=each.awaited,
            )
    return questions


def _wanted(draft: Draft) -> Iterator[Wanted]:
    repair, plan, what = draft.repair, draft.repair.plan, draft.repair.name()
    if not repair.is_open:
        return
    if repair.stage in PLANNING:
        yield from _about_quotes(draft)
    if repair.stage is Stage.SCHEDULING:
        people = draft.people_of(planning.homes_with_unknown_hours(draft))
        yield Wanted(people, "hours", phrase("repair.ask_hours", what=what), ANY_TIME, 0)
    if plan and repair.stage is Stage.BOOKED:
        key = "repair.ask_done" if repair.reminders else "repair.say_when_done"
        yield Wanted(
            [plan.terms.quote.vendor], "visit", phrase(key, what=what), AT_WORK, repair.round
        )
    elif plan:
        yield from _about_the_proposal(draft, plan)

    if plan:
        text = shut_doors.about(draft, plan, "repair.ask_if_away")
        yield Wanted(plan.in_doubt, "away", text, STILL_SUITS, plan.terms, awaited=False)
    if plan and plan.shut:
        text = shut_doors.about(draft, plan, "repair.ask_to_move")
        yield Wanted(committee(draft.here), "move", text, MOVE_OR_KEEP, (plan.terms, plan.shut))
    if repair.obstacle and not stewards(draft.here):
        text = phrase("repair.stuck.nobody_in_charge", what=what)
        yield Wanted(draft.people_of(repair.unconfirmed), "fixed", text, ON_THEIR_OWN, "alone")
        return
    if repair.stage is Stage.CONFIRMING:
        vendor = draft.here.name_of(repair.visits[-1].quote.vendor)
        text = phrase("repair.ask_fixed", what=what, vendor=vendor)
        people = draft.people_of(repair.unconfirmed)
        yield Wanted(people, "fixed", text, IS_IT_FIXED, len(repair.visits))
    else:
        people = draft.people_of(home.key for home in repair.homes if home.says_fixed)
        text = phrase("repair.ask_fixed_early", what=what)
        yield Wanted(people, "fixed", text, IS_IT_FIXED, "early", awaited=False)

    if repair.obstacle:
        text, choices = obstacles.question(draft)
        everyone = repair.obstacle is Obstacle.NO_APPROVER or repair.stage is Stage.APPROVAL
        deciders = committee(draft.here)
        if everyone or not reachable(draft.here, deciders):
            deciders = stewards(draft.here)
        bound = (repair.round, obstacles.homes_in_the_way(draft))
        yield Wanted(deciders, "obstacle", text, choices, bound)


def _about_quotes(draft: Draft) -> Iterator[Wanted]:
    what, words = draft.repair.name(), draft.repair.words
    awaited = draft.repair.stage is Stage.QUOTING
    for id in planning.vendors_to_ask(draft):
        vendor = draft.here.people[id]
        choices = (
            Choice("contract", Phrase("repair.choice.contract"), id),
            Choice("no", Phrase("repair.choice.no_quote"), id),
        )
        text = phrase("repair.ask_quote", what=what, words=words)
        yield Wanted([id], f"quote:{id}", text, choices, id, awaited)
        text = phrase("repair.ask_to_ring", what=what, words=words, vendor=vendor.name)
        yield Wanted(recorders_for(vendor, draft.here), f"quote:{id}", text, choices, id, awaited)


def _about_the_proposal(draft: Draft, plan: Plan) -> Iterator[Wanted]:
    repair, terms = draft.repair, plan.terms
    for home in plan.homes_to_ask():
        key = "repair.ask_exception" if home in terms.exceptions else "repair.ask_consent"
        text = describe(draft, plan, key)
        yield Wanted(draft.people_of([home]), "consent", text, LET_IN, (repair.round, terms))
    text = phrase("repair.consent_noted", start=terms.when.start)
    people = draft.people_of(plan.agreed)
    yield Wanted(people, "withdraw", text, TAKE_BACK, terms, awaited=False, silent=True)
    if repair.stage is not Stage.APPROVAL:
        return
    deciders, text = approval.approvers(draft, plan), describe(draft, plan, "repair.ask_approval")
    if plan.approvers:
        first = map(draft.here.name_of, plan.approvers)
        text = phrase("repair.ask_second", first=first, question=text)
    yield Wanted(deciders, "approve", text, APPROVE, (repair.round, terms))
    if others := sorted(repair.quotes[1:], key=lambda quote: quote.amount)[:MOST_COMPARED]:
        name = draft.here.name_of
        lines = [
            phrase("repair.quote_line", vendor=name(quote.vendor), cost=quote.cost())
            for quote in (terms.quote, *others)
        ]
        text = phrase("repair.compare", what=repair.name(), quotes=lines)
        choices = tuple(
            Choice("prefer", phrase("as_is", text=name(quote.vendor)), quote.vendor)
            for quote in others
        )
        yield Wanted(deciders, "compare", text, choices, (terms, others), awaited=False)
