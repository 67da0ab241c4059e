"""One step of a call: a key, some words or silence, and what follows from it."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bots.phonebook import Phonebook
from bots.phrases.wording import Wording
from bots.twilio.calls.call import TIMES_ASKED, Call, Prompt, Stage, prompt_of
from bots.twilio.calls.hearing import key_named, means
from core.checkins.greetings import RECORD, Recorded
from core.checkins.mornings import READ_BACK
from core.effects import Notice, Send
from core.messages import Audience, Delivery, Phrase, phrase
from core.ports import Submit
from core.questions import read_button
from core.turns import Line, Tap, Turn, Words

MOST_STEPS = 30


class Dialogue:
    def __init__(self, call: Call, phonebook: Phonebook, submit: Submit, now: datetime) -> None:
        self.say = Wording(Audience(call.language, ZoneInfo("UTC")), now, spoken=True)
        """For the call's own phrases, which name no time."""
        self._call = call
        self._phonebook = phonebook
        self._submit = submit
        self._now = now

    async def hear(self, digits: str, speech: str) -> Call:
        call = self._call
        if call.stage is Stage.SCREENED:
            return await self._screened(digits, speech)
        self._call = replace(call, recording=None, stage=Stage.ASKING)
        if call.step >= MOST_STEPS:
            return self._hang_up()
        if digits == "*" or self._means(speech, "repeat"):
            return replace(self._call, lead="")
        if digits:
            return await self._pressed(digits)
        if call.stage is Stage.CONFIRMING and call.said:
            if self._means(speech, "yes"):
                return await self._answer(Tap(call.said.data, spoken=True))
            if self._means(speech, "no") or not speech:
                return replace(self._call, lead=self.say(Phrase("call.once_more")))
        return await (self._spoken(speech) if speech else self._silent())

    async def recorded(self, sid: str) -> Call:
        """The question stays open until the sound has been fetched."""
        call = self._call
        press = read_button(call.said.data) if call.said else None
        if not (press and sid.isalnum()):
            self._call = replace(call, stage=Stage.ASKING)
            return self._miss("call.silence")
        places = {entry.neighbourhood.id for entry in await self._phonebook.at(call.address)}
        news = [Send(press.case_id, Recorded(sid))]
        await self._submit([Notice(f"recorded:{sid}:{id}", id, news) for id in places])
        thanks = " ".join(self.say(Phrase(key)) for key in ("call.thanks", "call.goodbye"))
        return replace(call, stage=Stage.OVER, lead=thanks, heard=True, awaited=False)

    async def go_on(self, lead: str, otherwise: Prompt | None) -> Call:
        """Put the most pressing question that waits at this phone, if there is one."""
        prompt = await self._open_question() or otherwise
        if prompt is None:
            return self._hang_up()
        return replace(self._call, lead=lead, prompt=prompt, misses=0)

    async def _screened(self, digits: str, speech: str) -> Call:
        """A recorded greeting is speech too, so here only a key or a bare word counts."""
        call = self._call
        if digits or self._means(speech, "yes"):
            return replace(call, stage=Stage.ASKING, misses=0)
        if self._means(speech, "help"):
            self._call = replace(call, stage=Stage.ASKING, recording=None)
            return await self._spoken(speech)
        return self._hang_up() if call.misses else replace(call, misses=1)

    async def _pressed(self, digits: str) -> Call:
        prompt = self._call.prompt
        if key := {str(number): key for number, key in enumerate(prompt.keys, 1)}.get(digits):
            if key.choice == RECORD:
                return replace(self._call, stage=Stage.RECORDING, said=key, lead="")
            return await self._answer(Tap(key.data))
        if prompt.acknowledge:
            return await self._carry_on(())
        return self._miss("call.wrong_key" if prompt.keys else "call.just_speak")

    async def _spoken(self, speech: str) -> Call:
        call, prompt = self._call, self._call.prompt
        key = key_named(speech, call)
        if key and not self._means(speech, "help"):  # that is not read back, but acted on at once
            if not key.sayable:
                return self._miss("call.needs_key")
            return replace(call, stage=Stage.CONFIRMING, said=key)
        if prompt.acknowledge and self._means(speech, "yes"):
            return await self._carry_on(())
        if not (prompt.keys or prompt.acknowledge) and self._means(speech, "no"):
            return self._hang_up()
        if replies := await self._take(Words(speech)):
            return await self._carry_on(replies)
        return self._miss("call.not_understood")

    async def _silent(self) -> Call:
        call = self._call
        if call.misses + 1 < call.prompt.times:
            return self._miss("call.silence")
        only_on_offer = call.prompt.times == 1 and call.prompt.keys
        return await self.go_on("", None) if only_on_offer else self._hang_up()

    async def _answer(self, tap: Tap) -> Call:
        return await self._carry_on(await self._take(tap))

    async def _take(self, body: Tap | Words) -> Sequence[Delivery]:
        call = self._call
        key = f"call:{call.id}:{call.step}"
        turn = Turn(key=key, sender=call.address, at=self._now, body=body, line=Line.OPEN)
        return (await self._submit([turn]))[0].replies

    async def _carry_on(self, replies: Sequence[Delivery]) -> Call:
        """Say the replies, ending on the one whose keys matter most."""
        self._call = replace(self._call, heard=True)
        asking = [each for each in reversed(replies) if each.message.buttons]
        last = max(asking, key=lambda each: each.message.awaited, default=None)
        lead = "\n".join(
            Wording.of(each, spoken=True)(each.message.text) for each in replies if each is not last
        )
        if last is None:
            more = Prompt(text=self.say(Phrase("call.anything_else")))
            return await self.go_on(lead or self.say(Phrase("call.thanks")), more)
        message, say = last.message, Wording.of(last, spoken=True)
        # Its own lead is for a screen; on a call the keys are simply read out again.
        text = message.text
        if text.key == "reply.use_buttons":
            text = Phrase("call.use_keys", text.values)
        prompt = prompt_of(text, message.buttons, say, insist=message.awaited)
        call = replace(self._call, lead=lead, prompt=prompt, misses=0)
        if message.topic == READ_BACK:
            return replace(call, stage=Stage.CONFIRMING, said=prompt.keys[0])
        return call

    async def _open_question(self) -> Prompt | None:
        household = await self._phonebook.at(self._call.address)
        waiting = [
            (entry, file, question)
            for entry in household
            if self._call.person in (None, entry.person.id)
            for file in await self._phonebook.files(entry)
            for question in file.questions
            if question.person == entry.person.id
            if question.awaited and question.expires_at > self._now
        ]
        if not waiting:
            return None
        entry, file, question = max(
            waiting, key=lambda each: (each[1].case.standing().urgent, each[2].asked_at)
        )
        text = question.text
        if len(household) > 1:
            text = phrase("call.for", name=entry.person.name, question=text)
        say = Wording(entry.audience, self._now, spoken=True)
        return prompt_of(text, question.buttons(file.id), say, insist=True)

    def _miss(self, why: str) -> Call:
        call = self._call
        # Someone who is trying gets more goes than silence does.
        if call.misses >= TIMES_ASKED:
            return self._hang_up()
        return replace(call, lead=self.say(Phrase(why)), misses=call.misses + 1)

    def _hang_up(self) -> Call:
        return replace(self._call, stage=Stage.OVER, lead=self.say(Phrase("call.goodbye")))

    def _means(self, speech: str, meaning: str) -> bool:
        return means(speech, meaning, self._call.language)
