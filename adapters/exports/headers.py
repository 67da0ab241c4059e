"""Cuts WhatsApp's text into entries, at the date and time that start each."""

import re
from collections.abc import Iterator
from itertools import product
from typing import TextIO

from core.errors import InputError

MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""Invisible, and only there to set the direction of writing."""
LONGEST_MESSAGE = 500_000
OPENING = 4096
"""The first entry starts within this many characters."""
BLOCK = 1 << 17
FEW_ENOUGH_TO_BE_PASTED = 50

Entry = tuple[str, str, str, str, str, str | None, str, str]
_PARTS = ("lead", "day", "before", "hour", "minute", "second", "after")
"""An entry is these parts of its header, and then all that follows up to the next one."""

_ERA = r"(?:[^\W\d](?:[^\W\d]|\.){0,5}+ ?)?"
_WORDS = r"[^\d\n\[\]:]{0,24}"
_TIME = r"(?P<hour>\d\d?+)(?:[:.]| ?h ?)(?P<minute>\d\d)(?:(?:[:.]| min )(?P<second>\d\d))?+"
_FRAMES = ((r"\[", r"\](?::| -)? ?"), ("", r"\s[-–—]\s"), ("", r"(?(second): |(?!))"))
"""An iPhone's brackets, Android's dash, and the colon that older iPhones put after the seconds."""


def _layout(frame: tuple[str, str], divider: str, time_first: bool) -> str:
    gap = rf"[{MARKS}]*+{divider}[{MARKS} ]*+"
    era = "" if time_first else _ERA
    day = rf"(?P<day>{era}\d{{1,4}}+{gap}\d\d?+{gap}{_ERA}\d{{1,4}}+)"
    if time_first:
        stamp = rf"(?P<before>{_WORDS}){_TIME}(?P<after>{_WORDS}?\s){day}[^\d\s\]:]{{0,3}}"
    else:
        stamp = rf"{day}(?P<before>(?!\d){_WORDS}+){_TIME}(?P<after>{_WORDS}?)"
    return rf"\n(?P<lead>[{MARKS} \t]*+){frame[0]}[{MARKS}]*+{stamp}{frame[1]}"


def find_header(opening: str) -> re.Pattern[str] | None:
    """The layout of the first header. Lines in any other layout were pasted into a message."""
    text = "\n" + _tidy(opening)
    first: re.Match[str] | None = None
    for time_first, frame, divider in product(
        (False, True), _FRAMES, ("/", r"\.", "-", "[年月년월]")
    ):
        found = re.compile(_layout(frame, divider, time_first)).search(text)
        if found and (first is None or found.start() < first.start()):
            first = found
            if not text[: found.start()].strip():
                break
    return first.re if first else None


def entries(file: TextIO, header: re.Pattern[str]) -> Iterator[Iterator[Entry]]:
    """The entries, a block of the file at a time."""
    stride = header.groups + 1
    columns = [header.groupindex[part] for part in _PARTS] + [stride]
    held: list[str] = []  # the last entry so far, which the next block may continue
    while block := file.read(BLOCK):
        rest_of_line = file.readline(LONGEST_MESSAGE)
        pieces = header.split("\n" + _tidy(block + rest_of_line).removesuffix("\n"))
        if held:
            held[-1] += pieces[0]
            pieces[1:1] = held
        held = pieces[1:][-stride:]
        if len(rest_of_line) == LONGEST_MESSAGE or len(pieces[-1]) > LONGEST_MESSAGE:
            raise InputError(
                f"One message runs to more than {LONGEST_MESSAGE:,} characters, which WhatsApp "
                "does not allow. The file may be damaged, or be several exports joined together."
            )
        yield zip(*(pieces[column:-stride:stride] for column in columns), strict=True)
    if held:
        _refuse_a_second_export(held[-1])
        yield zip(*([held[column - 1]] for column in columns), strict=True)


def _refuse_a_second_export(last_message: str) -> None:
    if last_message.count("\n") > FEW_ENOUGH_TO_BE_PASTED:
        other = find_header(last_message[:OPENING])
        if other and len(other.findall(last_message)) > FEW_ENOUGH_TO_BE_PASTED:
            raise InputError(
                "The way that dates are written changes partway through, as if two exports "
                "were joined together. Scan each of them separately."
            )


def _tidy(text: str) -> str:
    text = text.replace("\ufeff", "")
    return text if "\n" in text else text.replace("\r", "\n")
