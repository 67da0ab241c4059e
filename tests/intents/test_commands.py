import pytest

from core.readings import Task
from tests.intents.reading import due, reading


@pytest.mark.parametrize(
    ("text", "command", "things", "time"),
    [
        ("what's pending?", "list", (), None),
        ("मेरी लिस्ट दिखाओ", "list", (), None),
        ("What can you do?", "help", (), None),
        ("/help", "help", (), None),
        ("please cancel the water bill", "cancel", ("water", "bill"), None),
        ("never mind", "cancel", (), None),
        ("paani ka bill cancel kar do", "cancel", ("water", "bill"), None),
        ("remind me later", "snooze", (), None),
        ("snooze the bill till Friday", "snooze", ("bill",), "Fri 18:00"),
        ("snooze 10 minutes", "snooze", (), "Mon 15:10"),
        ("make it 6pm", "move", (), "Mon 18:00"),
        ("change the bill to Friday", "move", ("bill",), "Fri 18:00"),
        ("no, actually Friday", "move", (), "Fri 18:00"),
    ],
)
def test_plain_words(text, command, things, time):
    found = reading(text)
    assert (found.kind, found.command) == ("none", command)
    assert (found.task, due(found)) == (Task("", things), time)


@pytest.mark.parametrize(
    ("text", "place"),
    [("I'm home", "home"), ("just reached office", "office"), ("ghar pahunch gayi", "home")],
)
def test_arriving(text, place):
    assert (reading(text).command, reading(text).place) == ("arrived", place)


@pytest.mark.parametrize(
    "text",
    [
        "make it spicy",
        "I'm happy",
        "Please move your car by 5",
        "change the bulb tomorrow please, Ravi",
        "and/or",
        "3/4",
    ],
)
def test_words_that_only_begin_like_a_command(text):
    assert reading(text).command is None


def test_an_open_slot_hides_neither_a_promise_nor_a_task_done():
    assert reading("I'll pay tomorrow, Friday is fine").kind == "promise"
    assert reading("Spoke to the builder").kind == "done"


def test_any_slash_command_keeps_the_rest_as_typed():
    found = reading("/About@doorstep_bot  I fell in love with *chess*, in 1970!")
    assert (found.kind, found.command) == ("none", "about")
    assert found.title == "I fell in love with *chess*, in 1970!"


def test_help_with_a_slash_still_hears_trouble():
    assert reading("/help I fell").kind == "alarm"
