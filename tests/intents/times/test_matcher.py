from intents.times import matcher
from intents.times.matcher import Matcher

ROWS = [["at", "hour|clock"], ["!at", "hour"]]


def matches(machine, *tags):
    state, found = machine.start, []
    for tag in tags:
        state = state[machine.kind_of((tag,))]
        found.append(state.matched)
    return found


def test_each_row_is_found_at_its_last_token():
    assert matches(Matcher(ROWS), "at", "hour", "hour", "at", "clock") == [[], [0], [1], [], [0]]


def test_forgetting_its_states_midway_changes_no_match(monkeypatch):
    monkeypatch.setattr(matcher, "_MOST_MOVES", 1)
    machine = Matcher(ROWS)
    first = machine.start
    assert matches(machine, "at", "hour", "hour", "at", "clock") == [[], [0], [1], [], [0]]
    assert machine.start is not first
