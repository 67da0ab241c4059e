"""Words that make a promise, ask for one, or say one again."""

from collections.abc import Sequence
from datetime import UTC, timedelta

from msgspec.structs import replace

from core.cases import State
from core.conversation.open_questions import bring_back, pressing
from core.effects import AskAgain, Effect, React, Send, Start, Tell
from core.jobs import Files, Heard, cases_tagged
from core.messages import phrase
from core.people import Person
from core.promises import open_requests, proposals
from core.promises.matching import Match, is_said_again, match
from core.promises.open_requests import OpenRequest, TakenOn
from core.promises.promise import Promise, Reschedule, Restated, Reword
from core.promises.repeats import Repeat
from core.reach.ways import can_be_reached
from core.readings import SURE, Kind, Reading
from core.turns import Words

STILL_THE_TOPIC = timedelta(minutes=30)
ON_MY_WAY = ("go", "come", "reach", "check", "see", "look", "knock", "visit")
SOON = timedelta(hours=6)
MOST_UNANSWERED = 20
"""Requests from one person to another, so that nobody can be pestered through Doorstep."""


def origin_of(heard: Heard) -> str | None:
    turn = heard.turn
    return f"said:{turn.group or turn.sender}:{turn.ref}" if turn.ref else None


def promise_from(reading: Reading, owner: str, heard: Heard, files: Files) -> Promise:
    when = reading.when
    due = when.due.astimezone(UTC) if when else None
    return Promise(
        owner=owner,
        title=reading.title,
        task=reading.task,
        state=State.OPEN if reading.confidence >= SURE else State.PROPOSED,
        touched_at=files.now,
        due=due,
        assumed=when.assumed if when else None,
        repeat=Repeat(when.repeat, due, when.skip) if when and when.repeat and due else None,
        trigger=None if when else reading.trigger,
        trigger_place=reading.place if reading.trigger and not when else None,
        reminder=reading.kind is Kind.REMINDER,
        announced=heard.group is not None and heard.group.open,
        origin=origin_of(heard),
    )


def own_promise(heard: Heard, files: Files) -> Sequence[Effect] | None:
    reading, me = heard.reading, heard.person.id
    if not reading.task.action and not reading.task.objects:
        return _ill_do_it(heard, files)
    mine = heard.cases(files, Promise)
    if (answer := _only_an_answer(heard, files)) is not None:
        return answer
    again = [
        id
        for id, promise in mine.items()
        if is_said_again(reading.task, promise.task) and promise.owner == me and promise.next
        if promise.state is not State.DONE and not promise.successor
    ]
    if len(again) > 1:
        again = [id for id in again if match(reading.task, mine[id].task) is Match.SAME][-1:]
    if again and reading.confidence >= SURE:
        earlier = mine[again[0]]
        if earlier.state is State.PROPOSED and earlier.asked_by:
            is_another_time = reading.when and reading.when.due != earlier.due
            lead = "promise.offer_a_time" if is_another_time else "reply.use_buttons"
            return buttons_again(again[0], heard, files, lead)
        if earlier.is_owed:
            change = Reschedule(reading.when, said_again=True) if reading.when else Restated()
            return [Send(again[0], change), *_nod(heard)]

    promise = promise_from(reading, me, heard, files)
    if reading.kind is Kind.PROMISE and (other := _other_person(heard, files)):
        promise = replace(promise, made_to=other.id, shared=_is_in_earshot(other, heard, files))
    return [Start(promise), *(_nod(heard) if promise.state is State.OPEN else ())]


def request(heard: Heard, files: Files) -> Sequence[Effect] | None:
    reading, me = heard.reading, heard.person.id
    if not reading.task.action and not reading.task.objects:
        return None
    asked = _other_person(heard, files)
    if asked is None:
        namesakes = files.neighbourhood.named(reading.person or "")
        if len(namesakes) > 1:
            return [Tell(me, phrase("promise.which_person", names=[p.name for p in namesakes]))]
        if heard.group is None:
            unknown = phrase("promise.unknown_person", name=reading.person)
            return [Tell(me, unknown)] if reading.person else None
        held = OpenRequest(
            group=heard.group.id,
            asked_by=me,
            ref=heard.turn.ref,
            reading=reading,
            until=files.now + open_requests.HELD_FOR,
        )
        return [Start(held)]
    if reading.confidence < SURE and reading.person is None:
        return None

    unanswered = {
        id: theirs
        for id, theirs in heard.cases(files, Promise).items()
        if (theirs.owner, theirs.asked_by, theirs.state) == (asked.id, me, State.PROPOSED)
    }
    for id, theirs in unanswered.items():
        if is_said_again(reading.task, theirs.task):
            if reading.when:
                return [Send(id, Reschedule(reading.when))]
            return _nod(heard) or [proposals.tell_of_asking(theirs, files.neighbourhood)]
    if len(unanswered) >= MOST_UNANSWERED:
        return [Tell(me, phrase("promise.too_many_requests", name=asked.name))]
    promise = replace(
        promise_from(reading, asked.id, heard, files),
        state=State.PROPOSED,
        asked_by=me,
        made_to=me,
        shared=True,
    )
    if not can_be_reached(files.neighbourhood, asked.id):
        return [Start(promise)]  # the question fails at once, and the case says so
    asking = _nod(heard) or [proposals.tell_of_asking(promise, files.neighbourhood)]
    return [Start(promise), *asking]


