"""A promise that ends by naming its proof: "…, the gate sensor will show it"."""

from intents.words.clause import Clause
from intents.words.roles import FILLER, GRAMMAR, I_WILL, JOINING, NEGATION, PAUSE

LONGEST_NAME = 7


def without_proof(message: Clause) -> tuple[Clause, str] | None:
    """The message up to those words, and what they name."""
    cues, words = message.cues, message.words
    if "proof.before" in cues:
        cut, start = cues["proof.before"][-1]
        name = range(start, message.end)
    elif spans := cues.get("proof.after") or cues.get("proof.used_as"):
        # "…and use the gas bill as proof" is more of the task.
        edge = PAUSE | JOINING if "proof.after" in cues else PAUSE
        start, end = spans[-1]
        if end < message.end:
            return None
        cut = next((at for at in reversed(range(start)) if words[at].roles & edge), 0)
        name = range(cut + 1, start)
    else:
        return None
    roles = [words[at].roles for at in name]
    if cut <= message.start or len(name) > LONGEST_NAME or message.is_question:
        return None
    if any(each & (I_WILL | NEGATION | PAUSE) for each in roles) or not set(name).isdisjoint(
        message.time()[1]
    ):
        return None
    if all(each & (GRAMMAR | FILLER) for each in roles):
        return None
    return message.part(0, cut), message.said(name)
