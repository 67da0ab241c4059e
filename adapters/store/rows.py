"""Between the core's values and the columns that hold them."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from core.cases import Case, CaseFile
from core.people import Address
from core.questions import Question, Spent

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_encode = msgspec.json.Encoder().encode
_questions = msgspec.json.Decoder(tuple[tuple[Question, ...], tuple[Spent, ...]])
_tags = msgspec.json.Decoder(tuple[str, ...])


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + timedelta(microseconds=micros)


def to_json(value: object) -> str:
    return _encode(value).decode()


def to_address(text: str) -> Address:
    return Address(*text.split(":", 1))


def code_hash(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


class CaseReader:
    COLUMNS = ("id", "kind", "trace", "opened_at", "body", "questions", "tags")

    def __init__(self, case_types: Iterable[type[Case]]) -> None:
        self._decoders = {case.kind: msgspec.json.Decoder(case) for case in case_types}

    def __call__(self, row: Any) -> CaseFile:
        id, kind, trace, opened_at, body, questions, tags = row[: len(self.COLUMNS)]
        case = self._decoders[kind].decode(body)
        asked, spent = _questions.decode(questions)
        return CaseFile(id, trace, from_micros(opened_at), case, asked, spent, _tags.decode(tags))
