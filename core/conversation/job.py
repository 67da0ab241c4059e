"""The first and the last job that a reading meets."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from core.cases import ALARM, Standing, State
from core.conversation import picks
from core.conversation.open_questions import asked_of, bring_back, duties_spoken_of, pressing
from core.effects import Effect, Hear, Tell
from core.jobs import Files, Heard, Job
from core.messages import Phrase, phrase, shortened
from core.people import Role
from core.readings import SURE, Kind
from core.turns import File, Words

LONGEST_LIST = 40
MOST_OFFERED_AGAIN = 5
JUST_ASKED = timedelta(minutes=15)
RECENT_IN_GROUP = timedelta(hours=2)


class BareDone(Job):
    """Works out which case a bare "done" means, whatever job it belongs to."""

    cases = {picks.Pick: picks.decide}

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, turn, person = heard.reading, heard.turn, heard.person.id
        if reading.kind is not Kind.DONE or reading.task.action or reading.task.objects:
            return picks.named_in_words(heard, files)
        if reading.person or not isinstance(turn.body, Words):
            return None
        standings = {file.id: file.case.standing() for file in files.tagged(person)}
        mine = {id: standing for id, standing in standings.items() if person in standing.doers}
        if turn.about in mine:
            return None
        if not mine:
            return [] if heard.group else _nothing_to_finish(heard, standings, files)
        own = {file.id for file in files.tagged(person) if person in file.case.owners()}
        mine = _one_of_each(mine, own, files)
        still_open = [id for id, standing in mine.items() if standing.state is State.OPEN]
        likely = [id for id in still_open if id in own and _just_fell_due(mine[id], files)]
        asked = [each for each in pressing(heard, files) if each.case_id not in own]
        if likely:  # another job's question may be as fresh as the "is it done?"
            likely += {each.case_id for each in asked if each.case_id in mine}
        likely = likely or still_open or list(mine)
        # In a group, "done" may be said of anything, so even one candidate is asked about.
        if len(likely) == 1 and heard.group is None:
            words = replace(turn.body, readings=(reading,))
            # It may have been meant for "Can you knock?", which is still unanswered.
            urgent = [each for each in asked if each.urgent and each.case_id not in mine]
            meant = Hear(replace(turn, body=words, speaker=person, about=likely[0]))
            return [meant, *bring_back(urgent, heard, "reply.still_waiting")]
        soonest = sorted(mine, key=lambda id: (id not in likely, mine[id].due or files.now))
        titles = {id: mine[id].title for id in soonest}
        return [picks.which_case(heard, "done.which", titles, files.now)]

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        is_about_a_case = heard.reading.kind is Kind.DONE or heard.reading.command
        return picks.overtaken(heard, files) if is_about_a_case and not heard.group else ()


def _nothing_to_finish(heard: Heard, standings: dict[str, Standing], files: Files) -> list[Effect]:
    """It may answer a question: a knock, a driver's stop, or someone else's "it is done"."""
    person = heard.person.id
    asked = [each for each in pressing(heard, files) if each.urgent or each.offers("done")] or [
        each
        for each in asked_of(person, files)
        if each.question.awaited and standings[each.case_id].state is State.DONE
    ]
    if asked:
        return bring_back(asked, heard, "reply.use_buttons")
    others = _list(person, files)  # such as a vendor's repair, not yet approved
    if others.key == "list.empty":
        return [Tell(person, Phrase("done.nothing_open"))]
    return [Tell(person, phrase("done.not_yet", list=others))]


def _one_of_each(
    standings: dict[str, Standing], own: set[str], files: Files
) -> dict[str, Standing]:
    """Of one's own with one title, as a repeat has, the one that is meant."""
    in_order = sorted(standings.items(), key=lambda each: picks.likelihood(each[1], files.now))
    first = {each.title if id in own else id: id for id, each in reversed(in_order)}
    return {id: standings[id] for id in first.values()}


