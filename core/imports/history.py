"""Goes through a chat for who promised what, and what became of it. It raises no alarm."""

from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.cases import State
from core.imports.chat import ChatMessage
from core.imports.items import LONGEST_TEXT, Item, Summary, item_from, next_time
from core.neighbourhoods import DateOrder
from core.promises.making import STILL_THE_TOPIC
from core.promises.matching import Match, is_said_again, match
from core.promises.schedule import CAN_BE_DONE_LATE
from core.readings import SURE, Circumstances, Kind, Reader, Reading, Reply, When

MOST_IN_MIND = 100
"""How many of a person's open promises their later words are compared with."""
SMALL_TALK_KEPT = 10_000
BARE_DONE_WITHIN = timedelta(days=1)
TIME_TO_AGREE = timedelta(hours=3)


class History:
    def __init__(self, reader: Reader, zone: ZoneInfo, dates: DateOrder) -> None:
        self._reader, self._zone, self._dates = reader, zone, dates
        self._items: list[Item] = []
        self._first_names: set[str] = set()
        self._open: defaultdict[str, deque[Item]] = defaultdict(lambda: deque(maxlen=MOST_IN_MIND))
        self._requests: deque[Item] = deque(maxlen=10)

    def read(self, messages: Iterable[ChatMessage]) -> Summary:
        knows_name = self._knows_name
        small_talk = {""}  # "ok" and "good morning" come thousands of times
        count, first, last = 0, None, None
        for message in messages:
            count, first, last = count + 1, first or message.at, message.at
            self._first_names.add(_first_name(message.who))
            if message.text in small_talk:
                continue
            at = message.at.replace(tzinfo=self._zone)
            circumstances = Circumstances(
                now=at, dates=self._dates, knows_name=knows_name, is_history=True
            )
            meant = [r for r in self._reader(message.text, circumstances) if not r.is_small_talk]
            if not meant and len(message.text) <= 30 and len(small_talk) < SMALL_TALK_KEPT:
                small_talk.add(message.text)
            for reading in meant:
                if reading.confidence >= SURE or reading.kind is Kind.REPLY:
                    self._take(reading, message, at)
        return Summary(count, first, last, self._items)

    def _knows_name(self, name: str) -> bool:
        return name.casefold() in self._first_names

    def _take(self, reading: Reading, message: ChatMessage, at: datetime) -> None:
        names_a_task = bool(reading.task.action or reading.task.objects)
        match reading.kind:
            case Kind.PROMISE | Kind.REMINDER if names_a_task:
                self._promise(reading, message, at)
            case Kind.PROMISE:
                self._take_on(reading.when, message, at, by_anyone=True)
            case Kind.REPLY if reading.reply is Reply.YES:
                self._take_on(reading.when, message, at, by_anyone=False)
            case Kind.REPLY if reading.reply is Reply.NO:
                for refused in self._asked_of(message, at):
                    if refused.asked:
                        self._requests.remove(refused)
            case Kind.REQUEST if names_a_task:
                request = item_from(reading, message, at, State.PROPOSED)
                request.asked = reading.person
                self._items.append(request)
                self._requests.append(request)
            case Kind.DONE:
                if item := self._meant(reading, message, at):
                    self._finish(item, at)
            case Kind.NONE if reading.command == "cancel" and names_a_task:
                if item := self._meant(reading, message, at):
                    self._close(item, State.CANCELLED, at)

    def _promise(self, reading: Reading, message: ChatMessage, at: datetime) -> None:
        for request in self._asked_of(message, at):
            if match(reading.task, request.task) >= Match.FITS:
                self._accept(request, reading.when, message, at)
                return
        for earlier in reversed(self._in_mind(message.who, at)):
            if is_said_again(reading.task, earlier.task):
                earlier.when, earlier.touched_at = reading.when or earlier.when, at
                return
        promise = item_from(reading, message, at, State.OPEN)
        self._items.append(promise)
        self._open[message.who].append(promise)

    def _take_on(
        self, when: When | None, message: ChatMessage, at: datetime, by_anyone: bool
    ) -> None:
        """Anyone's "I'll do it" answers a request, but a bare "ok" only from the person named."""
        asked = self._asked_of(message, at)
        named = [request for request in asked if request.asked]
        if len(requests := named or (asked if by_anyone else [])) == 1:
            self._accept(requests[0], when, message, at)

    def _accept(self, request: Item, when: When | None, message: ChatMessage, at: datetime) -> None:
        """The request becomes the promise of whoever agreed to it."""
        request.kind, request.state, request.asked = Kind.PROMISE, State.OPEN, None
        request.who, request.account = message.who, message.account
        request.at = request.touched_at = at
        request.text, request.when = message.text[:LONGEST_TEXT], when or request.when
        self._open[message.who].append(request)

    def _asked_of(self, message: ChatMessage, at: datetime) -> list[Item]:
        return [
            request
            for request in self._requests
            if request.state is State.PROPOSED and request.chat == message.chat
            if request.who != message.who
            if request.asked is None or _first_name(request.asked) == _first_name(message.who)
            if timedelta(0)
            <= at - request.at
            <= (TIME_TO_AGREE if request.asked else STILL_THE_TOPIC)
        ]

    def _in_mind(self, who: str, at: datetime) -> list[Item]:
        """Someone's open promises that their words at this time could still be about."""
        promises, long_ago = self._open[who], at - CAN_BE_DONE_LATE
        while promises and promises[0].last_mattered() < long_ago:
            promises.popleft()
        return [each for each in promises if each.at <= at and each.last_mattered() >= long_ago]

    def _meant(self, reading: Reading, message: ChatMessage, at: datetime) -> Item | None:
        """The promise that the words are about. Nobody can be asked, so doubt leaves it open."""
        if reading.task.action or reading.task.objects:
            named = _first_name(reading.person or "")
            owners = [who for who in self._open if _first_name(who) == named] if named else []
            promises = [each for who in owners or [message.who] for each in self._in_mind(who, at)]
            scores = [match(reading.task, promise.task) for promise in promises]
            best = max([*scores, Match.FITS])
            found = [each for each, score in zip(promises, scores, strict=True) if score is best]
        elif reading.person or self._asked_of(message, at):
            return None  # after a request, "done" may mean "agreed"
        else:
            found = [
                promise
                for promise in self._in_mind(message.who, at)
                if promise.chat == message.chat and at - promise.last_mattered() <= BARE_DONE_WITHIN
            ]
        return found[0] if len(found) == 1 else None

    def _finish(self, item: Item, at: datetime) -> None:
        if item.when and (following := next_time(item.when, max(item.when.due, at), self._zone)):
            item.when, item.touched_at = following, at
        else:
            self._close(item, State.DONE, at)

    def _close(self, item: Item, state: State, at: datetime) -> None:
        item.state, item.touched_at = state, at
        self._open[item.who].remove(item)


def _first_name(name: str) -> str:
    return name.casefold().partition(" ")[0]
