"""The commands of the README, the guides and the reference, typed in order as a reader would."""

import json
import os
import re
import subprocess
import zipfile
from datetime import date, timedelta
from pathlib import Path

import httpx
import osmium
import pytest
from aiohttp import web

from core.effects import Save
from core.people import Address
from doorstep.install import open_install
from tests import millbrook
from tests.manual import pages
from tests.manual.terminal import NOT_RUN, Terminal, without_settings
from tests.program import ROOT, wait_for
from tests.stand_ins.loopback import Loopback
from tests.stand_ins.roads import FeedServer
from tests.stand_ins.telegram import TOKEN, Telegram
from tests.stand_ins.twilio import Twilio

MEENA = 501


class EmptyTable(Loopback):
    """DynamoDB, before anything has been copied to it."""

    async def handle(self, request):
        return web.json_response({"Items": []})


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    """In a home folder that holds the reader's own files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DOORSTEP_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("residents.csv").write_text(pages.residents())
    with zipfile.ZipFile("WhatsApp Chat.zip", "w") as export:
        export.writestr("chat.txt", "25/02/2021, 09:01 - Ravi: I'll fix the gate tomorrow\n")
    with Terminal() as terminal:
        yield terminal


@pytest.fixture
def telegram(terminal):
    telegram = terminal.enter_context(Telegram())
    os.environ["DOORSTEP_TELEGRAM_API_URL"] = telegram.url
    terminal.blanks["BOT_TOKEN"] = TOKEN
    yield telegram
    terminal.ctrl_c()


@pytest.fixture
def site(terminal):
    """The outside monitor, and a road feed."""
    site = terminal.enter_context(FeedServer())
    site.pages = {"/ping": "OK", "/roads": millbrook.wzdx()}
    terminal.blanks |= {"PING_ADDRESS": f"{site.url}/ping", "FEED_ADDRESS": f"{site.url}/roads"}
    return site


def set_up_link(terminal):
    return re.search(r"http\S+/desk/start/\S+", terminal.server.stdout.readline())[0]


def test_the_readme(terminal):
    terminal.follow(pages.README)
    assert "fix the gate" in terminal.printed["doorstep scan WhatsApp Chat.zip"]
    assert "Set up Doorstep" in httpx.get(set_up_link(terminal), trust_env=False).text


def test_the_secretary_gets_to_her_desk(terminal, telegram):
    terminal.follow(pages.SECRETARY)
    form = {"place": "Gulmohar Court", "name": "Meena Shah", "zone": "Asia/Kolkata"}
    origin = {"Origin": terminal.server.url}
    with httpx.Client(headers=origin, follow_redirects=True, trust_env=False, timeout=60) as tab:
        desk = tab.post(set_up_link(terminal), data=form | {"language": "en", "token": TOKEN})
    assert "Join the bot yourself" in desk.text


def test_the_operators_guide(terminal, telegram, site, tmp_path):
    def meena_joins():
        invitation = terminal.printed["doorstep invite Meena Shah --role secretary"]
        telegram.says(MEENA, "/start " + re.search(r"\?start=(\S+)", invitation)[1])
        wait_for(lambda: any("Meena" in each["text"] for each in telegram.sent_to(MEENA)))

    terminal.blanks["/media/stick"] = str(tmp_path)
    terminal.after["doorstep serve"] = meena_joins
    terminal.before["echo DOORSTEP_BACKUP_FOLDER"] = terminal.ctrl_c
    terminal.follow(pages.OPERATOR)
    assert "@doorstep_bot" in terminal.printed["doorstep doctor"]
    assert "Calls are not set up" in terminal.printed["doorstep doctor"]  # Lakshmi has a landline
    assert str(tmp_path / "backups") in terminal.printed["doorstep backup make"]
    assert site.answered, "the monitor was never pinged"


def test_the_contributors_guide(terminal):
    terminal.follow(pages.CONTRIBUTOR)
    reading = terminal.printed["doorstep read I'll call Mom at 7 --json"]
    assert json.loads(reading)["title"] == "call Mom"


def test_the_contributors_story(street):
    (source,), defined = pages.CONTRIBUTOR.blocks("python"), {}
    exec(source, defined)
    (story,) = (each for name, each in defined.items() if name.startswith("test_"))
    story(street)


def test_the_command_reference(terminal, telegram, site, postgres_server):
    twilio, day = terminal.enter_context(Twilio()), str(date.today() + timedelta(days=3))
    plan = millbrook.plan(("Food bank", (0, 1)), ("Mrs Lee", (4, 1)), driver="Sam")
    closures = millbrook.wzdx(millbrook.closure((0.2, 1), (0.8, 1)))
    Path("plan.csv").write_text(plan.replace(millbrook.DAY, day))
    Path("closures.geojson").write_text(closures.replace(millbrook.DAY, day))
    with osmium.SimpleWriter("town.osm.pbf") as extract:
        for feature in osmium.FileProcessor(millbrook.MAP):
            extract.add(feature)
    os.environ["AWS_ENDPOINT_URL"] = terminal.enter_context(EmptyTable()).url
    terminal.blanks |= {
        "PLAN_DATE": day,
        "SKILL_ID": "amzn1.ask.skill.1",
        "THEIR_ADDRESS": "https://lake.example/a2a#" + "3f" * 32,
        "POSTGRES_ADDRESS": postgres_server.new_database(),
    }

    def set_channels_up():
        os.environ.update(telegram.environment | twilio.environment)
        os.environ["DOORSTEP_PUBLIC_URL"] = f"http://127.0.0.1:{terminal.port}"

    def say_the_code_to_an_echo():
        with open_install() as install:
            here = install.neighbourhood(None)
            install.apply(here, [Save(here.named("Asha")[0].reached_by(Address("alexa", "echo")))])

    terminal.before = {
        "doorstep serve": set_channels_up,
        "doorstep doctor": twilio.approve_templates,
        "doorstep alexa": lambda: os.environ.update(DOORSTEP_PUBLIC_URL="https://doorstep.example"),
        "doorstep alexa unlink": say_the_code_to_an_echo,
        "doorstep restore": terminal.ctrl_c,
    }
    terminal.follow(pages.COMMANDS)
    assert "Calls are not set up" not in terminal.printed["doorstep doctor"]
    assert "45 minutes" in terminal.printed["doorstep ladder"]
    assert "North" in terminal.printed["doorstep deliveries list"]
    assert "Lakshmi Rao" in Path("lakshmi.json").read_text()
    assert "The counts agree" in terminal.printed["doorstep move-to-postgres POSTGRES_ADDRESS"]
    assert httpx.get(f"{terminal.server.url}/ping", trust_env=False).status_code == 200


def test_the_other_pages_have_no_commands_to_run():
    for page in (pages.RESIDENTS, pages.CHAT, pages.SETTINGS):
        assert list(page.commands()) == []


def test_what_is_not_run_is_still_in_the_pages_and_make_has_its_targets():
    typed = [without_settings(words)[1] for page in pages.FOLLOWED for words in page.commands()]
    for start in NOT_RUN:
        assert any(" ".join(words).startswith(start) for words in typed), start
    targets = {words[1] for words in typed if words[0] == "make"}
    subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True, capture_output=True)
