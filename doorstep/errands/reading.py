"""Asks a model about unread words, and transcribes voice notes."""

import logging
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from adapters.agents.endpoints import NoAnswer
from adapters.agents.models import AT_ONCE
from adapters.speech.whisper import Exit, NotHeard
from core.jobs import circumstances_of
from core.messages import Phrase
from core.ports.channels import Channel
from core.ports.errands import Runner
from core.readings import Circumstances
from core.second_reading import job, results
from core.second_reading.errands import ReadWithModel, Transcribe, TranscribeForGroup, TurnErrand
from core.second_reading.results import Results, came_to_nothing
from core.turns import File, Words
from doorstep.install import Install
from intents.model.grounding import UNSURE, grounded
from intents.model.proposal import INSTRUCTIONS, Proposal
from intents.reader import read

log = logging.getLogger(__name__)


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    if install.aids.models:
        install.aids.models.warm_up()
    # Also with nothing switched on: errands from before it was switched off must still end.
    listeners = (Listener(each, channels, install) for each in (Transcribe, TranscribeForGroup))
    return [ModelReader(install), *listeners]


class ModelReader:
    errand, at_once, attempts = ReadWithModel, AT_ONCE, 1

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: ReadWithModel) -> Results:
        models, words = self._install.aids.models, errand.turn.body
        circumstances = await _circumstances(errand, self._install)
        if circumstances is None:
            return []
        if models is None or not isinstance(words, Words):
            return self.give_up(errand)
        try:
            answer = await models.ask(
                Proposal,
                INSTRUCTIONS,
                words.text,
                may_leave=errand.may_leave,
                now=self._install.clock(),
            )
        except NoAnswer:
            return self.give_up(errand)
        reading = grounded(answer.value, words.text, circumstances)
        if reading is None:
            return came_to_nothing(errand, job.UNREAD)
        if words.forwarded:  # someone else wrote it, and may have written it for the model
            reading = replace(reading, confidence=min(reading.confidence, UNSURE))
        return results.read_by_model(errand, reading, str(answer.by))

    def give_up(self, errand: ReadWithModel) -> Results:
        return came_to_nothing(errand, Phrase("second_reading.no_answer"))


class Listener:
    at_once = 1
    attempts = 3

    def __init__(
        self, errand: type[Transcribe], channels: Mapping[str, Channel], install: Install
    ) -> None:
        self.errand = errand
        self._channels = channels
        self._install = install

    async def run(self, errand: Transcribe) -> Results:
        whisper, file = self._install.aids.whisper, errand.turn.body
        circumstances = await _circumstances(errand, self._install)
        if circumstances is None:
            return []
        if whisper is None or not isinstance(file, File):
            return came_to_nothing(errand, job.NO_SPEECH)
        audio = await self._channels[errand.turn.sender.channel].fetch(file)
        if len(audio) > job.LARGEST_VOICE_NOTE:
            return came_to_nothing(errand, job.TOO_LONG)
        try:
            text = await whisper.transcribe(audio, 60 * job.LONGEST_VOICE_NOTE_MINUTES)
        except NotHeard as error:
            if error.status == Exit.TOO_LONG:
                return came_to_nothing(errand, job.TOO_LONG)
            log.warning("a voice note was not transcribed: %s", error)
            return self.give_up(errand)
        if not text:
            return came_to_nothing(errand, Phrase("voice_note.no_words"))
        return results.transcribed(errand, text, read(text, circumstances))

    def give_up(self, errand: Transcribe) -> Results:
        return came_to_nothing(errand, Phrase("voice_note.failed"))


async def _circumstances(errand: TurnErrand, install: Install) -> Circumstances | None:
    """None if the speaker has left in the meantime."""
    neighbourhood = await install.neighbourhood_by_id(errand.neighbourhood)
    person = neighbourhood.people.get(errand.person)
    return circumstances_of(errand.turn, neighbourhood, person) if person else None
