"""Calls for help. A few set phrases always are one, and a trained model judges all other words."""

from math import inf

from core.readings import Kind, Reading
from intents.distress.model import shipped
from intents.kinds import set_phrases, signs
from intents.kinds.names import name_at
from intents.kinds.reports import place_of
from intents.kinds.sufferers import sufferer
from intents.words.clause import Clause
from intents.words.roles import FILLER, GRAMMAR, HONORIFIC, PAUSE, SOMEONE

ALARMING_ABOVE, UNEASY_ABOVE = 0.0, -3.0
"""Log odds. What lies between them gets a question or a button, and wakes nobody."""
WITHOUT_A_SIGN, OF_A_THING = 1.2, 1.0
"""Real chat is far more varied than the examples, so the model must be surer of such words."""
LONG = 20
"""More words than these give more chances of sounding like a call."""
SHORTEST_FLAT = 3
_UNEASY = "model.uneasy"
_NEVER_CALM = frozenset(
    {"alarm.always", "alarm.cry", "alarm.beckons", "alarm.danger", "alarm.befalls"}
    | {"sign.grave", "sign.despair", "sign.urgent"}
)


def alarm(clause: Clause) -> Reading | None:
    """Words that fall a little short are given a cue of their own, for `is_uneasy`."""
    if _NEVER_CALM.isdisjoint(clause.cues) and shipped().is_calm(clause.words):
        return None
    odds = _log_odds(clause)
    if odds <= ALARMING_ABOVE:
        if odds > _uneasy_above(clause):
            clause.cues[_UNEASY] = [(0, len(clause.words))]
        return None
    return Reading(
        kind=Kind.ALARM,
        confidence=0.95,
        title=clause.said(range(len(clause.words) - 1)),
        when=clause.time(past=True)[0],
        person=sufferer(clause),
        place=place_of(clause),
    )


def is_uneasy(clause: Clause) -> bool:
    return _UNEASY in clause.cues


def _uneasy_above(clause: Clause) -> float:
    """The less that words are about somebody's body, the closer they must come to an alarm."""
    if not signs.BODILY.isdisjoint(clause.cues):
        return UNEASY_ABOVE
    is_news = signs.is_of_somebody(clause) and "promise.opens" not in clause.cues
    return UNEASY_ABOVE * (0.6 if is_news else 0.4)


def _log_odds(clause: Clause) -> float:
    cues = clause.cues
    if ("alarm.cry" in cues or "alarm.beckons" in cues) and _is_a_cry(clause):
        return inf
    if "alarm.come" in cues and _calls_to_a_flat(clause):
        return inf
    if signs.is_a_grievance(clause):
        return -inf
    if "alarm.always" in cues and set_phrases.is_outright(clause):
        return inf
    doubt = OF_A_THING if signs.is_of_a_thing(clause) else 0
    if not signs.are_present(clause):
        doubt += WITHOUT_A_SIGN * max(1, len(clause.words) / LONG)
    return shipped().log_odds(clause, set_phrases.weight(clause) - doubt)


def _calls_to_a_flat(clause: Clause) -> bool:
    """ "Come to 1104 quickly", with no reason given."""
    if "sign.urgent" not in clause.cues or "alarm.appoints" in clause.cues:
        return False
    calling = clause.covered("alarm.come", "sign.urgent", "alarm.urging")
    rest = [
        word.form
        for at, word in enumerate(clause.words)
        if at not in calling and not word.roles & (GRAMMAR | FILLER | PAUSE)
    ]
    return (
        len(rest) == 1
        and len(rest[0]) >= SHORTEST_FLAT
        and rest[0][-2:].isdigit()
        and not clause.time()[0]
    )


def _is_a_cry(clause: Clause) -> bool:
    """ "Help!" between pauses of its own, unless the rest is plainly an everyday matter."""
    spans = [*clause.spans("alarm.cry", "alarm.harmless"), *clause.spans("alarm.beckons")]
    cries = {at for span in spans for at in range(*span)}
    crying = cries | clause.covered("alarm.urging", "place.spot", "place.block")
    cry_at, is_more, opens, alone, other_words = None, False, False, False, 0
    for at, word in enumerate(clause.words):
        if word.roles & PAUSE or (cry_at == at - 1 and clause.has("alarm.run_on", at)):
            if cry_at is not None and not is_more:
                alone, opens = True, opens or not other_words
            cry_at, is_more = None, False
        elif at in crying:
            cry_at = at if at in cries else cry_at
        elif not (word.roles & (FILLER | HONORIFIC | SOMEONE) or _is_name_or_number(clause, at)):
            is_more = True
            other_words += 1
    if not other_words:
        return alone
    is_everyday = any(
        cue.startswith(("need.opens", "alarm.cheer", "thing.", "fault.")) for cue in clause.cues
    )
    return opens and not (is_everyday or clause.is_question or "talk.laughs" in clause.cues)


def _is_name_or_number(clause: Clause, at: int) -> bool:
    form = clause.words[at].form
    return len(form) == 1 or form[-1].isdigit() or name_at(clause, at) is not None
