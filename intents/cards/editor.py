"""The rules for words about oneself, as introductions use them."""

from core.introductions.cards import Author
from intents.cards import drafting, guard, meaning
from intents.cards.vocabulary import topic_words
from intents.cards.words import words_in


class RuleEditor:
    draft = staticmethod(drafting.draft)
    guarded = staticmethod(guard.guarded)
    in_full = staticmethod(meaning.in_full)
    people_wanted = staticmethod(meaning.people_wanted)
    after_about_me = staticmethod(meaning.after_about_me)
    introduces_oneself = staticmethod(meaning.introduces_oneself)
    is_an_answer = staticmethod(meaning.is_an_answer)
    asks_for_a_change = staticmethod(meaning.asks_for_a_change)
    names_a_meeting = staticmethod(meaning.names_a_meeting)

    @staticmethod
    def vetted(suggestion: str, notes: str, author: Author) -> list[str]:
        """A model has read the notes, so its lines may use no word that a draft would withhold."""
        withheld = meaning.gist(notes).unlisted
        withheld -= meaning.gist("\n".join(drafting.draft(notes, author))).words
        secret = meaning.gist(notes).topics - meaning.gist("\n".join(guard.sentences(notes))).topics
        return [
            line
            for line in drafting.draft(suggestion, author)
            if withheld.isdisjoint(word.stem for word in words_in(line))
            and secret.isdisjoint(meaning.gist(line).topics)
            and topic_words().topics.within(words_in(line))
        ]
