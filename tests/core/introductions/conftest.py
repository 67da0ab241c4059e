import pytest

from tests.core.introductions.neighbours import ASHA, DOROTHY, RAVI


@pytest.fixture
def street(street_of):
    return street_of(ASHA, DOROTHY, RAVI)
