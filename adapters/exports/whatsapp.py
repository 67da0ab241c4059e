"""Reads WhatsApp's text export in two passes: how it writes dates, and then its messages."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import chain
from typing import TextIO

from adapters.exports import notices
from adapters.exports.calendars import read_day, settle_order
from adapters.exports.day_periods import Clock, hours_of
from adapters.exports.headers import MARKS, Entry, entries
from core.errors import InputError
from core.imports.chat import ChatMessage
from core.neighbourhoods import DateOrder

_MARKED = tuple(MARKS)
_PLACEHOLDER = re.compile(r"^<[^<>\n]+>|<[^<>\n]+>$")
"""Such as <Media omitted> and <This message was edited>."""
_PASTED = re.compile(
    r"^(?:\[[^\n\]]{0,30}\d[:.]\d\d[^\n\]]{0,30}\]|\d+[/.-]\d+[/.-]\d[^\n]{4,20} -)"
    r" [^\n:]{1,60}: .*",
    re.M,
)
"""Someone else's message, copied with its time and name."""
OLD_ENOUGH_TO_BE_PASTED = timedelta(hours=1)
MOST_CLOCKS = 5000


class WhatsAppChat:
    def __init__(self, file: TextIO, header: re.Pattern[str], dates: DateOrder | None) -> None:
        self._file, self._header = file, header
        self._group: str | None = None
        days, clocks = self._survey()
        self._hours = hours_of(clocks)
        # "27. 3. 13." with its spaces and last stop: elsewhere that style has a four-digit year.
        korean = any(". " in day for day in days[:1]) and all(c[0][:1] == "." for c in clocks)
        self.order = settle_order(days, dates, korean)

    def _entries(self) -> Iterator[Entry]:
        self._file.seek(0)
        return chain.from_iterable(entries(self._file, self._header))

    def _survey(self) -> tuple[list[str], set[Clock]]:
        days: list[str] = []
        clocks: set[Clock] = set()
        senders: set[str] = set()
        latest = title = None
        named_in_quotes = mentions_whatsapp = False
        for index, (_, day, before, hour, _, _, after, rest) in enumerate(self._entries()):
            clocks.add((before, hour, after))
            if day == latest and len(senders) > 2:
                continue
            if len(clocks) > MOST_CLOCKS:
                break
            sent = notices.split_sender(rest)
            if index < 5:
                mentions_whatsapp |= "WhatsApp" in rest or "end-to-end" in rest
                named_in_quotes |= f"“{title}”" in rest
                if sent and notices.is_encryption_notice(sent[1], index == 0):
                    title = sent[0]
                    senders.add(title)
                    continue
            # Only what people sent is in sequence: a notice may carry the day of the export.
            if sent:
                senders.add(sent[0])
                if day != latest:
                    days.append(latest := day)
        if len(clocks) > MOST_CLOCKS or not (senders or mentions_whatsapp):
            raise InputError(
                "This is not a chat export: its lines have dates, but not the “Name: message” "
                "that WhatsApp writes after them."
            )
        # Between two people, the notice of encryption stands under the other person's name.
        self._group = title if len(senders) > 2 or named_in_quotes else None
        return days, clocks

    def __iter__(self) -> Iterator[ChatMessage]:
        hours, number = self._hours, cache(int)

        @cache
        def calendar_day(written: str) -> tuple[int, int, int]:
            day = read_day(written, self.order)
            if day is None:
                raise ValueError(written)
            return day.year, day.month, day.day

        held: ChatMessage | None = None
        previous, ends_with_return = "", False
        for lead, day, before, hour, minute, second, after, rest in self._entries():
            try:
                at = datetime(
                    *calendar_day(day),
                    hours[before, hour, after],
                    number(minute),
                    number(second or 0),
                )
            except (ValueError, KeyError):
                at = None
            # An iPhone ends each message with CR LF, and the lines inside one with a bare LF.
            if at is None or (
                ends_with_return
                and held
                and not previous.endswith("\r")
                and held.at - at > OLD_ENOUGH_TO_BE_PASTED
            ):
                previous = rest or " "
                continue
            opens_chat = not previous
            previous = rest or " "
            ends_with_return = ends_with_return or rest.endswith("\r")
            if sent := notices.split_sender(rest):
                who, words = sent
                if not words.isascii() or words.startswith("Messages "):
                    if not lead.strip() and self._is_notice(who, words, opens_chat):
                        continue
                    words = _own_words(words, attached=bool(lead.strip()))
                words = words.strip()
                if "<" in words:
                    words = _PLACEHOLDER.sub("", words).strip()
                if ": " in words:
                    words = _PASTED.sub("", words).strip()
                held = ChatMessage(at, who, words.replace("\r", ""))
                yield held

    def _is_notice(self, who: str, words: str, opens_chat: bool) -> bool:
        if not words.startswith(_MARKED):
            return words.startswith("Messages ") and notices.is_encryption_notice(words, False)
        return (
            who == self._group
            or notices.is_encryption_notice(words, opens_chat)
            or notices.is_marked_notice(who, words)
        )


def _own_words(words: str, attached: bool) -> str:
    """An iPhone marks a line that has an attachment, and puts "image omitted" after the caption."""
    return notices.without_marks(words.partition("\u200e")[0] if attached else words)
