from core.people import Role
from tests import service as serving
from tests.bots.desk.conftest import signed_in


async def test_with_no_twilio_the_desk_says_that_a_landline_is_out_of_reach(home, monkeypatch):
    async with serving.running(monkeypatch, {}) as service:
        meena = service.add("Meena", roles=(Role.SECRETARY,), phone="+919876543210")
        service.add("Lakshmi", phone="+914023456789", channel="call", checkin="call")
        browser = await signed_in(service, service.neighbourhood.id, meena.id)
        today, board, health = [
            (await browser.get(f"/desk{page}")).text for page in ("", "/check-ins", "/health")
        ]
    assert "No check-in or alarm can reach Lakshmi" in today
    assert "add a Twilio account" in today
    assert "no way to reach Lakshmi" in board
    assert "0 of 2 people can be reached" in health
    assert "asked Lakshmi" not in today + board
