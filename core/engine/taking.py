"""Passes each turn or notice to the part of the engine that knows its kind."""

from collections.abc import Iterable, Mapping, Sequence

from core.effects import Notice
from core.engine import hearing, joining, taps
from core.engine.docket import Docket, load_cases, load_tagged
from core.engine.sitting import Sitting
from core.messages import Phrase
from core.people import Address
from core.ports import Receipt
from core.questions import read_button
from core.turns import GroupMoved, Join, Tap, Turn


def held_up(
    items: Iterable[Turn | Notice],
    held: set[str],
    located: Mapping[Address, set[str]],
    invited: Mapping[str, str],
) -> set[str]:
    """Keys of the items that touch a held neighbourhood, and of their senders' later turns."""
    keys: set[str] = set()
    waiting = {address for address, ids in located.items() if ids & held}
    for item in items:
        if isinstance(item, Notice):
            if item.neighbourhood in held:
                keys.add(item.key)
        elif (
            item.sender in waiting
            or item.group in waiting
            or (isinstance(item.body, Join) and invited.get(item.body.code) in held)
        ):
            keys.add(item.key)
            waiting.update(filter(None, (item.sender, item.group)))
    return keys


def take_all(sitting: Sitting, items: Sequence[Turn | Notice]) -> list[Receipt | None]:
    held = sitting.held_up
    _load_cases_for(sitting, (t for t in items if isinstance(t, Turn) and t.key not in held))
    return [None if item.key in held else _take(sitting, item) for item in items]


def _load_cases_for(sitting: Sitting, turns: Iterable[Turn]) -> None:
    """Fetch what the turns are likely to need in a few queries, not one each."""
    people: dict[Docket, set[str]] = {}
    cases: dict[Docket, set[str]] = {}
    for turn in turns:
        for docket in map(sitting.dockets.__getitem__, sitting.located.get(turn.sender, ())):
            if not isinstance(turn.body, Tap):
                people.setdefault(docket, set()).update(docket.neighbourhood.ids_at(turn.sender))
            elif press := read_button(turn.body.data):
                cases.setdefault(docket, set()).add(press.case_id)
    load_tagged(people)
    load_cases(cases)


def _take(sitting: Sitting, item: Turn | Notice) -> Receipt:
    if item.key in sitting.seen:
        return Receipt()
    if isinstance(item, Notice) and (docket := sitting.dockets.get(item.neighbourhood)):
        sitting.carry_out(docket, item.effects)
    if isinstance(item, Notice) or _take_turn(sitting, item):
        sitting.remember(item.key)
    take_again(sitting)
    if isinstance(item, Turn):
        joining.note_heard(sitting, item)
    return _receipt(sitting)


def take_again(sitting: Sitting) -> None:
    while sitting.again:
        _take_turn(sitting, sitting.again.popleft())


def set_aside(sitting: Sitting, item: Turn | Notice, salvaging: bool) -> Receipt:
    """For a turn that the rules fail on, so that it cannot hold up all later ones."""
    if isinstance(item, Turn):
        is_heard = salvaging and hearing.hear_only_what_is_vital(sitting, item)
        for speaker in () if is_heard else sitting.speakers(item)[:1]:
            sitting.refuse(item, speaker, Phrase("trouble.turn"))
    sitting.remember(item.key)
    return _receipt(sitting)


def _take_turn(sitting: Sitting, turn: Turn) -> bool:
    """False if the turn meant nothing, and so leaves no trace."""
    match turn.body:
        case Tap() as tap:
            taps.take(sitting, turn, tap)
        case Join(code):
            joining.by_invitation(sitting, turn, code)
        case GroupMoved(to):
            joining.move_group(sitting, turn, to)
        case _:
            return hearing.hear(sitting, turn)
    return True


def _receipt(sitting: Sitting) -> Receipt:
    receipt = Receipt(tuple(sitting.replies))
    sitting.replies.clear()
    return receipt
