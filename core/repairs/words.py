"""The words that tell one fault from another, in English, Hinglish and Hindi."""

import re
from collections.abc import Mapping

_LETTER = r"[\w\u0900-\u0963]"  # \w leaves out Devanagari's vowel signs


def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?<!{_LETTER})(?:{pattern})(?!{_LETTER})", re.IGNORECASE)


def _named(**patterns: str) -> dict[str, re.Pattern[str]]:
    return {name: whole(pattern) for name, pattern in patterns.items()}


def names_in(text: str, table: Mapping[str, re.Pattern[str]]) -> tuple[str, ...]:
    return tuple(name for name, pattern in table.items() if pattern.search(text))


BLOCK = "towers?|blocks?|wings?|building|bldg|टावर|टॉवर|ब्लॉक|विंग"
LETTERS = {"ए": "a", "बी": "b", "सी": "c", "डी": "d", "ई": "e", "एफ": "f"}
ORDINALS = (
    *("ground", "first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)
FLOOR = whole(
    rf"(?:(\d+)(?:st|nd|rd|th|vi|वीं)?|({'|'.join(ORDINALS)})) (?:floor|manzil|मंज़िल|मंजिल)"
    r"|floor (\d+)"
)
EVERYWHERE = whole(
    "(?:whole|entire|all|every|poor[ie]|puri|पूरी) (?:the )?"
    f"(?:society|complex|colony|सोसाइटी|सोसायटी|towers|blocks|wings)|every (?:{BLOCK})"
)

_ROOM = "kitchen|bathroom|washroom|toilet|bedroom|balcony|living room|rasoi|रसोई|किचन|बाथरूम|बालकनी"
_FITTING = (
    "tap|faucet|flush|sink|basin|shower|geyser|mcb|fuse|socket|switch|inverter|router|fan|ac|"
    "door|doorbell|window|ceiling|wall|stove|cylinder|nal|नल|गीज़र|पंखा"
)
_MY = "my|our|mer[aei]|hamar[aei]|मेर[ाेी]|हमार[ाेी]"
_BESIDE = "(?<!outside )(?<!near )(?<!opposite )(?<!front of )(?<!behind )"
ROOM = whole(_ROOM)
FITTING = whole(_FITTING)
MY_HOME = whole(
    f"{_BESIDE}(?:{_MY}) (?:flat|house|home|apartment|ghar|घर|फ्लैट|फ़्लैट|{_ROOM}|{_FITTING})"
    "(?! ke (?:bahar|paas|samne)| के (?:बाहर|पास|सामने))"
)
ONLY_HERE = whole(
    r"only(?! (?:me|us)\?)|sirf|सिर्फ़?|just (?:in )?(?:my|our)|(?:others?|neighbou?rs) (?:\w+ )?"
    "(?:have|are fine)"
)
IN_A_FLAT = whole(r"(?:in|inside) (?:flat )?[a-z]-?\d{2,4}|[a-z]-?\d{2,4} (?:mein|me|में)")
OWN_CAUSE = whole(
    "mcb|(?<=my )fuse|(?<=our )fuse|socket|inverter|router|cylinder|geyser|purifier|"
    "my meter|our meter"
)
"""Equipment that serves one flat."""

INDOOR_SPOTS = _named(
    lobby="lobby|लॉबी",
    corridor="corridor|passage",
    stairs="staircase|stairs|stairwell|seedhi|सीढ़ी",
    terrace="terrace|rooftop|छत पर",
    basement="basement|बेसमेंट",
    meter_room="meter room",
    pump_room="pump room",
)
"""Every block has its own."""
OUTDOOR_SPOTS = _named(
    clubhouse="club ?house",
    gym="gym",
    pool="pool",
    park="park|garden|play ?ground|play area|पार्क",
    parking="(?<=in )parking|(?<=the )parking|parking (?:lot|area|mein)|पार्किंग",
    temple="temple|mandir|मंदिर",
    school="school|स्कूल",
    market="market|बाज़ार",
    bus_stop="bus stop",
)
GATE = whole(
    r"(?:(main|back|front|rear|side|east|west|north|south|मेन) )?(?:gate|गेट)(?: (?:no\.? ?)?(\d+))?"
)
LANDMARK = whole(
    r"(near|behind|opposite|outside|beside|next to|in front of) (?:to )?(?:the |my |our )?([\w-]+)"
    r"|([\w\u0900-\u0963-]+) (ke (?:paas|peeche|samne|bahar)|के (?:पास|पीछे|सामने|बाहर))"
)
SIDES = _named(back="behind|peeche|पीछे", front="in front of|opposite|samne|सामने")
STREET = re.compile(r"\b(?:[A-Z][a-z]+|\d+(?:st|nd|rd|th)) (?:Road|Street|Lane|Cross|Marg)\b")
UNIT = whole(
    r"(?:lift|elevator|लिफ्ट|pole) ?(?:no\.? ?|number |#)?(\d+|(?-i:[A-H]))"
    f"(?! (?:days?|hours?|din|times|{BLOCK}))"
    "|(service|passenger|goods|left|right|big|small) (?:lift|elevator)"
)

OUTAGE = "outage"
SIGNS = _named(
    outage=(
        "(?:no|without|out of) (?:running |drinking )?"
        "(?:water|power|electricity|current|gas|supply)"
        "|dry|empty|cut|outage|blackout|gone|not coming|(?:supply|water)(?: has)? stopped"
        "|(?:wi-?fi|internet|power) (?:is )?(?:down|out|not working)"
        "|(?:paani|pani|bijli|पानी|बिजली) (?:nahi|nahin|नहीं|gayi|गई)"
    ),
    leak=r"leak\w*|drip\w*|burst|seepage|लीक",
    overflow=r"overflow\w*",
    standing_water=r"(?:water ?)?logg\w+|flood\w*|stagna\w+",
    dirty_water="(?:muddy|dirty|brown|yellow|smelly|salty|ganda|गंदा) (?:water|paani|pani|पानी)",
    hot_water="hot water|geyser|गीज़र",
    voltage="voltage",
    sparks=r"spark\w*|short circuit",
    camera="cctv|cameras?",
    intercom="intercom",
    barrier="barrier",
    lock="lock",
    guard="guard|watchman",
    fan="fan",
    light="lights?|bulb|lamps?|streetlights?|tubelight",
    pothole="pot ?holes?",
    manhole="man ?hole",
    speed_breaker="speed (?:breaker|bump)",
    footpath="foot ?path|pavement",
    bees="beehive|bees",
    rats="rats?",
    dogs="dogs?",
    mosquitoes="mosquito(?:es)?",
)
"""What is wrong, or with what, where a category holds many different faults."""

MAINS = frozenset(
    {"water", "tap", "pump", "motor", "tank", "sump", "power", "electricity", "lift", "elevator"}
)
"""When one of these fails, the service itself has; a meter or a generator is another matter."""

TRADES = {
    "water": "plumb water pump tank borewell",
    "plumbing": "plumb water",
    "sewage": "plumb sewage drain",
    "lift": "lift elevator",
    "power": "electric power generator",
    "streetlight": "electric light",
    "gas": "gas",
    "fire": "fire electric",
    "garbage": "garbage waste clean housekeep",
    "road": "road civil mason",
    "building": "building civil mason carpent paint",
    "security": "security cctv intercom gate",
    "internet": "internet broadband network",
    "pests": "pest",
}
"""The stems of the trades that mend each category."""

NOT_FIXED = whole(
    "about|around|approx(?:imately)?|roughly|maybe|at least|up ?to|from|between|plus|extra|per|"
    "each|onwards|minimum|hourly|lagbhag|kareeb|लगभग|करीब"
)
UNDER_CONTRACT = whole(
    "(?<!not )(?:under|in|covered by) (?:the )?(?:contract|amc|warranty)|^contract$|^amc$|"
    "(?:contract|amc|कॉन्ट्रैक्ट) (?:mein|me|में)(?! nahi| नहीं)"
)
LATE = whole(
    "(?<!not )(?<!not be )(?<!n.t be )(?<!no )(?:late|delay(?:ed)?)|reschedule|postpone|"
    "(?:can.?t|cannot|won.?t|unable to|not (?:be )?able to|n.t be able to) (?:come|make)|"
    "der (?:ho|se|hogi)|देर (?:हो|से|होगी)|nahi aa (?:paunga|sakta)|नहीं आ (?:पाऊँगा|पाऊंगा|सकता)"
)
ALSO = whole("same (?:here|problem|issue)|also|too|either|as well|bhi|भी")
