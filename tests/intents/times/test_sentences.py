"""Whole messages through the whole reader, said on Wednesday 10 March 2027 at 11:00.

A row of sentences/*.txt is a model-labelled message and its deadline: "12/3 17:00", "12/3" for any
hour of that day, "15/3..21/3" for a start and a deadline within those days, or "none".
"""

from datetime import date
from pathlib import Path

from intents.reader import read

FILES = sorted((Path(__file__).parent / "sentences").glob("*.txt"))


def day(written):
    number, month, *year = map(int, written.split("/"))
    return date(2000 + year[0] if year else 2027, month, number)


def is_right(when, expected):
    if when is None or expected == "none":
        return when is None and expected == "none"
    if ".." in expected:
        first, last = map(day, expected.split(".."))
        return first <= when.start.date() <= when.due.date() <= last
    written, _, hour = expected.partition(" ")
    return when.due.date() == day(written) and hour in ("", f"{when.due:%H:%M}")


def rows(file):
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


def test_the_reader_finds_each_deadline(said):
    circumstances = said("2027-03-10T11:00")
    table = [row for file in FILES for row in rows(file)]
    missed = [row for row in table if not is_right(read(row[0], circumstances)[0].when, row[1])]
    assert table
    assert missed == []
