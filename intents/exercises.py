"""Which exercise a promise's title names, and how many times."""

from functools import cache
from itertools import pairwise

from core.exercise.counting import Exercise, Move
from intents.times.tokens import tokenise
from intents.words.languages import folders, load

MOST_TIMES = 1000
_MEASURES = ("unit", "fraction")


@cache
def _names() -> dict[str, Move]:
    files = (folder / "exercises.toml" for folder in folders())
    tables = (load(file, dict[Move, list[str]]) for file in files if file.exists())
    return {name: move for table in tables for move in table for name in table[move]}


def read_exercise(title: str) -> Exercise | None:
    """None unless it is one number of one exercise, so not for "3 sets of 10"."""
    plain = title.casefold().replace("-", " ")
    moves = {move for name, move in _names().items() if name in plain}
    if len(moves) != 1:
        return None
    tags = [token.tags for token in tokenise(plain.removeprefix("do "))]  # in Hindi, "do" is 2
    numbers = [each["number"] for each in tags if "number" in each]
    if any("tens" in first and "ones" in second for first, second in pairwise(tags)):
        numbers[:2] = [sum(numbers[:2])]
    if len(numbers) != 1 or any(measure in each for each in tags for measure in _MEASURES):
        return None
    return Exercise(moves.pop(), int(numbers[0])) if 1 <= numbers[0] <= MOST_TIMES else None
