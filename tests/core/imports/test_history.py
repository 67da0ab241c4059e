from datetime import datetime
from zoneinfo import ZoneInfo

from core.imports.chat import ChatMessage
from core.imports.history import History
from intents.reader import read

ZONE = ZoneInfo("Asia/Kolkata")


def found(*lines):
    """Each line is "MM-DDTHH:MM Name: words"."""
    messages = [
        ChatMessage(datetime.fromisoformat(f"2027-{line[:11]}"), *line[12:].split(": ", 1))
        for line in lines
    ]
    items = History(read, ZONE, "dmy").read(messages).items
    return [(i.who, i.title, i.state, i.due and f"{i.due:%m-%dT%H:%M}") for i in items]


def test_a_time_is_read_against_when_it_was_said():
    assert found("02-10T09:00 Asha: I'll pay the water bill tomorrow at 11") == [
        ("Asha", "pay the water bill", "open", "02-11T11:00")
    ]


def test_done_closes_that_promise_and_no_other():
    items = found(
        "02-10T09:00 Asha: I'll pay the water bill",
        "02-10T09:01 Asha: I'll pay the electricity bill",
        "02-10T09:02 Ravi: I'll pay the electricity bill",
        "02-11T09:00 Asha: Paid the electricity bill",
    )
    assert [state for _, _, state, _ in items] == ["open", "done", "open"]


def test_a_done_that_could_mean_either_closes_neither():
    items = found(
        "02-10T09:00 Asha: I'll pay the water bill",
        "02-10T09:01 Asha: I'll pay the electricity bill",
        "02-10T10:00 Asha: Paid the bill",
        "02-10T10:01 Asha: done",
    )
    assert [state for _, _, state, _ in items] == ["open", "open"]


def test_a_bare_done_closes_a_lone_promise_only_while_it_is_fresh():
    promise = "02-10T09:00 Asha: I'll call the plumber"
    assert found(promise, "02-10T11:00 Asha: done")[0][2] == "done"
    assert found(promise, "02-20T11:00 Asha: done")[0][2] == "open"


def test_saying_it_again_moves_it_but_months_later_it_is_a_new_promise():
    assert found(
        "02-10T09:00 Asha: I'll pay the water bill tomorrow",
        "02-12T09:00 Asha: I'll pay the water bill tomorrow at 11",
        "05-12T09:00 Asha: I'll pay the water bill tomorrow",
    ) == [
        ("Asha", "pay the water bill", "open", "02-13T11:00"),
        ("Asha", "pay the water bill", "open", "05-13T18:00"),
    ]


def test_a_request_becomes_the_promise_of_the_person_who_agrees():
    asked = (
        "02-10T08:00 Ravi: hello",
        "02-10T09:00 Asha: Ravi, can you bring the ladder tomorrow?",
    )
    assert found(*asked, "02-10T09:05 Meena: yes") == [
        ("Asha", "bring the ladder", "proposed", "02-11T18:00")
    ]
    assert found(*asked, "02-10T09:05 Ravi: yes") == [
        ("Ravi", "bring the ladder", "open", "02-11T18:00")
    ]


def test_an_ok_agrees_to_a_request_unless_it_was_already_refused():
    asked = ("02-10T08:00 Ravi: hello", "02-10T09:00 Asha: Ravi, can you bring the ladder?")
    assert found(*asked, "02-10T09:30 Ravi: ok")[0][2] == "open"
    assert (
        found(*asked, "02-10T09:05 Ravi: No, I can't", "02-10T09:30 Ravi: ok")[0][2] == "proposed"
    )


def test_anyone_can_take_on_a_request_to_the_group():
    assert found(
        "02-10T09:00 Asha: Can someone bring the ladder tomorrow?",
        "02-10T09:05 Meena: I'll do it",
    ) == [("Meena", "bring the ladder", "open", "02-11T18:00")]


def test_doing_a_repeat_once_leaves_the_next():
    assert found(
        "03-01T08:00 Asha: I'll pay the milkman every Monday at 9",
        "03-01T09:30 Asha: Paid the milkman",
    ) == [("Asha", "pay the milkman", "open", "03-08T09:00")]
