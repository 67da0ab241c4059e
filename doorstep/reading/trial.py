"""Words tried out with `doorstep read`, and what is shown of their readings."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec

from core.errors import InputError
from core.leanings import is_faint, is_worth_asking
from core.neighbourhoods import DateOrder
from core.readings import SURE, Assumption, Circumstances, Kind, Reading
from doorstep.neighbourhood.zones import find_zone, read_time
from intents.reader import read

_KINDS = {
    Kind.PROMISE: "A promise",
    Kind.REMINDER: "A reminder",
    Kind.REQUEST: "A request",
    Kind.REPORT: "A report of a fault",
    Kind.ALARM: "A call for help",
    Kind.NEED: "A need",
    Kind.DONE: "Something is done",
    Kind.REPLY: "An answer",
    Kind.NONE: "Nothing to keep track of",
}
_ASSUMED = {
    Assumption.HOUR: "no hour was named",
    Assumption.PART_OF_DAY: "only a part of the day was named",
    Assumption.AM_OR_PM: "am or pm was not said",
    Assumption.DAY: "no exact day was named",
}


class Trial(msgspec.Struct, frozen=True):
    text: str
    now: str | None = None
    zone: str | None = None
    lang: str | None = None
    dates: DateOrder | None = None
    context: str | None = None

    @classmethod
    def of(cls, fields: Mapping[str, object]) -> "Trial":
        try:
            return msgspec.convert(fields, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"{error}.") from None

    @classmethod
    def from_line(cls, line: str, defaults: Mapping[str, object]) -> "Trial":
        try:
            fields = msgspec.json.decode(line, type=dict[str, Any])
        except (msgspec.MsgspecError, RecursionError) as error:
            raise InputError(f'expected JSON such as {{"text": "…"}}. {error}.') from None
        return cls.of({**defaults, **fields})

    def read(self) -> tuple[Reading, ...]:
        zone = find_zone(self.zone)
        circumstances = Circumstances(
            now=read_time(self.now, zone)
            if self.now
            else datetime.now(zone).replace(microsecond=0),
            language=self.lang,
            dates=self.dates or "dmy",
            question=self.context or None,
        )
        return read(self.text, circumstances)


def as_json(readings: Sequence[Reading]) -> dict[str, Any]:
    """The first reading, with any others under `also`."""
    first, *others = map(_fields, readings)
    return first | {"also": others}


def _fields(reading: Reading) -> dict[str, Any]:
    when = reading.when
    return msgspec.structs.asdict(reading) | {
        "task": msgspec.structs.asdict(reading.task),
        "when": when and when.start.isoformat(),
        "due": when and when.due.isoformat(),
        "repeat": when and when.repeat,
        "assumed": when and when.assumed,
    }


def explain(reading: Reading) -> str:
    heading = _KINDS[reading.kind]
    if reading.command and reading.kind is Kind.NONE:
        heading = f"The command “{reading.command}”"
    elif reading.unread:
        heading = "It sounds like an intention, but the rules cannot make it out"
    title = "".join(filter(str.isprintable, reading.title))
    lines = [f"{heading}: {title}" if title else f"{heading}."]
    when = reading.when
    is_tracked = reading.kind in (Kind.PROMISE, Kind.REMINDER, Kind.REQUEST)
    if when:
        moment = when.due if is_tracked else when.start
        note = f" ({_ASSUMED[when.assumed]})" if when.assumed else ""
        label = "Due" if is_tracked else "Time"
        lines.append(f"{label}: {moment:%A} {moment.day} {moment:%B %Y, %H:%M}{note}")
    details = {
        "Repeats": when and when.repeat,
        "Waits for": reading.trigger,
        "Person": reading.person,
        "Category": reading.kind is Kind.REPORT and reading.category,
        "Place": reading.place,
        "Answer": reading.reply,
    }
    lines += [f"{label}: {value}" for label, value in details.items() if value]
    if reading.hazard:
        lines.append("It may be dangerous, so it is treated as urgent.")
    if is_worth_asking(reading):
        lines.append("It is faint, so Doorstep would ask in private, and let it pass in a group.")
    elif is_faint(reading):
        lines.append("It is faint, so Doorstep would take it as talk.")
    elif reading.kind is Kind.PROMISE and reading.confidence < SURE:
        lines.append("Doorstep is not sure, and would ask first.")
    return "\n  ".join(lines)
