"""A stretch of text as words, with the cues found among them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

from core.readings import Circumstances, When
from intents.times.find import find_time
from intents.words.lexicon import LEXICON
from intents.words.roles import ARTICLE, FILLER, GRAMMAR, PAUSE, QUESTION_MARK, VERB_LAST
from intents.words.templates import Tree
from intents.words.vocabulary import Word

Span = tuple[int, int]

_LETTER = r"[0-9A-Za-z\u00c0-\u02af\u0370-\u0963\u0966-\u1fff\u200c\u200d\u3040-\ud7ff]"
_TOKEN = re.compile(
    rf"(https?://\S{{1,500}}|{_LETTER}{{1,40}}+(?:(?:['’‘]|[-:./](?=\d)){_LETTER}{{1,12}}){{0,3}}"
    r"|[,.!?;:\n।॥…—–]{1,9}|(?<= )-(?= )|[\u2600-\u27bf\U0001f191-\U0001f3fa\U0001f400-\U0001faff])"
)
_EMPHASES = {
    mark: re.compile(
        rf"(?<![^\W_])[{mark}]{{1,3}}(?=\S)([^{mark}]+)(?<=\S)[{mark}]{{1,3}}(?![^\W_])"
    )
    for mark in "*_~`"
}
_END = LEXICON.look_up(",")
_OPENERS = frozenset({"promise.opens", "reminder.opens"})
_UNSEEN = "\u200e\u200f\ufeff "
LONGEST_TITLE = 200


def without_emphasis(text: str) -> str:
    """Chat's *bold* and _italics_ go. The marks of "R_a*j" and "*121#" stay."""
    for mark, emphasis in _EMPHASES.items():
        if mark in text:
            text = emphasis.sub(r"\1", text)
    return text


def scan(tree: Tree[str], words: list[Word], meant_end: int) -> tuple[dict[str, list[Span]], int]:
    """Where each cue is, in order and at its longest, and all the roles that the words have."""
    cues: dict[str, list[Span]] = {}
    roles, end_of_all = 0, len(words)
    for start, word in enumerate(words):
        roles |= word.roles
        node, end = tree.next.get(word.form), start + 1
        while node is not None:
            found = node.meanings
            if end == meant_end and "," in node.next:  # a closing "please 🙏" is as good as the end
                found += node.next[","].meanings
            for cue in found:
                if cue not in cues:
                    cues[cue] = [(start, end)]
                elif cues[cue][-1][0] == start:
                    cues[cue][-1] = (start, end)
                elif cues[cue][-1][1] < end:
                    cues[cue].append((start, end))
            node = node.next.get(words[end].form) if end < end_of_all else None
            end += 1
    return cues, roles


