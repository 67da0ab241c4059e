import pytest

from adapters.search.index import Index
from intents.cards.meaning import gist

CARDS = {
    "tailor": ["I love chess", "I run a garment workshop"],
    "violin": ["I teach the violin", "I play the violin"],
    "yoga": ["main yoga sikhati hoon"],
    "glass": ["I am a glassblower"],
    "walks": ["I like long walks"],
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
