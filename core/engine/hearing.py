"""Words and files: who is speaking, what they might mean, and which job takes them."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.conversation.picks import who_is_speaking
from core.engine import joining
from core.engine.docket import Docket
from core.engine.sitting import Sitting, Speaker
from core.jobs import Heard, circumstances_of
from core.leanings import as_talk, is_worth_asking
from core.messages import Phrase
from core.readings import Kind, Reading
from core.turns import File, Turn, Words

NO_WORDS = (Reading(),)
WORTH_JOINING_FOR = (Kind.PROMISE, Kind.REMINDER, Kind.REPORT, Kind.ALARM, Kind.NEED)


def hear(sitting: Sitting, turn: Turn) -> bool:
    """False if it was small talk."""
    speakers = sitting.speakers(turn) or sitting.claimed(turn) or _walk_in(sitting, turn)
    if not speakers:
        if turn.group is None:
            sitting.refuse(turn, None, Phrase("join.stranger"))
        return False
    if speakers[0][1].claim_at(turn.sender):
        return _hear_claimant(sitting, turn, min(speakers, key=_sturdiness))
    redirected = turn.group is None and _redirected(sitting, turn, speakers)
    if redirected and len(redirected) == 1:
        return hear(sitting, redirected[0])

    # From a shared phone, an alarm is taken as the most frail person's rather than held up.
    docket, person = speakers[0] if len(speakers) == 1 else min(speakers, key=_sturdiness)
    as_read = _read(sitting, turn, (docket, person))
    readings = [*map(as_talk, as_read)]
    meant = [reading for reading in readings if not reading.is_small_talk]
    body = turn.body
    matters = bool(meant or redirected) or not isinstance(body, Words) or body.edited
    if len(speakers) > 1 and matters and _can_wait(turn, meant):
        options = [(docket.neighbourhood, person) for docket, person in speakers]
        sitting.carry_out(
            docket, [who_is_speaking(turn, person, options, sitting.now)], turn, person
        )
        return True

    group = joining.group_of(sitting, turn, docket, remember=matters)
    heard = Heard(turn, person, group, max(readings, key=_gravity))
    overheard = [each for job in sitting.rules.overhearing for each in job.overhear(heard, docket)]
    if overheard:
        sitting.carry_out(docket, overheard, turn, person)
    # In private, words that mean nothing alone may be what a case is waiting for.
    taken = False
    if matters or group is None:
        for reading in meant or readings[:1]:
            taken |= _route(sitting, Heard(turn, person, group, reading), docket)
    if not (taken or turn.group) and len(speakers) == 1 and is_worth_asking(as_read[0]):
        taken = _route(sitting, Heard(turn, person, None, as_read[0]), docket)
    return matters or taken or bool(overheard)


def hear_only_what_is_vital(sitting: Sitting, turn: Turn) -> bool:
    """For a turn that some rule fails on: a call for help must not be lost with it."""
    speakers = sitting.speakers(turn) or sitting.claimed(turn)
    return bool(speakers) and _take_vital(sitting, turn, min(speakers, key=_sturdiness))


def _hear_claimant(sitting: Sitting, turn: Turn, speaker: Speaker) -> bool:
    """An address that is not yet believed may say only how its person is, or call for help."""
    taken = _take_vital(sitting, turn, speaker)
    if not taken and turn.group is None:
        joining.ask_to_wait(sitting, turn, speaker)
    return taken or turn.group is None


def _take_vital(sitting: Sitting, turn: Turn, speaker: Speaker) -> bool:
    docket, person = speaker
    vital = [
        each
        for each in _read(sitting, turn, speaker)
        if each.command == "fine"
        or (each.command is None and (each.kind is Kind.ALARM or each.hazard))
        or (isinstance(turn.body, File) and turn.body.is_audio)  # it comes back here as words
    ]
    group = docket.neighbourhood.group_at(turn.group) if turn.group else None
    taken = [_route(sitting, Heard(turn, person, group, each), docket) for each in vital]
    return any(taken)


def _sturdiness(speaker: Speaker) -> bool:
    return speaker[1].checkin is None


def _gravity(reading: Reading) -> tuple[bool, bool]:
    return reading.kind is Kind.ALARM, reading.hazard


def _can_wait(turn: Turn, readings: Sequence[Reading]) -> bool:
    """A voice note may turn out to be an alarm, so it is asked about only once it is words."""
    voice_note = isinstance(turn.body, File) and turn.body.is_audio
    return not voice_note and not any(each.kind is Kind.ALARM or each.hazard for each in readings)


def _walk_in(sitting: Sitting, turn: Turn) -> list[Speaker]:
    speaker = joining.newcomer(sitting, turn)
    if speaker is None:
        return []
    readings = map(as_talk, _read(sitting, turn, speaker))
    if not any(each.kind in WORTH_JOINING_FOR or each.command == "join" for each in readings):
        return []
    group = joining.group_of(sitting, turn, speaker[0], remember=False)
    assert group is not None
    joining.admit(sitting, turn, speaker, group)
    return [speaker]


def _redirected(sitting: Sitting, turn: Turn, speakers: Sequence[Speaker]) -> list[Turn]:
    return [
        replace(meant, speaker=person.id)
        for job in sitting.rules.redirecting
        for docket, person in speakers
        if (meant := job.redirect(turn, person, docket))
    ]


def _read(sitting: Sitting, turn: Turn, speaker: Speaker) -> Sequence[Reading]:
    words, (docket, person) = turn.body, speaker
    if isinstance(words, File) and words.caption and words.media_type.startswith("image/"):
        words = Words(words.caption)
    if not isinstance(words, Words):
        return NO_WORDS
    return words.readings or sitting.rules.read(
        words.text, circumstances_of(turn, docket.neighbourhood, person)
    )


def _route(sitting: Sitting, heard: Heard, docket: Docket) -> bool:
    for job in sitting.rules.jobs:
        if (effects := job.route(heard, docket)) is not None:
            sitting.carry_out(docket, effects, heard.turn, heard.person)
            return True
    return False