class Clause:
    """`words` ends with a pause of its own, so a look at the next word is always safe.

    What is meant lies from `start` to `end`, between any "ok so" and "please, thanks".
    """

    def __init__(self, text: str, circumstances: Circumstances) -> None:
        self.text = text
        self.circumstances = circumstances
        self._pieces = pieces = _TOKEN.split(text)
        self._verb_last: bool | None = None
        self._offsets: list[int] = []
        self._times: dict[bool, tuple[When | None, set[int]]] = {}
        self.words = words = [*map(LEXICON.look_up, pieces[1::2]), _END]
        start, end = 0, len(words) - 1
        while start < end and words[start].roles & FILLER:
            start += 1
        while end > start and words[end - 1].roles & FILLER:
            if words[end - 2].roles & ARTICLE and not words[end - 1].roles & GRAMMAR:
                break  # "pay the fine"
            end -= 1
        self.start, self.end = start, end
        self.cues, self.roles = scan(LEXICON.cues, words, end)

    def spans(self, cue: str, unless: str = "") -> Sequence[Span]:
        """Where a cue is, leaving out places that the `unless` cue touches."""
        spans = self.cues.get(cue, ())
        if spans and unless in self.cues:
            masked = self.covered(unless)
            return [span for span in spans if masked.isdisjoint(range(*span))]
        return spans

    def covered(self, *cues: str) -> set[int]:
        words: set[int] = set()
        for cue in cues:
            if cue in self.cues:
                for start, end in self.cues[cue]:
                    words.update(range(start, end))
        return words

    def past(self, cue: str, at: int) -> int:
        """Where the cue ends if it starts at or covers this word; otherwise this word."""
        if spans := self.cues.get(cue):
            found = bisect_left(spans, (at + 1, 0))
            if found and spans[found - 1][1] > at:
                return min(spans[found - 1][1], len(self.words) - 1)
        return at

    def has(self, cue: str, at: int) -> bool:
        return cue in self.cues and self.past(cue, at) > at

    def within(self, cue: str, stretch: range) -> bool:
        """Whether the cue starts in this stretch of words."""
        spans = self.cues.get(cue, ())
        found = bisect_left(spans, (stretch.start, 0))
        return found < len(spans) and spans[found][0] < stretch.stop

    def before(self, cue: str, at: int) -> bool:
        return cue in self.cues and self.cues[cue][0][0] < at

    def skip(self, roles: int, at: int) -> int:
        last = len(self.words) - 1
        while at < last and self.words[at].roles & roles:
            at += 1
        return min(at, last)

    def next_pause(self, at: int) -> int:
        while not self.words[at].roles & PAUSE:
            at += 1
        return at

    @property
    def is_question(self) -> bool:
        if self.roles & QUESTION_MARK:
            return "talk.tag_question" not in self.cues
        return "talk.asks" in self.cues or self.has("talk.asks_first", self.start)

    @property
    def is_verb_last(self) -> bool:
        """One such word may be a name or a chance likeness, unless there is little else."""
        if not self.roles & VERB_LAST:
            return False
        if self._verb_last is None:
            count = sum(1 for word in self.words if word.roles & VERB_LAST)
            fewest = 1 if _OPENERS.isdisjoint(self.cues) else 3
            self._verb_last = count >= fewest and count * 6 > len(self.words)
        return self._verb_last

    def time(self, past: bool = False) -> tuple[When | None, set[int]]:
        """The time that the words name, and which words name it."""
        if past not in self._times:
            found = find_time(self.text, self.circumstances, past=past)
            timed: set[int] = set()
            if found:
                starts = self.offsets()[:-1:2]
                for start, end in found.spans:
                    timed.update(range(bisect_left(starts, start), bisect_left(starts, end)))
            self._times[past] = (found.when if found else None, timed)
        return self._times[past]

    def offsets(self) -> list[int]:
        """Word `n` runs from offset `2n` to offset `2n + 1`."""
        if not self._offsets:
            self._offsets = list(accumulate(map(len, self._pieces)))
        return self._offsets

    def typed(self, at: int) -> str:
        return self._pieces[2 * at + 1] if at < len(self.words) - 1 else ""

    def is_tagged(self, at: int) -> bool:
        """An @name, but not the middle of an e-mail address."""
        gap = self._pieces[2 * at]
        return gap.endswith("@") and (at == 0 or len(gap) > 1)

    def gap_before(self, at: int) -> str:
        return self._pieces[2 * at]

    def said(self, chosen: Sequence[int]) -> str:
        """These words as they were typed."""
        if not chosen:
            return ""
        first, last = chosen[0], chosen[-1]
        if last - first == len(chosen) - 1:
            text = self._run(first, last)
        else:
            gaps = [pair for pair in pairwise(chosen) if pair[1] != pair[0] + 1]
            edges = [first, *chain(*gaps), last]
            text = " ".join(map(self._run, edges[::2], edges[1::2]))
        text = " ".join(text.split()).strip(_UNSEEN)
        return text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"

    def _run(self, first: int, last: int) -> str:
        """Words in a row, with the signs that cling to them: "₹500", "(all of it)"."""
        pieces = self._pieces
        _, space, before = pieces[2 * first].rpartition(" ")
        after = pieces[2 * last + 2].partition(" ")[0]
        words = "".join(pieces[2 * first + 1 : 2 * last + 2])
        return f"{before if space or not first else ''}{words}{after}"

    def part(self, start: int, end: int) -> "Clause":
        offsets = self.offsets()
        first = offsets[2 * start - 1] if start else 0
        last = offsets[min(2 * end, len(offsets) - 1)]
        return Clause(self.text[first:last], self.circumstances)
