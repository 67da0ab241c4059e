"""Every page in Chromium. With DESK_SCREENSHOTS set to a folder, it keeps a picture of each."""

import asyncio
import io
import os
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from axe_playwright_python.base import AXE_SCRIPT
from PIL import Image
from playwright.sync_api import expect

from bots.web.desk.passes import Holder
from core.people import Role
from doorstep.desk.links import sign_in_link
from doorstep.http import listen_on
from tests.bots.desk.conftest import park_running
from tests.bots.desk.test_roles import HOLDERS
from tests.browser import chromium
from tests.program import free_port, serving, wait_for
from tests.stand_ins.telegram import TOKEN, Telegram

expect.set_options(timeout=30_000)
WIDTHS = {"phone": 375, "desktop": 1360}
# Every rule runs, but axe does not describe each element that passes, which takes it longest.
FIND_VIOLATIONS = """
    axe.run({preload: false, resultTypes: ["violations"]}).then(result => result.violations)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(park, tmp_path_factory):
    with park_on_a_port(park, tmp_path_factory.mktemp("home")) as site:
        yield site


@contextmanager
def park_on_a_port(park, home, **environment):
    """Green Park's desk, in a thread of its own."""
    ready = {}

    async def serve(monkeypatch, listener):
        async with park_running(park, home, monkeypatch, environment) as service:
            config = uvicorn.Config(service.http._transport.app, log_config=None, lifespan="off")
            service.server, service.loop = uvicorn.Server(config), asyncio.get_running_loop()
            ready["service"] = service
            await service.server.serve([listener])

    with pytest.MonkeyPatch.context() as monkeypatch, listen_on("127.0.0.1", 0) as listener:
        monkeypatch.setenv("DOORSTEP_HOME", str(home))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=lambda: asyncio.run(serve(monkeypatch, listener)))
        thread.start()
        service = wait_for(lambda: ready.get("service"))

        def link(name):
            making = sign_in_link(service.install, Holder(park.id, park.people[name]))
            made = asyncio.run_coroutine_threadsafe(making, service.loop).result()
            return url + made[made.index("/desk") :]

        service.url, service.link = url, link
        try:
            yield service
        finally:
            service.server.should_exit = True
            thread.join()


@pytest.fixture(autouse=True)
def data_folder(home):
    home.mkdir()


@contextmanager
def tab(browser, *urls):
    """A script error, a breach of the content policy or an outside request fails the test."""
    with browser.new_context(timezone_id="Asia/Kolkata") as context:
        page, asked, faults = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
    assert asked and all(each.startswith(tuple(f"{url}/" for url in urls)) for each in asked)


def enter(page, site, name):
    page.goto(site.link(name))
    page.get_by_role("button", name="Open my desk").click()
    page.wait_for_url(f"{site.url}/desk")


def inspect(page, name):
    page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    for size, width in WIDTHS.items():
        page.set_viewport_size({"width": width, "height": 800})
        if folder := os.environ.get("DESK_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{size}.png", full_page=True)
        found = page.evaluate(FIND_VIOLATIONS)
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], (name, size)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, size)


@pytest.fixture(scope="module")
def inspected():
    return set()


@pytest.mark.parametrize("role", Role)
def test_each_page_of_each_role_is_accessible_and_fits(browser, site, role, inspected):
    with tab(browser, site.url) as page:
        enter(page, site, HOLDERS[role])
        paths = page.eval_on_selector_all(
            "nav a, main h3 a", "links => links.map(link => link.pathname)"
        )
        cases = [path for path in paths if "/cases/" in path]
        for path in [path for path in paths if path not in cases] + cases[:1]:
            assert page.goto(site.url + path).ok
            # Several roles are shown the very same page, and axe is slow.
            shape = page.eval_on_selector_all(
                "main *", "all => [...new Set(all.map(e => e.tagName + e.className))].sort()"
            )
            if tuple(shape) not in inspected:
                inspected.add(tuple(shape))
                inspect(page, f"{role}-{[*path.split('/'), 'today'][2]}")


def test_signing_in_and_being_refused(browser, site):
    with tab(browser, site.url) as page:
        page.goto(f"{site.url}/desk")
        page.get_by_label("Your name or phone number").fill("Nobody")
        page.get_by_role("button", name="Send me a link").click()
        expect(page.get_by_role("status")).to_contain_text("on its way")
        inspect(page, "sign-in")
        page.goto(site.link("Kiran"))
        inspect(page, "doorway")
        page.get_by_role("button").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("आज")
        inspect(page, "hindi")
        page.goto(f"{site.url}/desk/settings")
        inspect(page, "refused")


