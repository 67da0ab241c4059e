"""Alexa's own reminders. One is set only in a conversation, and deleted with any fresh token."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import Enum

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_model.services import AuthenticationConfiguration, ServiceException
from ask_sdk_model.services import reminder_management as api
from ask_sdk_model.services.lwa import LwaClient
from ask_sdk_model.services.skill_messaging import (
    SendSkillMessagingRequest,
    SkillMessagingServiceClient,
)

from bots.alexa.amazon import Amazon
from bots.alexa.envelope import Visit
from bots.alexa.homes import Home, Homes
from bots.alexa.session import Offer
from bots.alexa.speech import wording
from core import ids
from core.cases import CaseFile
from core.effects import Notice, Send, Start
from core.households.reminders import Deleted, DeviceReminder, Held, TakeBack, terms_of, to_delete
from core.messages import phrase
from core.promises.promise import Promise
from core.promises.schedule import ALERT_BEFORE

log = logging.getLogger(__name__)


SOONEST = timedelta(minutes=1)
FAILURES = (ServiceException, SerializationException)


class Unset(Enum):
    NEEDS_PERMISSION = "needs_permission"
    CHANGED = "changed"
    FAILED = "failed"


def ringing_time(file: CaseFile | None, now: datetime) -> datetime | None:
    """A promise is nudged in time to keep it; a reminder, at the time that was asked for."""
    if not (file and isinstance(promise := file.case, Promise) and promise.due):
        return None
    times = [promise.due] if promise.reminder else [promise.due - ALERT_BEFORE, promise.due]
    return next((at for at in times if at > now + SOONEST), None)


class Reminders:
    def __init__(self, amazon: Amazon, homes: Homes) -> None:
        self._amazon = amazon
        self._homes = homes

    async def set(self, visit: Visit, home: Home, offer: Offer) -> datetime | Unset:
        file = await self._homes.case(home, offer.case_id)
        at = ringing_time(file, visit.at)
        if file is None or at is None or terms_of(file) != offer.terms:
            return Unset.CHANGED
        id = ids.keyed_id(offer.case_id, offer.terms, str(visit.device))
        if await self._homes.case(home, id):
            return at
        standing = file.case.standing()
        text = phrase("alexa.reminder.rings", title=standing.title, due=standing.due)
        request = _request(visit, home, wording(visit, home, at)(text), at)
        try:
            made = await asyncio.to_thread(self._client(visit).create_reminder, request)
        except FAILURES as error:
            if _status(error) == 401:
                return Unset.NEEDS_PERMISSION
            log.warning("Amazon did not set a reminder (status %s)", _status(error))
            return Unset.FAILED
        if not (isinstance(made, api.ReminderResponse) and made.alert_token):
            return Unset.FAILED
        reminder = DeviceReminder(
            person=offer.person,
            about=offer.case_id,
            true_while=offer.terms,
            rings_at=at,
            held=Held(str(visit.device), visit.account, made.alert_token),
        )
        await self._homes.apply(home.neighbourhood.id, f"reminder:{id}", Start(reminder, id))
        return at

    async def delete_untrue(self, visit: Visit) -> bool:
        """False if some remain, to be tried again."""
        for home, file in await self._homes.tagged(to_delete(str(visit.device))):
            assert isinstance(file.case, DeviceReminder) and file.case.held
            try:
                await asyncio.to_thread(self._client(visit).delete_reminder, file.case.held.token)
            except FAILURES as error:
                if _status(error) != 404:
                    log.warning("Amazon did not delete a reminder (status %s)", _status(error))
                    return False
            await self._homes.apply(home, f"deleted:{file.id}", Send(file.id, Deleted()))
        return True

    def _client(self, visit: Visit) -> api.ReminderManagementServiceClient:
        configuration = self._amazon.configuration(visit.account.region, visit.token)
        return api.ReminderManagementServiceClient(configuration)


class SkillMessages:
    """Asks Amazon to call the skill, which brings the token that a deletion needs.

    Without credentials it does nothing, and the deletion waits until someone speaks to the skill.
    """

    errand = TakeBack
    at_once = 4
    attempts = 12

    def __init__(self, amazon: Amazon, credentials: tuple[str, str] | None) -> None:
        self._amazon = amazon
        self._switched_on = credentials is not None
        self._credentials = AuthenticationConfiguration(*credentials or ())
        self._login = LwaClient(amazon.configuration(), self._credentials)

    async def run(self, errand: TakeBack) -> Sequence[Notice]:
        if self._switched_on:
            client = SkillMessagingServiceClient(
                self._amazon.configuration(errand.account.region), self._credentials, self._login
            )
            message = SendSkillMessagingRequest(data={"do": "delete reminders"})
            await asyncio.to_thread(client.send_skill_message, errand.account.id, message)
        return ()

    def give_up(self, errand: TakeBack) -> Sequence[Notice]:
        return ()

    async def login_problem(self) -> str | None:
        try:
            await asyncio.to_thread(self._login.get_access_token_for_scope, "alexa:skill_messaging")
        except FAILURES as error:
            refused = _status(error) in (400, 401)
            return "Amazon refuses the client id or secret" if refused else "Amazon is unreachable"
        return None


def _request(visit: Visit, home: Home, text: str, at: datetime) -> api.ReminderRequest:
    zone = home.zone
    return api.ReminderRequest(
        request_time=visit.at.astimezone(UTC).replace(tzinfo=None),
        trigger=api.Trigger(
            api.TriggerType.SCHEDULED_ABSOLUTE,
            scheduled_time=at.astimezone(zone).replace(tzinfo=None, microsecond=0),
            time_zone_id=zone.key,
        ),
        alert_info=api.AlertInfo(api.SpokenInfo([api.SpokenText(visit.locale, text=text)])),
        push_notification=api.PushNotification(api.PushNotificationStatus.DISABLED),
    )


def _status(error: Exception) -> int | None:
    return getattr(error, "status_code", None)
