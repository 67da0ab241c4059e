"""The rows that the alarm model learns from, as matrices."""

from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.train_reader.fitting import example
from intents.distress import features
from intents.kinds.signs import SIGNS
from intents.words.clause import Clause
from intents.words.lexicon import LEXICON
from intents.words.roles import FILLER, GRAMMAR, HELPING, HONORIFIC, ME, NEGATION, SOMEONE
from tests.intents import everyday
from tests.intents.everyday import everyday_chat

BATCHES = "trouble/batches"
_FRAME = GRAMMAR | FILLER | HELPING | HONORIFIC | ME | NEGATION | SOMEONE


class Row(NamedTuple):
    text: str
    kind: str
    source: str

    @property
    def is_call(self) -> bool:
        return self.kind == "alarm"


def rows() -> list[Row]:
    """A batch's source is its name; the other sources are folders."""
    names = sorted(path.stem for path in (Path(everyday.__file__).parent / BATCHES).glob("*.txt"))
    sources = {folder: everyday_chat(folder=folder) for folder in ("chat", "trouble", "faults")}
    sources |= {name: everyday_chat(name, BATCHES) for name in names}
    found = {}
    for source, listed in sources.items():
        for kind, text in listed:
            found.setdefault(text.casefold(), Row(text, kind, source))
    return list(found.values())


def weighted(given: list[Row]) -> list[Row]:
    """Calls and everyday chat count twice. Unease is a call one time in four."""
    chat = [row for row in given if row.source == "chat"]
    calls = [row for row in given if row.is_call]
    uneasy = [row for row in given if row.kind == "uneasy"]
    random, errands = Random(0), [row for row in chat if row.kind in ("promise", "reminder")]
    uneasy += [
        row._replace(text=f"{row.text}, {random.choice(errands).text}") for row in uneasy * 2
    ]
    said = [Row(_a_command(random), "other", "") for _ in range(500)]
    return given + chat + calls + said + uneasy * 3 + [row._replace(kind="alarm") for row in uneasy]


def _a_command(random: Random) -> str:
    node, words = LEXICON.command_starts, []
    while node.next and not (node.meanings and random.random() < 0.5):
        word, node = random.choice(list(node.next.items()))
        words.append(word)
    return " ".join(words)


def made_from(given: list[Row], common: list[str]) -> list[Row]:
    """Invented calls have a manner of their own, which the model must not go by."""
    random, made = Random(0), []
    vague = {row.text for row in given if row.kind == "uneasy"}
    messages = {row: example(row.text, row.is_call)[0] for row in given if row.text not in vague}
    for is_hindi in (False, True):
        alike = {row: each for row, each in messages.items() if each.is_verb_last == is_hindi}
        made += _joined(list(alike), random)
        made += _harmless(alike, [] if is_hindi else common, random)
    return made


def _joined(given: list[Row], random: Random) -> list[Row]:
    """Calls are longer than chat, but length is no sign. Nor does chat beside a call undo it."""
    calls, others = ([row for row in given if row.is_call == want] for want in (True, False))
    chat = [row for row in others if row.source == "chat"]
    groups = [("other", random.sample(others, random.choice((2, 2, 3)))) for _ in others[::3]]
    groups += [("alarm", random.sample([call, random.choice(chat)], 2)) for call in calls[::3]]
    return [
        Row(random.choice((", ", " ")).join(row.text for row in group), kind, "")
        for kind, group in groups
    ]


def _harmless(given: dict[Row, Clause], common: list[str], random: Random) -> list[Row]:
    """Nor are "he is", "I can't", names and flat numbers, nor a few words on their own."""
    calls = [each for row, each in given.items() if row.is_call]
    plain = [each for row, each in given.items() if not row.is_call and SIGNS.isdisjoint(each.cues)]
    words = common + [each.typed(at) for each in plain for at in _content(each)]
    names = [
        name for each in calls for at in range(1, each.end) if (name := each.typed(at)).istitle()
    ]
    texts = [_defused(call, words, random) for call in calls]
    texts += [" ".join(random.sample(texts, 2)) for _ in calls[::4]]
    scraps = (
        words
        + names * 4
        + [each.typed(at) for each in calls for at in sorted(each.covered("sign.body"))]
    )
    texts += [" ".join(random.sample(scraps, random.choice((1, 2, 3)))) for _ in calls[::2]]
    return [Row(text, "other", "") for text in texts]


def _defused(call: Clause, harmless: list[str], random: Random) -> str:
    content = _content(call)
    words = range(len(call.words) - 1)
    return " ".join(random.choice(harmless) if at in content else call.typed(at) for at in words)


def _content(message: Clause) -> list[int]:
    words = enumerate(message.words)
    return [at for at, word in words if not (word.roles & _FRAME or word.form[-1].isdigit())]


class Examples:
    """`words` and `marks` have a line for each word of each row, and a column for each feature."""

    def __init__(self, given: list[Row], meanings: dict[str, np.ndarray]) -> None:
        messages = [example(row.text, row.is_call)[0] for row in given]
        forms = [word.form for message in messages for word in message.words]
        marks = [names for message in messages for names in features.marks(message)]
        spelt = {form: features.of_word(form) for form in forms}
        uses = Counter(name for names in (*spelt.values(), *marks) for name in names)
        uses.update(f"={form}" for form in forms)
        # A piece that hardly any word has says no more than the word's sound does.
        self.names = [name for name, count in uses.items() if count > 2 or name[0] == "~"]
        self.names += sorted({name for name in uses if name in meanings} - {*self.names})
        self._columns = {name: n for n, name in enumerate(self.names)}
        self.words = self._matrix([spelt[form] for form in forms])
        self.marks = self._matrix(marks)
        nothing = 0 * next(iter(meanings.values()))
        self.meanings = np.array([meanings.get(name, nothing) for name in self.names])
        self.lengths = np.array([len(message.words) for message in messages])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.labels = np.array([row.is_call for row in given])

    def _matrix(self, lines: list[list[str]]) -> csr_matrix:
        kept = [[self._columns[name] for name in line if name in self._columns] for line in lines]
        columns = [column for line in kept for column in line]
        ends = np.cumsum([0, *map(len, kept)])
        return csr_matrix((np.ones(len(columns), "f"), columns, ends), (len(kept), len(self.names)))
