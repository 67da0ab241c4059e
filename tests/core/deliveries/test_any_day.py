"""Whatever people press and the roads do, no rule breaks, the day ends, and addresses stay put."""

import random

import pytest

from tests.millbrook import closure, plan, rss, wzdx

FEEDS = (
    wzdx(),
    wzdx(closure((1, 1), (3, 1))),
    wzdx(closure((1, 1), (3, 1)), closure((3, 0), (3, 2))),
    wzdx(closure((3, 1), (4, 1), end="09:30")),
    rss("Road closed by the mill"),
)
WORDS = (
    "/drop Lee",
    "/hand Okafor to Tom",
    "/hand Diaz to Sam",
    "/depart North 8:55",
    "/reorder Diaz",
)


@pytest.mark.parametrize("seed", range(8))
def test_any_day(town, seed):
    dice, seen = random.Random(seed), []
    south = plan(("Bank", (0, 1)), ("Diaz", (0.5, 0)), route="South", driver="Tom", headed=False)
    town.starts(town.north + south)
    town.is_down_until("2027-03-02T08:30")
    for minute in range(30, 90):
        town.at(f"{8 + minute // 60:02}:{minute % 60:02}")
        seen += town.unread
        town.skip_messages()
        asked, roll = [each for each in seen if each.buttons][-4:], dice.random()
        if roll < 0.15:
            town.roads_say(dice.choice(FEEDS))
        elif roll < 0.3:
            town.maria.says(dice.choice(WORDS))
        elif roll < 0.8:
            message = dice.choice(asked)
            button = message.buttons[0] if roll < 0.7 else dice.choice(message.buttons)
            town[town.stage.neighbourhood.name_of(message.to)].presses(button.data)
    town.at("2027-03-03T12:00")
    seen += town.unread
    town.skip_messages()
    assert town.cases("delivery")[0]["state"] != "open"
    for message in (each for each in seen if each.to == town.lee.id):
        assert not any(secret in message.text for secret in ("Okafor", "Diaz", "maps"))