def _just_fell_due(standing: Standing, files: Files) -> bool:
    """So "done" answers the "is it done?" that was just asked."""
    return standing.due is not None and standing.due <= files.now < standing.due + JUST_ASKED


class LastResort(Job):
    """Answers what no job claimed."""

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, person = heard.reading, heard.person.id
        if reading.command == "list" or (reading.command == "update" and not heard.group):
            return [Tell(person, _list(person, files))]
        if reading.command == "help":
            return [Tell(person, Phrase("help.overview"))]
        if reading.command == "start":
            return [Tell(person, Phrase("help.overview")), *_what_was_missed(person, files)]
        if reading.kind is Kind.REPLY:
            return _buttons_again(heard, files)
        if heard.group is not None:
            return None
        if isinstance(heard.turn.body, File):
            return [Tell(person, Phrase("help.file"))]
        is_slash = isinstance(heard.turn.body, Words) and heard.turn.body.text.startswith("/")
        may_be_an_answer = reading.command in (None, "which")
        asked = [each for each in pressing(heard, files) if each.urgent or may_be_an_answer]
        if asked and not is_slash:
            is_plain = reading.kind is Kind.DONE or any(each.urgent for each in asked)
            return bring_back(
                asked, heard, "reply.use_buttons" if is_plain else "reply.not_understood"
            )
        if duties := [] if is_slash else duties_spoken_of(heard, files):
            return bring_back(duties, heard, "reply.if_it_changes")
        if reading.kind is Kind.DONE:
            return [Tell(person, Phrase("done.no_match"))]
        if is_slash:
            return [Tell(person, Phrase("help.unknown_command"))]
        if reading.kind is Kind.REQUEST and reading.confidence >= SURE:
            is_cared_for = heard.person.checkin or Role.CONTACT in heard.person.roles
            return [
                Tell(person, Phrase("help.ask_secretary" if is_cared_for else "help.whom_to_ask"))
            ]
        return None

    def overhear(self, heard: Heard, files: Files) -> Sequence[Effect]:
        """ "On my way", said in the group, holds no alarm: its button is brought back."""
        if not (heard.group and heard.reading.is_small_talk and files.tagged(ALARM)):
            return ()
        asked = [
            each
            for each in asked_of(heard.person.id, files)
            if each.urgent and files.now - each.question.asked_at < JUST_ASKED
            if each.offers("going")
        ]
        return bring_back(asked, heard, "reply.still_waiting")


def _list(person: str, files: Files) -> Phrase:
    listed = [
        (file.case, file.case.standing()) for file in files.tagged(person) if file.case.listed
    ]
    live = [pair for pair in listed if pair[1].state not in (State.DONE, State.CANCELLED)]
    if not live:
        return Phrase("list.empty")
    live.sort(key=lambda pair: (pair[1].due is None, pair[1].due or files.now))
    lines = [case.status(files.neighbourhood, person) for case, _ in live]
    return phrase("list.all", cases=shortened(lines, LONGEST_LIST))


def _what_was_missed(person: str, files: Files) -> list[Effect]:
    """Until someone presses Start, a bot cannot write to them, so its questions never arrived."""
    latest = {each.case_id: each for each in asked_of(person, files)}
    again: list[Effect] = [each.again("reply.from_before") for each in latest.values()]
    return again[-MOST_OFFERED_AGAIN:]


def _buttons_again(heard: Heard, files: Files) -> Sequence[Effect]:
    """A typed answer approves nothing: it brings the buttons back."""
    person = heard.person.id
    asked = asked_of(person, files)
    plain_answer = heard.group is None and heard.reading.confidence >= SURE
    if heard.group:
        asked = [each for each in asked if files.now - each.question.asked_at < RECENT_IN_GROUP]
    if not plain_answer:  # "ok" and "thanks" need no reply unless something waits for them
        asked = [each for each in asked if each.question.awaited]
    if not asked:
        return [Tell(person, Phrase("reply.nothing_waiting"))] if plain_answer else []
    return bring_back(asked, heard, "reply.use_buttons")
