import pytest

from core.people import Address


@pytest.fixture
async def lakshmi(block):
    """Her Echo. It is three in the afternoon, and her check-in is at five."""
    block.people["Lakshmi"] = block.service.add(
        "Lakshmi",
        linked=(Address("web", "Lakshmi"),),
        checkin="message",
        checkin_at="17:00",
        responders=("Ravi",),
    )
    block.taps("Lakshmi", await block.phone_shows("Lakshmi", "Is that all right?"), "yes")
    return await block.linked_echo("Lakshmi")


def states(block):
    return [(case["state"], case["proof"]) for case in block.service.cases()]


async def test_she_can_check_in_early(block, lakshmi):
    assert "Thank you" in await lakshmi.says("Fine")
    assert states(block) == [("done", "said")]


async def test_i_fell_raises_the_alarm_and_only_her_phone_can_stand_it_down(block, lakshmi):
    answer = await lakshmi.says("AboutMe", words="fell")
    assert "alerted Ravi" in answer
    await block.phone_shows("Ravi", "Lakshmi has called for help")

    await lakshmi.says("Fine")
    await lakshmi.says("AMAZON.YesIntent")
    assert states(block) == [("open", None)]
    block.taps("Lakshmi", await block.phone_shows("Lakshmi", "please press"), "fine")
    await block.phone_shows("Ravi", "All clear")
