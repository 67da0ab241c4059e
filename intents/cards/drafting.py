"""Drafts a card from private notes.

No list of private matters is ever complete, so a draft takes only what is plainly a trade, a skill
or a pastime of the writer's own. The guard then has its say on that.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from core.introductions.cards import Author
from intents.cards.guard import Part, parts_of, safe_words, said, sentences
from intents.cards.vocabulary import vocabulary
from intents.cards.words import Word, words_in

LONGEST_ITEM = 4
"""In words: the "physics" of "I teach maths and physics"."""
LONGEST_LABEL = 8
"""In words: "Maths teacher for twenty years"."""
DELICATE = ("care.", "business.law", "business.investing", "service.astrology")


class Subject(Enum):
    WRITER = auto()
    SOMEONE_ELSE = auto()


def draft(notes: str, author: Author) -> list[str]:
    lines: list[str] = []
    last_named = Subject.WRITER
    for sentence in sentences(notes):
        parts = parts_of(sentence, author)
        for run in _offers_in(parts, author, last_named):
            line = said(sentence, run)
            lines.append(line[0].upper() + line[1:])
        if any(_is_about_someone_else(part, author) for part in parts):
            last_named = Subject.SOMEONE_ELSE
        elif _own_name(parts[0].words, 0, author):
            last_named = Subject.WRITER
    return lines


def _offers_in(parts: list[Part], author: Author, last_named: Subject) -> Iterator[list[Word]]:
    cues, run, subject = vocabulary().cues, list[Word](), Subject.WRITER
    is_first = True
    for part in parts:
        words = safe_words(part)
        start = joined.end if (joined := cues["joins"].at(part.words, 0)) else 0
        after_subject = _after_subject(part.words, start, author, last_named)
        if after_subject > start:
            subject, is_first = Subject.WRITER, True
        elif part.is_aside or cues["whose"].at(part.words, start) or start in part.private:
            is_mine = cues["offers"].at(words, start) or cues["may_offer"].at(words, start)
            subject = Subject.WRITER if is_mine else Subject.SOMEONE_ELSE
        is_whole_start = bool(words) and words[0] == part.words[0]
        rest = words[after_subject:] if is_whole_start else words
        is_open = not part.is_aside and (subject is Subject.WRITER or not is_whole_start)
        if is_open and run and is_whole_start and not is_first and _is_item(rest):
            run += words
        else:
            if run:
                yield run
            is_offer = is_open and _is_offer(rest, whole=not part.private)
            run = (words[start:] if is_whole_start else words) if is_offer else []
        if part.private:
            if run:
                yield run
            run = []
        if _is_about_someone_else(part, author):
            last_named = Subject.SOMEONE_ELSE
        is_first = False
    if run:
        yield run


def _after_subject(words: list[Word], start: int, author: Author, last_named: Subject) -> int:
    """Where the words go on after "I", or after "Asha" or "she" in what an assistant wrote."""
    cues = vocabulary().cues
    subject = cues["me"].at(words, start)
    if subject is None and last_named is Subject.WRITER:
        subject = cues["he_or_she"].at(words, start)
    return subject.end if subject else start + _own_name(words, start, author)


def _own_name(words: Sequence[Word], start: int, author: Author) -> int:
    own, end = {word.form for word in words_in(author.name)}, start
    while end < len(words) and words[end].form in own:
        end += 1
    return end - start


def _is_about_someone_else(part: Part, author: Author) -> bool:
    known = vocabulary()
    matters = {
        at: f.meaning for f in known.private.find(part.words) for at in range(f.start, f.end)
    }
    return any(
        matters.get(at, "family") == "family" and part.words[at].form.isalpha()
        for at in part.private
    )


def _is_item(words: list[Word]) -> bool:
    """One more thing in a list, and no new statement."""
    known = vocabulary()
    if not 0 < len(words) <= LONGEST_ITEM or _opens_statement(words):
        return False
    return len(words) == 1 or _has_topic(words) or bool(known.topics.at(words, 0))


def _opens_statement(words: list[Word]) -> bool:
    cues = vocabulary().cues
    return any(cues[name].within(words) for name in ("me", "he_or_she", "whose", "wants", "denies"))


def _has_topic(words: Sequence[Word]) -> bool:
    return vocabulary().topics.within(words)


def _is_offer(words: list[Word], whole: bool) -> bool:
    known = vocabulary()
    cues, has_topic = known.cues, _has_topic(words)
    if cues["denies"].within(words) or len(known.empty.covering(words)) == len(words) > 0:
        return False
    if cues["wants"].within(words):  # wanting lessons is no offer; wanting a chess partner is
        return has_topic and cues["company"].within(words)
    if not whole and not has_topic:  # what is left of a cut sentence may only hint at the rest
        return False
    if cues["offers_last"].within(words):
        return True
    # "I am a doctor" is an offer, but "I go to a doctor" is a private matter.
    delicate = [each for each in known.topics.find(words) if each.meaning.startswith(DELICATE)]
    if has_topic and cues["may_offer_last"].within(words):
        return all(cues["may_offer_last"].at(words, each.end) for each in delicate)
    at, passed = 0, set[str]()
    while not cues["offers"].at(words, at) and (light := cues["light"].at(words, at)):
        passed.update(word.form for word in words[at : light.end])
        at = light.end
    rest = words[at:]
    if not rest:
        return False
    if verb := cues["offers"].at(rest, 0):
        return has_topic or not _opens_statement(rest[verb.end :])
    if cues["may_offer"].at(rest, 0):
        is_own = cues["whose"].at(rest, 0) is not None or not _opens_statement(rest)
        return has_topic and is_own and not delicate
    if passed & {"have", "has"} and "been" not in passed:
        return cues["assets"].within(rest)
    return _is_label(rest, has_article=bool(passed & {"a", "an"}), is_delicate=bool(delicate))


def _is_label(words: list[Word], has_article: bool, is_delicate: bool) -> bool:
    """ "Plumber", "a maths teacher" or "stitch blouses"; but not "saw a lawyer"."""
    known = vocabulary()
    head = words[: next((link.start for link in known.cues["links"].find(words)), len(words))]
    if not 0 < len(head) <= LONGEST_LABEL or _opens_statement(head):
        return False
    names_a_trade = head[-1].form.endswith(known.trade_endings)
    if has_article and names_a_trade:
        return len(head) <= LONGEST_ITEM
    topic = next(known.topics.find(head), None)
    if topic is None or topic.start > 2 or known.empty.covering(head[: topic.start]):
        return False
    if has_article:
        return True
    if is_delicate:
        return topic.start == 0 and (names_a_trade or topic.end == len(head))
    return topic.start == 0 or not head[0].form.endswith("ed")  # "pawned jewellery" is an event
