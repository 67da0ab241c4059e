"""The rules that build days, clock times and repeats out of words, in the order they apply."""

from intents.times.grammar import (
    amounts,
    anchored,
    clocks,
    dates,
    doubts,
    foreign,
    leftovers,
    lengths,
    months,
    narrowing,
    nearby,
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
_STAGES = (
    amounts, lengths, clocks, dates, foreign, repeats, nearby, periods, months, narrowing, anchored,
    offsets, leftovers, doubts,
)  # fmt: skip
GRAMMAR = Grammar(
    [rule for stage in _STAGES for rule in stage.rule],
    _SHORTHANDS,
)
