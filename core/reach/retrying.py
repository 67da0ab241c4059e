"""Whether a message that gave up is still true. In doubt it is not."""

from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from core.cases import CaseFile
from core.messages import Form, Message
from core.neighbourhoods import Neighbourhood
from core.reach.ways import Ways, can_be_reached

NEWS_LASTS = timedelta(days=1)


class Hindrance(StrEnum):
    GONE = "its reader is not on the roster"
    OUT_OF_DATE = "its time has passed"
    SETTLED = "its question is settled"
    OVERTAKEN = "things have moved on since"
    TIMER_DUE = "its case is waiting for `doorstep serve`"
    NO_ROUTE = "no channel that is set up reaches its reader"


class DeadLetter(Struct, frozen=True, kw_only=True):
    id: int
    message: Message
    queued_at: datetime
    neighbourhood: Neighbourhood | None
    file: CaseFile | None
    replaced: bool
    """A later message took its slot."""
    moved_on: bool
    """Its case has recorded or said something since. If it has no case, any case here has."""

    @property
    def until(self) -> datetime | None:
        """A question or a card is kept true by its case. News only grows old."""
        message = self.message
        if message.buttons or message.form is Form.CARD:
            return message.until
        return min(filter(None, (message.until, self.queued_at + NEWS_LASTS)))

    def hindrance(self, now: datetime) -> Hindrance | None:
        message, here, file = self.message, self.neighbourhood, self.file
        if here is None or not (message.to in here.people or message.to in here.groups):
            return Hindrance.GONE
        if self.until and self.until <= now:
            return Hindrance.OUT_OF_DATE
        if message.buttons and not (file and any(q.ref == message.slot for q in file.questions)):
            return Hindrance.SETTLED
        if (self.replaced if message.slot else self.moved_on) or (message.case_id and not file):
            return Hindrance.OVERTAKEN
        if file and (wake_at := file.case.standing().wake_at) and wake_at <= now:
            return Hindrance.TIMER_DUE
        has_via = message.via and message.via.channel not in here.policy(Ways).off
        if message.to in here.people and not (has_via or can_be_reached(here, message.to)):
            return Hindrance.NO_ROUTE
        return None