def test_a_sheet_is_previewed_then_imported_and_its_people_invited(browser, site):
    with tab(browser, site.url) as page:
        enter(page, site, "Sunita")
        page.get_by_role("link", name="People").click()
        page.get_by_text("Add people").click()
        inspect(page, "adding")
        sheet = b"Name,Flat,Mobile,Pet\nTara Bose,D-101,9876543290,cat\nAsha Rao,A-304,9876543291,"
        file = {"name": "flats.csv", "mimeType": "text/csv", "buffer": sheet}
        page.get_by_label("A CSV or Excel file").set_input_files(file)
        page.get_by_role("button", name="Show me the changes").click()
        expect(page.get_by_text("D-101 · +919876543290")).to_be_visible()
        expect(page.get_by_text("They are asked first")).to_be_visible()
        inspect(page, "preview")
        page.get_by_role("button", name="Make these changes").click()
        page.get_by_role("link", name="Tara Bose").click()
        page.get_by_label("Home").fill("D-102")
        page.get_by_label("Volunteer").check()
        page.get_by_label("Who has a key").fill("Ravi")
        inspect(page, "person")
        page.get_by_role("button", name="Show me the changes").click()
        page.get_by_role("button", name="Make these changes").click()
        expect(page.get_by_role("row", name="Tara Bose")).to_contain_text("D-102")
        expect(page.get_by_role("row", name="Tara Bose")).to_contain_text("Resident, volunteer")
        expect(page.get_by_role("row", name="Asha Rao")).to_contain_text("Change waiting")


def test_tiles_come_from_the_chosen_host_and_the_map_outlasts_a_refresh(browser, park, tmp_path):
    tile = io.BytesIO()
    Image.new("RGB", (256, 256), "#dde6d5").save(tile, "PNG")
    host, asked = f"http://127.0.0.1:{free_port()}", []

    def serve_tile(route):
        asked.append(route.request.url)
        route.fulfill(body=tile.getvalue(), content_type="image/png")

    with (
        park_on_a_port(
            park, tmp_path / "tiled", DOORSTEP_MAP_TILES=host + "/{z}/{x}/{y}.png"
        ) as site,
        tab(browser, site.url, host) as page,
    ):
        page.route(f"{host}/**", serve_tile)
        enter(page, site, "Deepa")
        assert host not in page.reload().headers["content-security-policy"]
        page.goto(f"{site.url}/desk/deliveries")
        expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
        expect(page.locator(".pin.failing")).to_have_text("2")
        assert asked
        inspect(page, "tiles")
        drawn = page.locator(".leaflet-container").element_handle()
        page.evaluate("document.getElementById('content').dataset.version = 'old'")
        expect(page.locator("#content")).not_to_have_attribute("data-version", "old")
        assert drawn.evaluate("map => map.isConnected")


def test_a_search_goes_on_through_the_whole_ledger(browser, site, monkeypatch):
    with tab(browser, site.url) as page:
        enter(page, site, "Sunita")
        page.goto(f"{site.url}/desk/ledger?q=water")
        whole = page.locator("tbody tr").all_text_contents()
        assert len(whole) > 3
        monkeypatch.setattr("bots.web.desk.ledger.STRETCH", 11)
        for word, rows in (("water", whole), ("zebra", ["Nothing was found."])):
            page.goto(f"{site.url}/desk/ledger?q={word}")
            expect(page.locator("tbody tr")).to_have_text(rows)
            expect(page.get_by_text("Look further back")).to_have_count(0)


def test_an_answer_given_elsewhere_shows_by_itself(browser, site):
    with tab(browser, site.url) as watching, tab(browser, site.url) as pressing:
        for page in (watching, pressing):
            enter(page, site, "Sunita")
        asked = watching.get_by_text("Farah Khan asks")
        expect(asked).to_be_visible()
        watching.locator(".ringing a").first.focus()
        pressing.get_by_role("button", name="Yes, I will").click()
        expect(pressing.get_by_role("status")).to_have_text("Thank you. Your answer is in.")
        expect(asked).to_have_count(0)
        expect(watching.locator(".ringing a").first).to_be_focused()
        expect(watching).to_have_title("(1) ⚠ Today · Doorstep")


def test_from_nothing_to_a_working_bot(browser, home, monkeypatch):
    monkeypatch.delenv("DOORSTEP_PUBLIC_URL", raising=False)
    with (
        Telegram() as telegram,
        serving(DOORSTEP_TELEGRAM_API_URL=telegram.url) as process,
        tab(browser, process.url) as page,
    ):
        link = process.stdout.readline().split()[-1]
        assert page.goto(f"{process.url}/desk/start/guess").status == 410
        page.goto(link)
        expect(page.get_by_label("Time zone")).to_have_value("Asia/Kolkata")
        page.get_by_label("What is your neighbourhood called?").fill("Green Park")
        page.get_by_label("Your name").fill("Sunita Menon")
        page.get_by_label("The bot's token").fill("4242:mistyped")
        page.get_by_role("button", name="Start Doorstep").click()
        expect(page.get_by_role("alert")).to_contain_text("does not accept the bot's token")
        inspect(page, "first-run")
        page.get_by_label("The bot's token").fill(
            f"Use this token to access the API: {TOKEN} Keep it"
        )
        page.get_by_role("button", name="Start Doorstep").click()
        expect(page.get_by_role("heading", name="Get started")).to_be_visible()
        inspect(page, "first-day")

        page.get_by_role("button", name="Join the bot yourself").click()
        expect(page.locator("svg.qr")).to_be_visible()
        inspect(page, "invitations")
        telegram.says(1001, page.locator("kbd").inner_text())
        assert (
            "Welcome to Green Park, Sunita" in wait_for(lambda: telegram.sent_to(1001))[0]["text"]
        )
        assert page.goto(link).status == 410
        assert (home / ".env").stat().st_mode & 0o077 == 0
