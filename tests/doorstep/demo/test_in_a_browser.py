"""`doorstep demo` in Chromium. Controls are found as a screen reader finds them."""

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.program import serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def demo():
    with serving("demo", "--port", "0") as process:
        yield process.url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(demo, browser):
    """A script error, a breach of the content policy or an outside request fails the test."""
    with browser.new_context(viewport={"width": 1360, "height": 800}) as context:
        context.request.post(f"{demo}/start", form={"story": "promise"}, headers={"Origin": demo})
        page, asked, faults = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(demo)
        yield page
    assert not faults
    assert asked and all(url.startswith(f"{demo}/") for url in asked)


def chat(page, name):
    return page.get_by_role("log", name=name)


def guide(page):
    return page.get_by_role("region", name="Guide")


def cases(page):
    return page.get_by_role("region", name="What Doorstep is following")


def click(where, name):
    where.get_by_role("button", name=name).last.click()


def write(page, box, words):
    page.get_by_role("textbox", name=box).fill(words)
    page.keyboard.press("Enter")


def test_four_clicks_make_nudge_and_close_a_promise(page):
    expect(page.get_by_role("banner")).to_contain_text("The people are fictional")
    click(guide(page), "I'll take the water bill")
    expect(chat(page, "Neighbours").get_by_role("img", name="Doorstep reacted")).to_be_visible()
    expect(chat(page, "Asha")).to_contain_text("Noted: take the water bill")
    expect(cases(page)).to_contain_text("Under way")
    expect(cases(page)).to_contain_text("Whose turnAsha")

    click(guide(page), "Thank you, Asha")
    click(guide(page), "Move the clock")
    expect(chat(page, "Asha")).to_contain_text("silent · 10:00 am")
    alert = chat(page, "Asha").locator(".message", has_text="25 minutes left")
    expect(alert).to_be_in_viewport()

    click(guide(page), "Done")
    expect(alert).to_contain_text("edited")
    expect(alert.get_by_role("button")).to_have_count(0)
    expect(cases(page)).to_contain_text("Their own word")
    expect(chat(page, "Ravi")).to_be_empty()


def test_own_words_the_clock_and_starting_over(page):
    click(page, "next thing that happens")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is waiting")

    page.get_by_role("combobox").select_option("Ravi")
    write(page, "Write to the group", "I'll fix the gate at 7 pm")
    expect(chat(page, "Ravi")).to_contain_text("Noted: fix the gate")
    expect(page.get_by_role("alert")).to_be_empty()
    page.get_by_role("textbox", name="Write as Asha").fill("half a thou")
    for button, time in [
        ("+10 min", "3:10 pm"),
        ("+1 hour", "4:10 pm"),
        ("next thing that happens", "6:00 pm"),
        ("Next morning", "9:00 am Tue 2 Mar"),
    ]:
        click(page, button)
        expect(page.get_by_role("status")).to_contain_text(time)
    expect(cases(page)).to_contain_text("Missed")
    expect(page.get_by_role("textbox", name="Write as Asha")).to_have_value("half a thou")

    write(page, "Write as Ravi", "Fixed the gate")  # Enter sends; it presses no button above
    expect(chat(page, "Ravi")).to_contain_text("Fixed the gate")
    expect(cases(page)).to_contain_text("Their own word")

    click(page, "Start over")
    expect(cases(page)).to_contain_text("Nothing yet")
    expect(page.get_by_role("status")).to_contain_text("3:00 pm Mon 1 Mar")


def test_a_landline_is_rung_and_answers_with_keys(page):
    click(page.get_by_role("form", name="Stories"), "landline")
    click(guide(page), "water the plants")
    expect(chat(page, "Lakshmi")).to_contain_text("Doorstep rings")
    expect(page.get_by_role("textbox", name="Write as Lakshmi")).to_have_count(0)
    click(chat(page, "Lakshmi"), "1 Yes, I will")
    expect(chat(page, "Asha")).to_contain_text("Lakshmi said yes")
    expect(guide(page)).to_contain_text("Step 3 of")


def test_the_keyboard_is_enough_and_never_loses_its_place(page):
    while not page.locator(".guide button:focus").count():
        page.keyboard.press("Tab")
    for number in (2, 3, 4):
        page.keyboard.press("Enter")
        expect(guide(page)).to_contain_text(f"Step {number} of")
    while not chat(page, "Asha").locator("button:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(cases(page)).to_contain_text("Their own word")
    expect(chat(page, "Asha")).to_be_focused()


def test_on_a_phone_the_chat_with_news_comes_into_view(page):
    page.set_viewport_size({"width": 360, "height": 780})
    expect(chat(page, "Asha")).not_to_be_in_viewport(ratio=0.5)
    click(guide(page), "I'll take the water bill")
    expect(chat(page, "Asha").get_by_text("Noted")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Ravi").click()
    expect(chat(page, "Ravi")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_words_stay_words(page):
    markup = '<b>bold</b> &amp; <img src="/pixel"> {{ 7 * 7 }}'
    write(page, "Write as Asha", f"remind me to print the {markup} notice at 7 pm")
    for _ in ("as patched in", "as first loaded"):
        expect(chat(page, "Asha").locator(".said")).to_contain_text(markup)
        expect(chat(page, "Asha").locator(".received")).to_contain_text("<b>bold</b>")
        expect(cases(page)).to_contain_text("<b>bold</b>")
        expect(page.locator("main b, main img")).to_have_count(0)
        page.reload()


def test_words_that_did_not_get_through_are_given_back(page):
    page.context.set_offline(True)
    write(page, "Write as Asha", "remind me to call Mom at 7")
    expect(page.get_by_role("alert")).to_contain_text("did not get through")
    expect(page.get_by_role("textbox", name="Write as Asha")).to_have_value(
        "remind me to call Mom at 7"
    )
