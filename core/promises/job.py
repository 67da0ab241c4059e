from collections.abc import Sequence

from core.effects import Effect
from core.jobs import Files, Heard, Job
from core.promises import afterthoughts, following_up, making, open_requests, several, skipping
from core.promises.decide import decide
from core.promises.open_requests import OpenRequest
from core.promises.promise import Promise
from core.readings import Kind
from core.turns import Words


class Promises(Job):
    cases = {Promise: decide, OpenRequest: open_requests.decide, several.Several: several.decide}

    def route(self, heard: Heard, files: Files) -> Sequence[Effect] | None:
        reading, words = heard.reading, heard.turn.body
        if (
            isinstance(words, Words)
            and words.edited
            and (effects := making.edit(heard, files)) is not None
        ):
            return effects
        if reading.command in several.COMMANDS:
            return several.route(heard, files)
        if (effects := afterthoughts.route(heard, files)) is not None:
            return effects
        names_a_task = bool(reading.task.action or reading.task.objects)
        match reading.kind:
            case Kind.PROMISE | Kind.REMINDER:
                made = making.own_promise(heard, files)
                if made is None and reading.kind is Kind.REMINDER and reading.when is None:
                    return following_up.command(heard, files)  # a bare "remind me" is a snooze
                return following_up.bare_time(heard, files) if made is None else made
            case Kind.REQUEST:
                return making.request(heard, files)
            case Kind.DONE:
                return following_up.done(heard, files)
            case Kind.NONE if reading.command in ("cancel", "snooze", "move"):
                return following_up.command(heard, files)
            case Kind.NONE if reading.command in ("skip", "awayon"):
                return skipping.route(heard, files)
            case Kind.NONE if reading.command == "undo":
                return following_up.undo(heard, files)
            case Kind.NONE if reading.command == "arrived":
                return following_up.arrived(heard, files)
            case Kind.NONE if reading.command is None and not names_a_task:
                return following_up.bare_time(heard, files)
        return None
