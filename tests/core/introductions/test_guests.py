"""One side of a meeting with someone from another neighbourhood, and what it tells their side."""

from datetime import UTC, datetime, timedelta

from core.cases import Answer, Tick
from core.effects import Tell
from core.introductions import wire
from core.introductions.meeting import MEET, MOST_MOVES, Guest, Meeting, Moved, Party, Stage
from core.introductions.meeting_rules import decide
from core.jobs import Scene
from core.neighbourhoods import Neighbourhood
from core.people import Person

NOW = datetime(2027, 3, 1, 6, tzinfo=UTC)
AT, LATER = NOW + timedelta(days=2), NOW + timedelta(days=3)
OURS, THEIRS = "+919876543210", "+919876543211"
HERE = Neighbourhood("here", "Here", "UTC", {}, [Person(id="asha", name="Asha", phone=OURS)])
YES, NO = Answer("asha", MEET, "yes"), Answer("asha", MEET, "no")
OFF = wire.CallOff(thread="1")


def yes(both=False, at=AT, round=0, phone=None):
    return wire.Yes(thread="1", at=at, round=round, both=both, phone=phone)


def move(at=LATER, round=1):
    return wire.Move(thread="1", at=at, round=round)


def after(*inputs, route=("a",)):
    """The meeting, and all that was sent to the other side."""
    meeting, sent = (
        Meeting(
            parties=(Party("asha"), Party("tara")),
            need="a tailor",
            at=AT,
            venue=None,
            proposed_at=NOW,
            wait_until=NOW + timedelta(days=1),
            guest=Guest(id="tara", name="Tara", place="Lake View", thread="1", route=route),
        ),
        [],
    )
    for each in inputs:
        input = wire.Received(route, each) if isinstance(each, wire.Said) else each
        outcome = decide(meeting, input, Scene(NOW, HERE, "meeting", "0"))
        meeting, writes = outcome.case, [e for e in outcome.effects if isinstance(e, wire.Write)]
        assert all((each.route, each.about) == (route, ("asha",)) for each in writes)
        sent += (each.body for each in writes)
    return meeting, sent


BOTH = yes(True, phone=THEIRS)
OUR_BOTH = yes(True, phone=OURS)


def test_it_is_booked_and_a_number_crosses_only_on_both_yeses_for_the_same_time():
    for inputs, stage, sent in (
        ([YES], Stage.ASKING, [yes()]),
        ([yes()], Stage.ASKING, []),
        ([NO, yes()], Stage.ASKING, []),
        ([BOTH], Stage.ASKING, [OFF]),  # they claim a yes that she never gave
        ([YES, yes()], Stage.ASKING, [yes(), OUR_BOTH]),
        ([YES, BOTH], Stage.BOOKED, [yes(), OUR_BOTH]),
        ([yes(), YES], Stage.ASKING, [OUR_BOTH]),
        ([yes(), YES, BOTH, BOTH], Stage.BOOKED, [OUR_BOTH]),
        ([YES, yes(True, at=LATER)], Stage.ASKING, [yes()]),
        ([YES, yes(True, round=1)], Stage.ASKING, [yes()]),
    ):
        meeting, told = after(*inputs)
        assert (meeting.stage, told) == (stage, sent), inputs
    assert after(YES, BOTH)[0].guest.phone == THEIRS
    assert after(YES, BOTH, route=("a", "b"))[1] == [yes(), yes(True)]  # a relay could read it


def test_she_is_given_her_guests_number_with_the_booking():
    meeting, _ = after(YES)
    outcome = decide(meeting, wire.Received(("a",), BOTH), Scene(NOW, HERE, "meeting", "0"))
    (told,) = [each for each in outcome.effects if isinstance(each, Tell)]
    assert told.to == "asha" and THEIRS in repr(told.text)


def test_neither_side_is_left_booked_alone():
    for inputs, sent in (
        ([YES, Tick()], [yes()]),
        ([yes(), YES, Tick()], [OUR_BOTH, OFF]),
        ([YES, Tick(), BOTH], [yes(), OFF]),
        ([YES, Tick(), yes()], [yes()]),
        ([YES, BOTH, NO], [yes(), OUR_BOTH, OFF]),
        ([YES, BOTH, OFF], [yes(), OUR_BOTH]),
    ):
        meeting, told = after(*inputs)
        assert (meeting.stage, told) == (Stage.CALLED_OFF, sent), inputs
    assert after(YES, OFF)[0].stage is Stage.ASKING  # which would show her their no


def test_a_new_time_from_either_side_needs_both_yeses_again():
    for moving in (move(), Moved(LATER)):
        meeting, sent = after(YES, BOTH, moving)
        assert (meeting.stage, meeting.at, meeting.round) == (Stage.ASKING, LATER, 1)
        assert (meeting.yes, meeting.guest.knows_both) == ((), False)
        assert meeting.wait_until == NOW + timedelta(days=2)
        assert sent[2:] == [move()] * (moving != move())
    assert after(Moved(LATER), move(AT))[0].at == LATER  # both moved it, and the later time stands
    assert after(move(round=MOST_MOVES))[0].at == LATER
    for refused in (
        [move(round=MOST_MOVES + 1)],
        [move(NOW + timedelta(hours=2))],
        [move(NOW + timedelta(days=28))],
        [Tick(), move()],
    ):
        assert after(*refused)[0].at == AT, refused
    assert after(YES, BOTH, move(AT, 0))[0].stage is Stage.BOOKED
