import pytest

from core.deliveries.feeds import Feed
from core.effects import Start
from doorstep.reading.aids import Aids
from tests.millbrook import MAP, ZONE, closure, plan, rss, wzdx
from tests.program import doorstep
from tests.stand_ins.models import ModelServer
from tests.stand_ins.roads import FeedServer

PATH = "/feed?AccessCode=sesame"
PROSE = (
    "Elm Street closed: works start where Second Avenue meets it and stop short of Fourth Avenue"
)


@pytest.fixture
def server():
    with FeedServer() as server:
        server.pages[PATH] = wzdx()
        yield server


def watch(town, server):
    town.do(town.stage.apply([Start(Feed(url=server.url + PATH, polls_at=town.stage.now))]))


def test_a_feed_is_polled_conditionally_and_an_edit_is_read_again(morning, server):
    watch(morning, server)
    morning.at("07:05")
    assert server.answered == [200, 304]
    server.pages[PATH] = wzdx(closure((1.2, 1), (1.8, 1)))
    morning.at("07:10")
    morning.sam.receives("route has changed")
    server.pages[PATH] = wzdx(closure((1.2, 1), (1.8, 1), end="08:00"))
    morning.at("07:15")
    morning.sam.receives("clear now")


def test_a_failing_feed_is_reported_once_and_its_closures_still_count(morning, server):
    server.pages[PATH] = feed = wzdx(closure((1.2, 1), (1.8, 1)))
    watch(morning, server)
    morning.sam.receives("route has changed")
    server.pages[PATH] = 503
    morning.at("07:30")
    assert "sesame" not in morning.maria.receives("can't read the road feed", "503").text
    server.pages[PATH] = feed
    morning.at("07:35")
    morning.maria.receives("working again")


def test_a_feed_that_stops_being_updated_is_reported(town, server):
    server.pages[PATH] = wzdx(update_date="2027-02-28T15:02:00-05:00")
    watch(town, server)
    town.is_quiet()
    town.at("15:10")
    town.maria.receives("was last updated yesterday")


@pytest.mark.parametrize(
    "feed",
    [
        '{"events": [{"updated": "2027-02-01T09:00Z"}, {"updated": "2027-02-22T20:02Z"}]}',
        "<open511><events><event><updated>2027-02-22T20:02Z</updated></event></events></open511>",
        '[{"HeadlineDescription": "Fog", "LastUpdatedTime": "/Date(1803326520000-0800)/"}]',
        '<rss version="2.0"><channel><lastBuildDate>Mon, 22 Feb 2027 20:02:00 GMT</lastBuildDate>'
        "</channel></rss>",
    ],
)
def test_a_feed_that_dates_only_its_changes_is_reported_after_a_quiet_week(town, server, feed):
    server.pages[PATH] = feed
    watch(town, server)
    town.is_quiet()
    town.at("15:10")
    town.maria.receives("was last updated")


@pytest.mark.parametrize(
    ("end", "stated", "calls", "is_placed"),
    [
        ("Fourth Avenue", True, 2, True),
        ("Fourth Avenue", False, 2, False),
        ("Fifth Avenue", True, 1, False),
    ],
)
def test_a_models_reading_counts_only_if_it_is_in_the_text_and_verified(
    town_of, server, monkeypatch, end, stated, calls, is_placed
):
    answer = {"road": "Elm Street", "start": "Second Avenue", "end": end, "stated": stated}
    with ModelServer(answer) as model:
        for name, value in model.settings("local").items():
            monkeypatch.setenv(name, value)
        town = town_of(aids=Aids(Aids.load().models))
        server.pages[PATH] = rss(PROSE)
        watch(town, server)
        server.pages[PATH] = rss(PROSE, "All clear elsewhere")
        town.at("15:05")
    town.starts()
    assert len(model.asked) == calls and not any(each.tools for each in model.asked)
    if not is_placed:
        town.maria.receives("is in blue")
        town.maria.receives("can't place")


def test_the_commands(tmp_path, server):
    roster, sheet = tmp_path / "roster.csv", tmp_path / "plan.csv"
    roster.write_text("name,phone,roles\nMaria,202 555 0101,coordinator\nSam,202 555 0102,driver")
    sheet.write_text(plan(("Bank", (0, 1)), ("Lee", (3, 1)), driver="Sam").replace("2027", "2088"))
    doorstep("init", "--name", "Millbrook", "--zone", ZONE)
    doorstep("roster", "import", roster)
    assert "5 addresses" in doorstep("deliveries", "map", MAP)
    assert "Watching" in doorstep("deliveries", "watch", server.url + PATH)
    listed = doorstep("deliveries", "plan", sheet, "--weekly")
    assert "2088-03-02 09:00" in listed and "2088-03-09 09:00" in listed and "sesame" not in listed
    doorstep("deliveries", "cancel", "2088-03-02", "--weekly")
    doorstep("deliveries", "unwatch", "127.0.0.1")
    listed = doorstep("deliveries", "list")
    assert "2088" not in listed and "No road feed" in listed
