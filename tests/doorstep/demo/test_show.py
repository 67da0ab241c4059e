"""The stories, and the guide's patience with a visitor who wanders off."""

from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.web.demo.page import render
from core.errors import InputError
from doorstep import http
from doorstep.demo.show import Show
from doorstep.rehearsal.script import Player, Step, read_steps
from doorstep.rehearsal.stories import story_files


@pytest.fixture
async def show():
    with closing(await Show.open()) as show:
        yield show


def bubbles(show, name):
    return next(chat.bubbles for chat in show.screen().chats if chat.name == name)


@pytest.mark.parametrize("story", story_files())
async def test_every_story_plays_to_an_end_with_something_done(story, show):
    with story_files()[story].open("rb") as script, closing(Player()) as player:
        for _, step in read_steps(script):
            assert step.note, "the guide would have nothing to say"
            await player.play(step)
        assert player.stage.install.engine.last_fault is None
        ending = [case["state"] for case in player.stage.cases()]
    assert "done" in ending

    await show.start(story)
    for number in range(1, show.screen().steps + 1):
        assert f"Step {number} of" in render(show.screen())
        await show.follow(number)
    assert show.screen().guide is None
    assert [case.state for case in show.screen().cases] == ending


async def test_a_double_click_takes_one_step(show):
    await show.follow(1)
    await show.follow(1)
    assert show.screen().guide.number == 2
    assert len(bubbles(show, "Neighbours")) == 1


async def test_doing_a_step_by_hand_moves_the_story_on(show):
    await show.act(Step(say=show.screen().guide.words, who="Asha", where="group"))
    await show.follow(2)
    await show.wait_for_morning()
    await show.wait_for_news()
    assert (f"{show.screen().now:%a %H:%M}", show.screen().guide.number) == ("Tue 10:00", 3)
    await show.wait(60)
    assert show.screen().guide.button == "Done"
    await show.act(Step(tap=bubbles(show, "Asha")[0].keys[0].data, who="Asha"))
    assert show.screen().guide is None


async def test_with_no_timer_the_clock_stays(show):
    before = show.screen().now
    with pytest.raises(InputError, match="Nothing is waiting"):
        await show.wait_for_news()
    assert show.screen().now == before


async def test_a_script_s_edits_and_replies_are_shown(show):
    await show.act(Step(say="Good mroning", who="Asha", where="group", id="a"))
    await show.act(Step(say="Good morning", who="Asha", where="group", id="a"))
    await show.act(Step(say="And to you", who="Ravi", where="group", reply_to="a"))
    assert [(b.text, b.edited, b.quote) for b in bubbles(show, "Neighbours")] == [
        ("Good morning", True, None),
        ("And to you", False, "Good morning"),
    ]


@settings(max_examples=15)
@given(
    story=st.sampled_from(list(story_files())),
    whims=st.lists(st.sampled_from(["step", "news", "morning", 0, 1, 2]), max_size=10),
)
def test_whatever_a_visitor_does_the_guide_still_reaches_the_end(story, whims):
    async def indulge(show, whim):
        screen = show.screen()
        if whim == "step":
            await show.follow(screen.guide.number if screen.guide else 0)
        elif whim in ("news", "morning"):
            await (show.wait_for_news() if whim == "news" else show.wait_for_morning())
        else:
            chats = [chat for chat in screen.chats if not chat.is_group]
            keys = [(c.name, key) for c in chats for b in c.bubbles for key in b.keys]
            for who, key in keys[::-1][whim : whim + 1]:
                await show.act(Step(tap=key.data, who=who))

    async def visit():
        with closing(await Show.open()) as show:
            await show.start(story)
            for whim in [*whims, *["step"] * show.screen().steps]:
                with suppress(InputError):
                    await indulge(show, whim)
            assert "The end of this story" in render(show.screen())

    http.run(visit())
