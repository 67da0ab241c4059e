"""What becomes of a letter whose send did not work."""

import logging
from collections.abc import Mapping
from datetime import timedelta

from msgspec.structs import replace

from core.cases import Undelivered
from core.effects import Notice, Send
from core.messages import Form, Urgency
from core.people import PHONE_CHANNELS, Address
from core.ports import Clock
from core.ports.channels import Busy, Later, Moved, Refused, Trouble
from core.ports.letters import Fate, Letter
from core.ports.store import StoreUnavailable
from core.turns import GroupMoved, Turn
from scheduler import routes
from scheduler.lanes import Lanes
from scheduler.postbag import Postbag

log = logging.getLogger(__name__)

ALARM_WAITS_AT_MOST = 5


class Setbacks:
    def __init__(self, bag: Postbag, lanes: Mapping[str, Lanes], clock: Clock) -> None:
        self._bag = bag
        self._lanes = lanes
        self._clock = clock

    def handle(self, letter: Letter, address: Address, error: Exception) -> None:
        others = routes.untried(letter, self._lanes)
        about = {"trace": letter.message.trace, "channel": address.channel}
        match error:
            case Busy():
                self._wait_as_told(letter, address, error.seconds, bool(others))
            case Later() if any(route.channel not in PHONE_CHANNELS for route in others):
                self._try_the_next(letter, address)
            case Later():
                self._bag.finish(letter, Fate.WAITING, error.until)
            case Moved():
                key, moved = f"moved:{address}:{error.to}", GroupMoved(error.to)
                self._bag.report(Turn(key=key, sender=address, at=self._clock(), body=moved))
                self._try_again(letter, address, bool(others))
            case Refused():
                log.info("letter %d was refused: %s", letter.id, error, extra=about)
                self.move_on(letter)
            case _:
                expected = isinstance(error, Trouble | TimeoutError | StoreUnavailable)
                trace = None if expected else error
                log.warning("letter %d failed: %r", letter.id, error, exc_info=trace, extra=about)
                self._try_again(letter, address, bool(others))

    def move_on(self, letter: Letter) -> None:
        """Give up on this address. The letter is taken again, for the next one."""
        if letter.message.form is Form.EDIT or letter.address is None:
            return self._bag.finish(letter, Fate.DROPPED)
        letter.tried = replace(letter.tried, refused=(*letter.tried.refused, letter.address))
        self._take_again(letter)

    def tell_the_case(self, letter: Letter) -> None:
        message = letter.message
        if letter.neighbourhood and message.case_id and message.to and message.topic:
            news = Send(message.case_id, Undelivered(message.to, message.topic))
            self._bag.report(Notice(f"undelivered:{letter.id}", letter.neighbourhood.id, [news]))

    def _wait_as_told(
        self, letter: Letter, address: Address, seconds: float, has_others: bool
    ) -> None:
        self._lanes[address.channel].pause(seconds)
        if letter.message.urgency is not Urgency.ALARM:
            self._lanes[address.channel].put_back(letter)
        elif seconds > ALARM_WAITS_AT_MOST and has_others:
            self._try_the_next(letter, address)
        else:
            self._bag.finish(letter, Fate.WAITING, self._clock() + timedelta(seconds=seconds))

    def _try_again(self, letter: Letter, address: Address, has_others: bool) -> None:
        letter.attempts += 1
        if has_others and letter.attempts >= routes.patience(letter):
            return self._try_the_next(letter, address)
        if not has_others:
            _to_the_back(letter, address)
        if letter.attempts == routes.PATIENCE:
            self.tell_the_case(letter)  # the case moves on, though the letter keeps trying
        due = routes.retry_at(letter, self._clock())
        self._bag.finish(letter, Fate.WAITING if due else Fate.FAILED, due)

    def _try_the_next(self, letter: Letter, address: Address) -> None:
        if letter.message.form is Form.EDIT:
            return self._bag.finish(letter, Fate.DROPPED)
        _to_the_back(letter, address)
        self._take_again(letter)

    def _take_again(self, letter: Letter) -> None:
        letter.attempts = 0
        self._bag.finish(letter, Fate.WAITING)
        self._bag.ring()


def _to_the_back(letter: Letter, address: Address) -> None:
    others = (each for each in letter.tried.faltered if each != address)
    letter.tried = replace(letter.tried, faltered=(*others, address))
