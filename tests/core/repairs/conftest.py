from contextlib import ExitStack

import pytest

from tests.core.repairs.tower import PEOPLE, Tower


@pytest.fixture
def tower_of():
    with ExitStack() as stack:
        yield lambda *people, **options: stack.enter_context(Tower(people, **options))


@pytest.fixture
def tower(tower_of):
    return tower_of(*PEOPLE)
