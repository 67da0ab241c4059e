"""Words that could mean several things wait here until the speaker picks one."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from core.cases import Answer, Case, Input, Opened, Standing, State, Tick
from core.conversation.open_questions import STILL_THE_TOPIC
from core.effects import Ask, Effect, Hear, Outcome, Send, Start
from core.jobs import Files, Heard, Scene, cases_tagged
from core.messages import Phrase, phrase
from core.neighbourhoods import Neighbourhood
from core.people import Person
from core.questions import Choice
from core.readings import Kind
from core.turns import Turn, Words

TOPIC = "pick"
PATIENCE = timedelta(hours=24)
MOST_OPTIONS = 8


class Option(Struct, frozen=True, omit_defaults=True):
    label: Phrase
    speaker: str | None = None
    about: str | None = None


class Pick(Case, frozen=True, kw_only=True):
    kind: ClassVar[str] = "pick"
    vital = True  # it may be asking who needs help
    listed: ClassVar[bool] = False

    person: str
    question: Phrase
    options: tuple[Option, ...]
    turn: Turn | None
    """Let go of once the question is over, so that the words are not kept."""
    until: datetime

    def standing(self) -> Standing:
        if self.turn is None:
            return Standing(state=State.DONE)
        people = (self.person,)
        return Standing(state=State.OPEN, people=people, waiting_for=people, wake_at=self.until)

    def terms(self, topic: str) -> object:
        return self.options if self.turn else None

    def status(self, neighbourhood: Neighbourhood, reader: str) -> Phrase:
        return Phrase("pick.over")


class Overtaken(Input, frozen=True):
    pass


def overtaken(heard: Heard, files: Files) -> list[Effect]:
    """Words of the same kind, said afresh, take the place of those that were asked about."""
    sort = (heard.reading.kind, heard.reading.command)
    return [
        Send(id, Overtaken())
        for id, pick in cases_tagged(files, heard.person.id, Pick).items()
        if pick.turn and pick.turn.key != heard.turn.key and isinstance(pick.turn.body, Words)
        if all(option.about for option in pick.options)
        if any((each.kind, each.command) == sort for each in pick.turn.body.readings)
    ]


def named_in_words(heard: Heard, files: Files) -> list[Effect] | None:
    """ "The gas one" answers "which one?" as well as its button, since a pick approves nothing."""
    reading, body = heard.reading, heard.turn.body
    if heard.group or reading.kind is not Kind.NONE or not isinstance(body, Words):
        return None
    if reading.command not in (None, "which") or not (picks := heard.cases(files, Pick)):
        return None
    id, pick = list(picks.items())[-1]
    said = _words_of(reading.title if reading.command else body.text)
    fitting = [
        number
        for number, option in enumerate(pick.options)
        if option.about and said and said <= _words_of(str(option.label.values["text"]))
    ]
    if len(fitting) != 1 or files.now > pick.until - PATIENCE + STILL_THE_TOPIC:
        return None
    return [Send(id, Answer(heard.person.id, TOPIC, "pick", str(fitting[0])))]


def _words_of(text: str) -> set[str]:
    return {word.strip(".,!?।") for word in text.casefold().split()}


def likelihood(standing: Standing, now: datetime) -> tuple[bool, bool, timedelta]:
    """Sorts turns of one task: the open one that fell due last is meant, or else the next."""
    due = standing.due or now
    return standing.state is not State.OPEN, due > now, abs(due - now)


def which_case(heard: Heard, question: str, titles: Mapping[str, str], now: datetime) -> Start:
    """Ask which case the words are about. The reading is then routed again, to that case."""
    options = [Option(phrase("as_is", text=title), about=id) for id, title in titles.items()]
    turn = replace(heard.turn, speaker=heard.person.id)
    if isinstance(turn.body, Words):
        turn = replace(turn, body=replace(turn.body, readings=(heard.reading,)))
    text = phrase(question, count=len(titles))
    if len(titles) == 1:
        text = phrase("pick.only", question=text, title=next(iter(titles.values())))
    return _start(heard.person, text, options, turn, now)


def who_is_speaking(
    turn: Turn, asked: Person, people: Sequence[tuple[Neighbourhood, Person]], now: datetime
) -> Start:
    several_places = len({neighbourhood.id for neighbourhood, _ in people}) > 1
    options = [
        Option(
            phrase("pick.person_at", name=person.name, place=neighbourhood.name)
            if several_places
            else phrase("as_is", text=person.name),
            speaker=person.id,
        )
        for neighbourhood, person in people
    ]
    return _start(asked, Phrase("pick.who"), options, turn, now)


def _start(
    person: Person, question: Phrase, options: Sequence[Option], turn: Turn, now: datetime
) -> Start:
    shown = tuple(options[:MOST_OPTIONS])
    until = now + PATIENCE
    return Start(Pick(person=person.id, question=question, options=shown, turn=turn, until=until))


def decide(pick: Pick, input: Input, scene: Scene) -> Outcome:
    over = replace(pick, turn=None, options=())
    match input:
        case Opened():
            choices = [
                Choice("pick", option.label, str(n), sayable=True)
                for n, option in enumerate(pick.options)
            ]
            none = Choice("no", Phrase("pick.none"), sayable=True)
            if len(choices) == 1:
                choices, none = [Choice("yes", value="0", sayable=True)], Choice("no", sayable=True)
            ask = Ask(pick.person, TOPIC, pick.question, (*choices, none), pick.until)
            return Outcome(pick, ask)
        case Answer(choice="pick" | "yes", value=number) if turn := pick.turn:
            option = pick.options[int(number)]
            speaker, about = option.speaker or turn.speaker, option.about or turn.about
            return Outcome(over, Hear(replace(turn, speaker=speaker, about=about)))
        case Answer() | Tick() | Overtaken():
            return Outcome(over)
    return Outcome(pick)
