"""The parts of a call for help, such as a fall or a vital organ. None is one alone."""

from intents.words.clause import Clause
from intents.words.lexicon import LEXICON
from intents.words.roles import HONORIFIC, ME, NEGATION, SOMEONE, WORKER

SIGNS = frozenset(cue for cue in LEXICON.cue_names if cue.startswith("sign."))
_COMMON = {"sign.body", "sign.faculty", "sign.contact", "sign.urgent", "sign.fear"}
_OF_LIFE = {"sign.faculty", "sign.contact"}
_TELLING = (SIGNS - _COMMON) | {"alarm.danger", "alarm.befalls", "alarm.silent"}
BODILY = frozenset(f"sign.{each}" for each in ("body", "vital", "ill", "blood", "despair"))
_OF_PEOPLE = BODILY | {"alarm.unfolding"}
_STREET = (".road", ".garbage", ".air", ".traffic", ".sewage", ".harm", ".streetlight", ".water")
_CIVIC = frozenset(cue for cue in LEXICON.cue_names if cue.endswith(_STREET))
_FAULTS = frozenset(cue for cue in LEXICON.cue_names if cue.startswith(("thing.", "fault.")))
_ANOTHER = SOMEONE | HONORIFIC | WORKER
_NOW = frozenset(
    {"alarm.summons", "alarm.unfolding", "report.hazard", "sign.blood", "sign.force", "sign.urgent"}
)


def are_present(message: Clause) -> bool:
    """One telling sign, two common ones (hands, doorbells, haste), or no sign of life."""
    found = {cue for cue in message.cues if message.spans(cue, unless="alarm.harmless")}
    is_silent = found & _OF_LIFE and message.roles & NEGATION and message.roles & SOMEONE
    return bool(found & _TELLING or is_silent) or len(found & _COMMON) > 1


def is_of_somebody(message: Clause) -> bool:
    return bool(message.roles & (ME | _ANOTHER)) or not _OF_PEOPLE.isdisjoint(message.cues)


def is_of_a_thing(message: Clause) -> bool:
    """It names a lift, a tap or the like, and neither a person nor a danger."""
    if "alarm.danger" in message.cues:
        return False
    return not (is_of_somebody(message) or _FAULTS.isdisjoint(message.cues))


def is_a_grievance(message: Clause) -> bool:
    """What the street does to people at large, with no one person in trouble now."""
    cues = message.cues
    if "alarm.general" not in cues or _CIVIC.isdisjoint(cues):
        return False
    return not message.roles & _ANOTHER and _NOW.isdisjoint(cues)
