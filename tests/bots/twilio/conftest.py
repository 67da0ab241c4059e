import pytest

from tests import service as services
from tests.stand_ins.twilio import Twilio


@pytest.fixture
def twilio():
    with Twilio() as twilio:
        yield twilio
    assert not twilio.broken_rules


@pytest.fixture
async def service(twilio, monkeypatch):
    async with services.running(monkeypatch, twilio.environment) as service:
        yield service