def edit(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """An edited message amends what it made. None if it had made nothing."""
    origin = origin_of(heard)
    if origin is None:
        return None
    made = {id: p for id, p in heard.cases(files, Promise).items() if p.origin == origin}
    if not made:
        return [] if files.tagged(origin) else None
    reading = heard.reading
    id = max(made, key=lambda id: match(reading.task, made[id].task))
    if len(made) > 1 and match(reading.task, made[id].task) is Match.NONE:
        return None
    if reading.kind in (Kind.PROMISE, Kind.REMINDER, Kind.REQUEST):
        return [Send(id, Reword(promise_from(reading, made[id].owner, heard, files)))]
    return None if reading.kind is Kind.DONE else [Send(id, Reword(None))]


def _only_an_answer(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """ "I'll check", said to "Can you knock?", is no promise of its own. Nor is "I'm going now"."""
    reading, when = heard.reading, heard.reading.when
    names_no_errand = reading.task.action in ON_MY_WAY and not (
        reading.task.objects or reading.person
    )
    if (
        reading.kind is not Kind.PROMISE
        or not names_no_errand
        or (when and when.due > files.now + SOON)
    ):
        return None
    promises = heard.cases(files, Promise)
    if asked := [each for each in pressing(heard, files) if each.case_id not in promises]:
        return bring_back(asked, heard, "reply.thanks_but")
    return (
        [] if when and when.start <= files.now and when.due <= files.now + STILL_THE_TOPIC else None
    )


def _ill_do_it(heard: Heard, files: Files) -> Sequence[Effect] | None:
    """The task is elsewhere: in a request to me, in one to the group, or in my own last promise."""
    reading, me = heard.reading, heard.person.id
    mine = {id: p for id, p in heard.cases(files, Promise).items() if p.owner == me}
    quote = heard.turn.body.quote if isinstance(heard.turn.body, Words) else None
    held = (
        cases_tagged(files, open_requests.group_tag(heard.group.id), OpenRequest)
        if heard.group
        else {}
    )
    quoted = {id: each for id, each in held.items() if quote and each.ref == quote.ref}

    if not quoted and (asked := [id for id, p in mine.items() if p.state is State.PROPOSED]):
        return buttons_again(asked[-1], heard, files)
    others = {} if quote else {id: each for id, each in held.items() if each.asked_by != me}
    for id, each in reversed((quoted or others).items()):
        if each.reading is not None:
            # Without a quote, which request is meant is a guess once there are two, or time passes.
            fresh = each.until - open_requests.HELD_FOR + STILL_THE_TOPIC > files.now
            sure = bool(quoted) or (len(others) == 1 and fresh)
            taken = replace(
                each.reading,
                kind=Kind.PROMISE,
                when=reading.when or each.reading.when,
                confidence=1.0 if sure else 0.5,
            )
            promise = replace(
                promise_from(taken, me, heard, files),
                made_to=each.asked_by,
                shared=True,
                taken_on=True,
            )
            return [Start(promise), *([Send(id, TakenOn()), *_nod(heard)] if sure else ())]
    if heard.group is None and reading.kind is Kind.REMINDER and not mine:
        return [Tell(me, phrase("promise.remind_what"))]
    return None


def _is_in_earshot(other: Person, heard: Heard, files: Files) -> bool:
    """A committee's own group, or a circle, may well speak of someone who is not in it."""
    group, words = heard.group, heard.turn.body
    quote = words.quote if isinstance(words, Words) else None
    if group is None:
        return False
    is_a_reply = quote is not None and quote.author in other.addresses()
    return is_a_reply or group.open or files.neighbourhood.chats() == [group]


def _other_person(heard: Heard, files: Files) -> Person | None:
    """Whom the words name or, failing that, whose message they answer."""
    neighbourhood, words = files.neighbourhood, heard.turn.body
    people: list[Person] = []
    if heard.reading.person:
        people = neighbourhood.named(heard.reading.person)
    elif isinstance(words, Words) and words.quote and words.quote.author:
        people = neighbourhood.people_at(words.quote.author)
    people = [person for person in people if person.id != heard.person.id]
    return people[0] if len(people) == 1 else None


def buttons_again(
    case_id: str, heard: Heard, files: Files, lead: str = "reply.use_buttons"
) -> list[Effect]:
    file = files.get(case_id)
    mine = [q for q in (file.questions if file else ()) if q.person == heard.person.id]
    return [AskAgain(case_id, question.ref, lead) for question in mine[-1:]]


def _nod(heard: Heard) -> list[Effect]:
    return [React(heard.group.id, heard.turn.ref)] if heard.group else []
