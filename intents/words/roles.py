"""What a single word can be, as bits. Each name is a list in a language's words.toml."""

# A verb that opens its phrase, as in English.
BASE = 1 << 0
PAST = 1 << 1
ONGOING = 1 << 2
OPENING_VERB = BASE | PAST | ONGOING

# A verb that closes its phrase, as in Hindi.
ROOT = 1 << 3
I_WILL = 1 << 4
WE_WILL = 1 << 5
DID = 1 << 6
ORDER = 1 << 7
INFINITIVE = 1 << 8
HABIT = 1 << 9
OTHER_FORM = 1 << 10
CLOSING_VERB = ROOT | I_WILL | WE_WILL | DID | ORDER | INFINITIVE | HABIT | OTHER_FORM

CHORE = 1 << 11  # a verb whose past tense means that a task is done
IDLE = 1 << 12  # a verb that nobody is held to: sleep, miss
GENERIC = 1 << 13  # a verb that fits any task: do, finish
HELPING = 1 << 14  # a verb that only rounds off another: the "dena" of "bhar dena"
VERB_LAST = 1 << 15  # it belongs only to a language whose verbs come last

GRAMMAR = 1 << 16  # no part of a task
FILLER = 1 << 17  # may stand before or after what is meant: ok, so, please
ADVERB = 1 << 18
DANGLING = 1 << 19  # cannot end a title
DETERMINER = 1 << 20
NEGATION = 1 << 21
JOINING = 1 << 22
ME = 1 << 23
SOMEONE = 1 << 24
HONORIFIC = 1 << 25
WORKER = 1 << 26
ARTICLE = 1 << 27  # what follows is a thing
PAUSE = 1 << 28
KNOWN = 1 << 29

# Python is quickest with numbers of up to 30 bits, so the rarer roles come last.
NOUN_TOO = 1 << 30
DESTINATION = 1 << 31
ABBREVIATION = 1 << 32
STOP = 1 << 33
QUESTION_MARK = 1 << 34
