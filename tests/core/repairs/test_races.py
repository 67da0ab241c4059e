"""Two processes, each with its own connection, act on one repair at the same instant."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from core.turns import Tap, Words
from doorstep.install import Install
from tests.core.repairs.tower import PEOPLE


@pytest.fixture
def tower(tower_of, database_url):
    return tower_of(*PEOPLE, {"name": "Dev", "home": "A-304"}, database=database_url)


@pytest.fixture
def race(tower, database_url):
    """Gives the repair's events that the turns led to, in the ledger's order."""

    def events():
        with tower.stage.install.store.begin() as db:
            query = sa.text("SELECT event FROM ledger WHERE event LIKE 'repair.%' ORDER BY seq")
            return [event.removeprefix("repair.") for event in db.scalars(query)]

    def race(**bodies):
        turns = [tower.stage.turn(name, body) for name, body in bodies.items()]
        start, before = threading.Barrier(len(turns)), len(events())

        def take(turn):
            with closing(Install(database_url, lambda: tower.stage.now)) as install:
                start.wait()
                install.engine.take([turn])
                assert install.engine.last_fault is None

        with ThreadPoolExecutor(len(turns)) as pool:
            list(pool.map(take, turns))
        tower.at("15:00")
        tower.skip_messages()
        assert tower.stage.install.store.check_ledger(tower.stage.neighbourhood.id)[1] == []
        return events()[before:]

    return race


def test_one_resident_accepts_as_another_declines(tower, race):
    tower.quoted()
    yes, no = tower.asha.receives().button("yes"), tower.dev.receives().button("no")
    assert race(Asha=Tap(yes), Dev=Tap(no)) in (["consented"], ["refused", "proposed"])


def test_two_confirmations_close_it_once(tower, race):
    tower.said_done()
    taps = {name: Tap(tower.latest(name, "Is it fixed").button("yes")) for name in ("Asha", "Ravi")}
    assert race(**taps) == ["confirmed", "confirmed", "closed"]


def test_an_approval_against_a_higher_quote_never_covers_it(tower, race):
    tower.quoted()
    approval = tower.everyone_consents()
    assert race(Meena=Tap(approval.button("yes")), Suresh=Words("/quote 2500")) in (
        ["quoted", "proposed"],
        ["approved", "booked", "quoted", "called_off", "proposed"],
    )
    assert tower.repair["waiting_for"] == ["Asha", "Dev", "Ravi"]


def test_an_approval_against_new_hours_books_the_agreed_visit_or_none(tower, race):
    tower.quoted()
    approval = tower.everyone_consents()
    outcome = race(Meena=Tap(approval.button("yes")), Ravi=Words("/free Sat 14:00-16:00"))
    assert outcome in (["proposed"], ["approved", "booked"])
