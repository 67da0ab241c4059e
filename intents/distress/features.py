"""What the model sees of a message. Training and reading share it."""

import re
from functools import cache, reduce
from operator import or_
from zlib import crc32

from intents.kinds.signs import SIGNS
from intents.words.clause import Clause, scan
from intents.words.languages import Words, folders, load
from intents.words.lexicon import LEXICON
from intents.words.roles import HONORIFIC, I_WILL, ME, NEGATION, SOMEONE, WORKER
from intents.words.spelling import by_ear

_ROLES = {"i": ME, "someone": SOMEONE | HONORIFIC, "worker": WORKER, "no": NEGATION, "will": I_WILL}
_ANY_ROLE = reduce(or_, _ROLES.values())
_OWN = ("alarm.", "sign.", "beside.", "report.hazard", "talk.laughs", "talk.long_ago", "talk.joke")
_CUES = {cue: f"@{cue}" for cue in LEXICON.cue_names if cue.startswith(_OWN)}
"""Few of the other kinds' cues are seen, so that a change to theirs cannot hide a call."""
_CUES |= {cue: "@thing" for cue in LEXICON.cue_names if cue.startswith(("thing.", "fault."))}
_VOWELS = re.compile(r"(?<=.)[aeiouy]")
_ALIKE = [pair for each in folders() for pair in load(each / "words.toml", Words).sound_alike]


def of_word(form: str) -> list[str]:
    """Its spelling, its sound, its consonants and its pieces, so that a slip changes only some."""
    if form.isdigit():
        return [f"={form}", f"#{len(form)}", f"#{len(form)} from {form[0]}"]
    if not form.isalpha():
        return [f"={form}", *(["#mixed"] if form[-1].isdigit() else [])]
    sound = by_ear(form, _ALIKE)
    edged = f"<{sound}>"
    pieces = (edged[at : at + size] for size in (3, 4) for at in range(len(edged) - size + 1))
    return [f"={form}", f"~{sound}", f"-{_VOWELS.sub('', sound)}", *pieces]


def marks(message: Clause) -> list[tuple[str, ...]]:
    """For each word, its roles and the cues that start at it."""
    found = [[*_role_marks(word.roles & _ANY_ROLE)] for word in message.words]
    cues = message.cues | scan(LEXICON.beside, message.words, message.end)[0]
    for cue, spans in cues.items():
        if name := _CUES.get(cue):
            for start, _ in message.spans(cue, "alarm.harmless") if cue in SIGNS else spans:
                found[start].append(name)
    return [tuple(sorted({*names})) if names else () for names in found]


@cache
def _role_marks(roles: int) -> tuple[str, ...]:
    return tuple(f"@{name}" for name in _ROLES if roles & _ROLES[name])


def key(feature: str) -> int:
    """Numbers take far less memory than names."""
    return crc32(feature.encode())
