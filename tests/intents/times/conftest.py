from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.readings import Circumstances


@pytest.fixture(scope="session")
def said():
    """Circumstances; by default Monday 1 March 2027 at 15:00 in India."""

    def at(now="2027-03-01T15:00", zone="Asia/Kolkata", dates="dmy"):
        moment = datetime.fromisoformat(now).replace(tzinfo=ZoneInfo(zone))
        return Circumstances(now=moment, dates=dates)

    return at
