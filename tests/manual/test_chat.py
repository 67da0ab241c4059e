"""What the guides tell people to say and press, among the residents of the secretary's sheet."""

import csv
import io
import re
import tomllib

import pytest

from tests.manual import pages
from tests.program import ROOT

COLUMNS = "name home phone channel roles checkin checkin_at contact responders"


class Guide:
    def __init__(self, page, street):
        self.street, self.unsaid = street, set(pages.in_quotes(page.text))

    def says(self, who, words):
        self.unsaid.remove(words)
        self.street.skip_messages()
        return self.street[who].says(words)


@pytest.fixture
def street(street_of):
    """Lakshmi has agreed to her morning call."""
    _, *rows = csv.reader(io.StringIO(pages.residents()))
    street = street_of(*(dict(zip(COLUMNS.split(), row, strict=True)) for row in rows))
    street.lakshmi.receives("check that you are well").tap("yes")
    street.ravi.receives("knock").tap("yes")
    yield street
    street.skip_messages()  # the jobs' own stories follow every message


def test_the_residents_page(street):
    guide = Guide(pages.RESIDENTS, street)
    for part in (her_son_settles_in, lakshmi_rings, lakshmi_takes_breaks, asha_writes):
        part(guide, street)
    assert guide.unsaid == set()


def her_son_settles_in(guide, street):
    guide.says("Arjun", "My time zone is London").receives("Europe/London")
    guide.says("Arjun", "Record a greeting").receives("After the beep")
    guide.says("Arjun", "Start the daily all well")
    street.lakshmi.receives("May I tell them?").tap("yes")


def lakshmi_rings(guide, street):
    street.at("08:00")
    guide.says("Lakshmi", "I am fine")
    assert [case["state"] for case in street.cases("checkin")] == ["done"]
    street.at("14:00")
    street.arjun.receives("All well")
    guide.says("Arjun", "How is mom?").receives("Lakshmi", "well")

    street.skip_messages()
    street.at("09:00")
    assert street.lakshmi.receives("Are you well?").choices == ["fine", "help", "skip"]
    street.at("10:00")
    street.ravi.receives("4 calls", "Can you knock?")
    street.arjun.receives("+919876500003").tap("I spoke to them")
    street.ravi.receives("All clear")

    for words in ("Help", "bachao"):
        guide.says("Lakshmi", words)
        street.arjun.receives("called for help")
        street.ravi.receives("called for help").tap("I'm going")
        street.ravi.receives("how you find").tap("They are fine")


def lakshmi_takes_breaks(guide, street):
    guide.says("Lakshmi", "Change my check-in to 10 am").receives("10:00 am").tap("no")
    guide.says("Arjun", "Pause check-ins for Lakshmi").receives("pause").tap("yes")
    guide.says("Arjun", "Resume check-ins for Lakshmi").receives("are on")
    guide.says("Lakshmi", "Away until Friday").receives("Fri 5 Mar").tap("yes")
    guide.says("Lakshmi", "Stop check-ins").receives("for good").tap("yes")
    street.ravi.receives("come to an end")


def asha_writes(guide, street):
    noted = guide.says("Asha", "I'll pay the water bill by Friday").receives("Fri 5 Mar")
    assert noted.button("Not a promise")
    guide.says("Asha", "Paid the water bill")
    assert street.case("water bill")["state"] == "done"
    guide.says("Asha", "Remind me to call Mom at 7").receives("7:00 pm")
    guide.says("Asha", "Ravi, can you bring the ladder tomorrow?")
    street.ravi.receives("bring the ladder")
    guide.says("Asha", "No water in Tower A")
    street.suresh.receives("water", "price")
    guide.says("Asha", "Anyone know a maths tutor?").receives("Shall I look")
    guide.says("Asha", "List").receives("call Mom", "ladder")
    guide.says("Asha", "My quiet hours are 9pm to 8am").receives("21:00", "08:00")
    guide.says("Asha", "Send me my data")
    assert any("A-301" in message.text for message in street.unread)
    guide.says("Asha", "Write to me in Hindi").receives("हिंदी")
    guide.says("Asha", "Forget me").receives().tap("yes")
    assert not street.stage.neighbourhood.named("Asha")


def test_the_secretarys_guide(street):
    guide = Guide(pages.SECRETARY, street)
    guide.says("Meena", "/desk").receives("/desk/enter/")
    guide.says("Meena", "/pin").receives("link")
    guide.says("Meena", "/ladder").receives("40 minutes")
    guide.says("Meena", "pause check-ins for Lakshmi").receives("pause").tap("yes")
    street.arjun.receives("paused")
    guide.says("Meena", "resume check-ins for Lakshmi").receives("are on")
    street.ravi.says("No water in Tower B")
    guide.says("Meena", "/status").receives("Tower B")
    guide.says("Meena", "/repairs").receives("Tower B")
    guide.says("Meena", "/quote 1800 Suresh").receives("₹1,800")
    assert guide.unsaid == set()


def phrases(table):
    for value in table.values():
        yield from phrases(value) if isinstance(value, dict) else [value]


@pytest.mark.parametrize("page", pages.GUIDES, ids=str)
def test_what_is_in_bold_is_a_label_that_doorstep_shows(page):
    files = (path.read_text("utf-8") for path in ROOT.glob("bots/phrases/en/*.toml"))
    labels = [each for text in files for each in phrases(tomllib.loads(text))]
    assert [bold for bold in re.findall(r"\*\*(.+?)\*\*", page.text) if bold not in labels] == []
