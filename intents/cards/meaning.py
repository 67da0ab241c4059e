"""What a card's line or a need is about."""

from core.introductions.cards import Gist
from intents.cards.vocabulary import topic_words, vocabulary
from intents.cards.words import Found, Word, words_in

WAY, CARE = "way.", "care."
IN_PASSING, HINTED = 0.4, 0.6
_NUMBERS = {"two": 2, "three": 3, "four": 4}


def gist(text: str) -> Gist:
    known, words = vocabulary(), words_in(text)
    found = list(topic_words().topics.find(words))
    named = {at for each in found for at in range(each.start, each.end)}
    ways = {at for f in found if f.meaning.startswith(WAY) for at in range(f.start, f.end)}
    skipped = (known.empty.covering(words) - named) | ways
    stems = {at: w.stem for at, w in enumerate(words) if at not in skipped and w.form[0].isalpha()}
    unlisted = [at for at in stems if at not in named]
    hints = list(topic_words().hints.find(words))
    for topics, hinting in topic_words().sounds:
        found += topics.find(words, unlisted)
        hints += hinting.find(words, unlisted)
    subjects = sorted(each for each in found if not each.meaning.startswith(WAY))
    return Gist(
        topics=frozenset(each.meaning for each in subjects),
        ways=frozenset(each.meaning for each in found if each.meaning.startswith(WAY)),
        words=frozenset(stems.values()),
        unlisted=frozenset(stems[at] for at in unlisted),
        sought=_sought(words, subjects, hints),
    )


def _sought(words: list[Word], subjects: list[Found], hints: list[Found]) -> dict[str, float]:
    """ "A logo for my bakery" asks for a designer, and hardly for a baker."""
    links = vocabulary().cues["links"]
    sought: dict[str, float] = {}
    for each in subjects:
        is_occasion = each is not subjects[0] and links.within(words[subjects[0].end : each.start])
        is_weak = is_occasion or each.meaning.endswith(".any")
        sought.setdefault(each.meaning, IN_PASSING if is_weak else 1)
    # Beside a named trade, a hint only finds one of its kin, or care for an ailment.
    kin = tuple(topic.partition(".")[0] for topic in sought if not topic.endswith(".any"))
    for topic in (topic for each in hints for topic in each.meaning.split()):
        if not kin or topic.startswith((*kin, CARE)):
            sought[topic] = sought.get(topic, 0) + HINTED
    return sought


def in_full(title: str, text: str) -> str:
    before, found, _ = text.partition(title) if title else ("", "", "")
    hangs = found and vocabulary().cues["links"].at(words_in(title), 0)
    return " ".join([*before.split()[-1:], title]) if hangs else title


def people_wanted(need: str) -> int:
    """ "Three players for bridge" is for a small group; "a tutor for two children" is not."""
    cues, words = vocabulary().cues, words_in(need)
    for name, number in _NUMBERS.items():
        for found in cues[name].find(words[:3]):
            if cues["people"].within(words[found.end : found.end + 2]):
                return number
    return 1


def after_about_me(text: str) -> str | None:
    """The notes in a message that opens with "About me:"."""
    openings = vocabulary().cues["about_me"]
    if not openings.may_open(text):
        return None
    words = words_in(text[:60])
    opening = openings.at(words, 0)
    return text[words[opening.end - 1].end :].lstrip(" :,-—\n") if opening else None


def introduces_oneself(text: str) -> bool:
    known, words = vocabulary(), words_in(text)
    is_statement = "?" not in text and not known.cues["denies"].within(words)
    if not (is_statement and known.cues["introduces"].within(words)):
        return False
    return any(not each.meaning.startswith(WAY) for each in topic_words().topics.find(words))


def is_an_answer(text: str) -> bool:
    return vocabulary().cues["answers"].at(words_in(text), 0) is not None


def asks_for_a_change(text: str) -> bool:
    return vocabulary().cues["change_of_plan"].within(words_in(text))


def names_a_meeting(text: str) -> bool:
    return vocabulary().cues["meeting"].within(words_in(text))
