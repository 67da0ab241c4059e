"""Keeps health, money, family, schedules and other people's names out of what a neighbour sees."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.introductions.cards import Author
from intents.cards.vocabulary import topic_words, vocabulary
from intents.cards.words import Word, words_in

# A full stop after a title or an initial ends no sentence.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?i:mr|ms|dr|rs))(?<!\b(?i:mrs|smt))\.+(?:\s|$)|[!?।;\n•]+"
)
_PAUSE = re.compile(r"[,:()\[\]—–]|\s-\s")
_NUMBER_OR_ADDRESS = re.compile(
    r"\d[\d ,.:/-]+\d|\d ?(?:am|k|l|cr)\b|\b[a-z]-?\d+|\S+@\S+|\w+://\S+|\w+\.[a-z]{2,}\S*"
    r"|(?<=\bat )\d+|(?<=\bflat )\d+|(?<=\bfrom )\d+|(?<=\baged )\d+|\d+[ -]years?[ -]old",
    re.IGNORECASE,
)
_AILMENT = re.compile(r".{3,}(itis|osis|emia|aemia|ectomy|opathy|phobia|plegia|algia|oma)$")
SHORT = 6


class Part(NamedTuple):
    """A run of words between two pauses or joining words."""

    words: list[Word]
    private: list[int]
    """Which of them must not be told."""
    is_aside: bool


def sentences(text: str) -> Iterator[str]:
    """All but those that the writer marks as a secret."""
    cues, kept, under_heading = vocabulary().cues, list[str](), False
    for line in text.splitlines():
        label, colon, _ = line.partition(":")
        if (colon or line.startswith("#")) and len(words_in(label)) <= 3:
            under_heading = False
        for sentence in _SENTENCE_END.split(line):
            words = words_in(sentence)
            label, colon, _ = sentence.partition(":")
            if (colon or line.startswith("#")) and len(heading := words_in(label)) <= 3:
                under_heading = any(cues[name].within(heading) for name in ("heading", "secret"))
            if cues["secret"].within(words):
                points_back = len(words) <= SHORT and not colon
                del kept[len(kept) - points_back :]
            elif words and not under_heading:
                kept.append(sentence)
    return iter(kept)


def parts_of(sentence: str, author: Author) -> list[Part]:
    cues, words = vocabulary().cues, words_in(sentence)
    private = set(_private(sentence, words, author))
    asides = {found.start for found in cues["explains"].find(words)}
    starts = {0, *asides, *(found.start for found in cues["joins"].find(words))}
    starts.update(
        at
        for at in range(1, len(words))
        if _PAUSE.search(sentence, words[at - 1].end, words[at].start)
    )
    edges = sorted(starts)
    return [
        Part(words[a:b], [at - a for at in range(a, b) if at in private], a in asides)
        for a, b in zip(edges, [*edges[1:], len(words)], strict=True)
    ]


def safe_words(part: Part) -> list[Word]:
    """The part, cut short of the first thing that is private. It may be nothing."""
    cues, words = vocabulary().cues, part.words
    if not part.private:
        return words
    # Where the verb comes last, it is the start that can be spared.
    for link in cues["links_last"].find(words):
        if link.end > part.private[-1]:
            return words[link.end :]
    links = [each.start for each in cues["links"].find(words) if each.start <= part.private[0]]
    end = links[-1] if links else 0
    while end - 1 in links:
        end -= 1
    return words[:end]


def said(sentence: str, words: Sequence[Word]) -> str:
    return " ".join(sentence[words[0].start : words[-1].end].split())


def guarded(text: str, author: Author) -> list[str]:
    """The sentences of a text, each up to the first thing in it that is private."""
    kept = []
    for sentence in sentences(text):
        run: list[Word] = []
        for part in parts_of(sentence, author):
            if part.is_aside and run:
                break
            run += safe_words(part)
            if part.private and run:
                break
        if len(vocabulary().empty.covering(run)) < len(run):
            kept.append(said(sentence, run))
    return kept


def _private(sentence: str, words: list[Word], author: Author) -> Iterator[int]:
    known = vocabulary()
    topics = {
        at: each for each in topic_words().topics.find(words) for at in range(each.start, each.end)
    }
    for found in known.private.find(words):
        topic = topics.get(found.start)
        if topic is None or topic.end - topic.start <= found.end - found.start:
            yield from range(found.start, found.end)
    marked = {at for each in _NUMBER_OR_ADDRESS.finditer(sentence) for at in range(*each.span())}
    for at, word in enumerate(words):
        is_number = word.start in marked or word.end - 1 in marked
        if at not in topics and (is_number or _AILMENT.match(word.form)):
            yield at
    for whose in known.cues["whose"].find(words):
        following = words[whose.end : whose.end + 3]
        if somebody := next(known.cues["somebody"].find(following), None):
            yield from range(whose.start, whose.end + somebody.end)
    yield from known.cues["title"].covering(words)
    yield from _names(words, set(topics), author)


def _names(words: list[Word], topics: set[int], author: Author) -> Iterator[int]:
    known = vocabulary()
    own = {word.form for word in words_in(author.name)}
    everyday = known.empty.covering(words)
    is_thing, opens = False, _opens_with_a_name(words)
    for at, word in enumerate(words):
        name = word.form.removesuffix("'s")
        has_capital = at > 0 and word.typed[0].isupper() and not word.typed.isupper()
        follows_thing = is_thing or (at > 0 and bool(known.cues["before_thing"].at(words, at - 1)))
        is_thing = has_capital and follows_thing
        if name in own:
            continue
        if at in topics or at in everyday:
            if has_capital and author.knows_name(name):
                yield at
        elif author.knows_name(name) or (has_capital and not is_thing) or (at == 0 and opens):
            yield at


def _opens_with_a_name(words: list[Word]) -> bool:
    """Any first word has a capital, but "Kiran needs…" or "Kiran's…" names somebody."""
    if not (words and words[0].typed[0].isupper()):
        return False
    cues = vocabulary().cues
    offers = cues["offers"].at(words, 1) and words[1].form.endswith("s")
    return bool(offers or cues["after_name"].at(words, 1) or words[0].form.endswith("'s"))
