"""Whether some words plainly name a trade, a skill or a pastime."""

from collections.abc import Sequence
from itertools import pairwise

from intents.cards.vocabulary import topic_words, vocabulary
from intents.cards.words import Found, Word

LONGEST_ITEM = 4
"""In words: the "physics" of "I teach maths and physics"."""
LONGEST_LABEL = 8
"""In words: "Maths teacher for twenty years"."""
DELICATE = ("care.", "business.law", "business.investing", "service.astrology")
_LAST = ("offers_last", "may_offer_last")


def without_asides(words: list[Word]) -> list[Word]:
    """Once the trade is named, what trails it stays only if it is about a trade too.

    So "a teacher of maths" is kept whole, and "a teacher with a bad back" is not.
    """
    known = vocabulary()
    plain = known.empty.covering(words)
    topics = list(topic_words().topics.find(words))
    named = {at for each in topics for at in range(each.start, each.end)}
    starts = [each.start for each in known.cues["links"].find(words) if each.start not in named]
    for start, end in pairwise([*starts, len(words)]):
        before, tail = range(start), range(start, end)
        if all(at in plain and at not in named for at in before):
            continue
        about = [_is_delicate(each) for each in topics if each.start in tail]
        is_plain = all(at in plain or words[at].form.isdigit() for at in tail)
        is_client = any(about) and not any(_is_delicate(e) for e in topics if e.start in before)
        is_verb_last = any(known.cues[name].within(words[start:]) for name in _LAST)
        if (
            is_client
            or _opens_statement(words[start:end])
            or not (about or is_plain or is_verb_last)
        ):
            while start - 1 in plain and start - 1 not in named:
                start -= 1
            return words[:start]
    return words


def _is_delicate(topic: Found) -> bool:
    return topic.meaning.startswith(DELICATE)


def is_item(words: list[Word], run: list[Word], is_joined: bool) -> bool:
    """One more thing in a list, and no new statement."""
    known = vocabulary()
    if not 0 < len(words) <= LONGEST_ITEM or _opens_statement(words):
        return False
    if _has_topic(words):
        return not any(map(_is_delicate, topic_words().topics.find(words)))
    return len(words) == 1 and is_joined and known.cues["offers"].within(run)


def _opens_statement(words: list[Word]) -> bool:
    cues = vocabulary().cues
    return any(cues[name].within(words) for name in ("me", "he_or_she", "whose", "wants", "denies"))


def _has_topic(words: Sequence[Word]) -> bool:
    return topic_words().topics.within(words)


def is_offer(words: list[Word], whole: bool) -> bool:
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
    delicate = [each for each in topic_words().topics.find(words) if _is_delicate(each)]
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
    topic = next(topic_words().topics.find(head), None)
    if topic is None or topic.start > 2 or known.empty.covering(head[: topic.start]):
        return False
    if has_article:
        return True
    if is_delicate:
        return topic.start == 0 and (names_a_trade or topic.end == len(head))
    return topic.start == 0 or not head[0].form.endswith("ed")  # "pawned jewellery" is an event
