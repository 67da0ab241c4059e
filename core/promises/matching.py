"""Whether two sets of words are about the same task. A wrong match costs more than a question."""

from enum import IntEnum

from core.readings import Task


class Match(IntEnum):
    NONE = 0
    MAYBE = 1  # they share a thing, but the verbs differ or each names something else too
    FITS = 2  # the words are a shorter way of saying the task
    SAME = 3


def match(words: Task, task: Task) -> Match:
    said, meant = set(words.objects), set(task.objects)
    verbs_agree = not words.action or not task.action or words.action == task.action
    if not said:
        if words.action and words.action == task.action:
            return Match.FITS if meant else Match.SAME
        return Match.NONE
    if said == meant:
        return Match.SAME if verbs_agree else Match.MAYBE
    if said < meant:
        return Match.FITS if verbs_agree else Match.MAYBE
    # "The water bill" and "the electricity bill" share a word and are plainly two things.
    if said > meant and (meant or words.action == task.action):
        return Match.MAYBE
    return Match.MAYBE if not words.action and words.objects == (task.action,) else Match.NONE


def is_said_again(words: Task, task: Task) -> bool:
    """Stricter than closing, since a wrong guess would swallow a promise."""
    if words.action != task.action:
        return False
    said, meant = words.objects, task.objects
    if len(said) == len(meant):
        return said == meant or sorted(said) == sorted(meant)
    if not said or len(said) > len(meant):
        return False
    drops_the_start = meant[-len(said) :] == said
    drops_the_end = len(said) > 1 and meant[: len(said)] == said
    return drops_the_start or drops_the_end
