"""The rules that build days, clock times and repeats out of words, in the order they apply."""

from intents.times.grammar import (
    amounts,
    clocks,
    dates,
    doubts,
    foreign,
    leftovers,
    narrowing,
    offsets,
    periods,
    repeats,
)
from intents.times.rules import Grammar

_SHORTHANDS = {
    # What shows that the number before it counts nothing.
    "stop": "!word|measure|street|unit|length|of|number|month|label|times",
    "uncounted": "!measure|street|unit|length|of|number|month|times",
    "time": "days|weekday|clock|part|part_today",
}
_STAGES = (amounts, clocks, dates, foreign, repeats, periods, narrowing, offsets, leftovers, doubts)
GRAMMAR = Grammar(
    [rule for stage in _STAGES for rule in stage.rule],
    _SHORTHANDS,
)
