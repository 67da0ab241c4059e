"""Which of several repairs some words are about."""

from collections.abc import Callable, Mapping, Sequence

from core.cases import Input
from core.conversation.picks import which_case
from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard, cases_tagged
from core.messages import Phrase
from core.repairs.repair import LIVE, Repair


def repairs_where(fits: Callable[[Repair], object], files: Files) -> dict[str, Repair]:
    return {id: each for id, each in cases_tagged(files, LIVE, Repair).items() if fits(each)}


def send_to_one(
    input: Input, repairs: Mapping[str, Repair], heard: Heard, files: Files
) -> Sequence[Effect]:
    category, about = heard.reading.category, heard.turn.about
    named = [id for id, each in repairs.items() if each.fault.category == category]
    meant = [id for id in repairs if id == about] or named or list(repairs)
    if len(meant) == 1:
        return [Send(meant[0], input)]
    titles = {id: repairs[id].title for id in meant}
    return [which_case(heard, "repair.which", titles, files.now)]


def explain(heard: Heard, why: Phrase) -> Sequence[Effect] | None:
    """A slash command is always answered. Plain words may have been meant for another job."""
    return [Tell(heard.person.id, why)] if is_slash(heard) else None


def is_slash(heard: Heard) -> bool:
    return getattr(heard.turn.body, "text", "").lstrip().startswith("/")
