import tomllib

import pytest

from adapters.search.index import Index
from intents.cards.meaning import gist
from intents.words.languages import folders

CARDS = {
    "tailor": ["I love chess", "I run a garment workshop"],
    "violin": ["I teach the violin", "I play the violin"],
    "yoga": ["main yoga sikhati hoon"],
    "glass": ["I am a glassblower"],
    "walks": ["I like long walks"],
    "baker": ["I bake cakes"],
    "designer": ["I am a graphic designer"],
    "lawyer": ["I am a lawyer"],
    "planner": ["I am an event planner"],
}


@pytest.fixture
def index():
    index = Index(gist)
    index.update(CARDS)
    return index


@pytest.mark.parametrize(
    ("need", "found"),
    [
        ("someone to stitch my clothing line", [("tailor", 1)]),
        ("दर्ज़ी चाहिए", [("tailor", 1)]),
        ("blouse silwana hai", [("tailor", 1)]),
        ("a music teacher", [("violin", 0)]),
        ("प्राणायाम सीखना है", [("yoga", 0)]),
        ("any glassblowers?", [("glass", 0)]),
        ("a logo for my bakery", [("designer", 0), ("baker", 0)]),
        ("they want to evict us", [("lawyer", 0)]),
        ("वसीयत लिखवानी है", [("lawyer", 0)]),
        ("vakeelon ka number", [("lawyer", 0)]),
        ("a flute player for a party", []),
        ("some shade for the porch", []),
        ("a maths teacher", []),
        ("a guitar teacher", []),
        ("someone to repair a violin", []),
        ("a dog walker", []),
        ('" OR NEAR( * ^', []),
    ],
)
def test_a_need_finds_what_means_the_same_and_nothing_else(index, need, found):
    assert [(match.listing, match.line) for match in index.search(need)] == found


def test_a_removed_card_is_forgotten(index):
    index.update({}, ["tailor"])
    assert index.search("a tailor") == []


def test_every_hint_points_to_a_topic_that_a_card_can_have():
    def names(file):
        tables = [tomllib.loads((each / "cards" / file).read_text("utf-8")) for each in folders()]
        return {(field, name) for each in tables for field in each for name in each[field]}

    assert names("needs.toml") - names("topics.toml") == set()
