"""Who may approve how much, and what it takes to close a repair or open it again."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from core.effects import Remove, Save
from core.people import RosterRow
from tests.core.repairs.tower import ASHA, MEENA, PEOPLE, RAVI, SURESH
from tests.sensors import ledger

FARAH = {"name": "Farah", "roles": "secretary"}
JOSEPH = {"name": "Joseph", "roles": "joint_secretary"}


def who_got(tower, words):
    name_of = tower.stage.neighbourhood.name_of
    return sorted(name_of(shown.to) for shown in tower.unread if words in shown.text)


@pytest.mark.parametrize(
    ("cap", "second", "asked"),
    [
        (1800, None, []),
        (1799, None, ["Farah", "Joseph"]),
        (1799, "Farah", ["Farah"]),
        (1799, "Meena", ["Farah", "Joseph"]),  # she has given the first yes
    ],
)
def test_who_is_asked_for_a_second_yes(tower_of, cap, second, asked):
    tower = tower_of(*PEOPLE, FARAH, JOSEPH)
    tower.settings(spending_cap=Decimal(cap), second_approver=second)
    tower.quoted()
    tower.everyone_consents().tap("yes")
    assert who_got(tower, "above the spending cap") == asked
    assert ("Suresh" in who_got(tower, "Work order")) == (not asked)
    assert len(ledger(tower, "repair.approved")) == 1
    assert "1800" in str(ledger(tower, "repair.approved")[0]["terms"])
    tower.skip_messages()


@pytest.mark.parametrize("second", ["Farah", "Zoya", "Suresh"])
def test_nobody_stands_in_for_a_second_approver_who_is_unclear_gone_or_the_vendor(tower_of, second):
    namesakes = (FARAH | {"name": "Farah Khan"}, FARAH | {"name": "Farah Ali"})
    tower = tower_of(*PEOPLE, *namesakes)
    tower.settings(spending_cap=Decimal(1000), second_approver=second)
    tower.quoted()
    tower.everyone_consents().tap("yes").receives("nobody left who may approve")
    assert who_got(tower, "above the spending cap") == []
    tower.skip_messages()


def test_a_vendor_on_the_committee_is_not_asked_to_approve_his_own_quote(tower_of):
    tower = tower_of(ASHA, RAVI, MEENA, SURESH | {"roles": "vendor, committee"})
    tower.quoted()
    for name in ("Asha", "Ravi"):
        tower.latest(name, "come into your home").tap("yes")
    assert who_got(tower, "Approve this repair?") == ["Meena"]
    tower.skip_messages()


def test_it_closes_on_the_last_homes_word_and_everyone_hears(tower):
    tower.said_done()
    tower.latest("Asha", "Is it fixed").tap("yes").receives("stays open until A-502")
    assert (tower.repair["state"], tower.repair["proof"]) == ("open", "said")
    tower.latest("Ravi", "Is it fixed").tap("yes")
    assert (tower.repair["state"], tower.repair["proof"]) == ("done", "witnessed")
    assert who_got(tower, "confirmed by every home") == ["Asha", "Meena", "Ravi", "Suresh"]
    assert len({each["home"] for each in ledger(tower, "repair.confirmed")}) == 2
    tower.skip_messages()


def test_the_record_names_the_home_that_never_confirmed(tower):
    tower.said_done()
    tower.latest("Asha", "Is it fixed").tap("yes")
    tower.at("2027-03-04T12:00")
    tower.latest("Meena", "Close it anyway?").tap("yes")
    assert ledger(tower, "repair.closed") == [{"not_confirmed_by": ["A-502"]}]
    tower.skip_messages()


def test_a_home_can_take_back_its_word_that_the_fault_has_gone(tower):
    tower.booked()
    tower.asha.says_in_group("water is back").receives("fixed for you").tap("yes")
    tower.asha.says("still broken")
    tower.skip_messages()
    tower.ravi.says_in_group("water is back").receives("fixed for you").tap("yes")
    assert tower.repair["state"] == "open"
    tower.skip_messages()


def test_a_closed_repair_opens_again_and_the_vendor_hears(tower):
    tower.closed()
    tower.asha.says("still broken")
    assert who_got(tower, "A-304 says that it is still broken") == [
        "Asha",
        "Meena",
        "Ravi",
        "Suresh",
    ]
    assert (tower.repair["state"], tower.repair["proof"]) == ("open", None)
    tower.skip_messages()
    tower.asha.says_in_group("water is back").receives("fixed for you").tap("yes")
    tower.asha.receives("stays open until A-502")  # Ravi's word was about the earlier visit
    assert tower.repair["state"] == "open"
    tower.skip_messages()


def test_a_dropped_repair_is_cancelled_and_its_homes_are_told(tower):
    tower.quoted()
    tower.everyone_consents().tap("no")
    tower.latest("Meena", "no other vendor").tap("cancel")
    assert who_got(tower, "has dropped the repair") == ["Asha", "Ravi"]
    assert (tower.repair["state"], tower.repair["proof"]) == ("cancelled", None)
    tower.skip_messages()


def test_a_home_whose_report_reopens_it_is_asked_before_anyone_comes_in(tower):
    tower.closed()
    tower.kiran.says_in_group("No water in Tower A")
    assert who_got(tower, "come into your home") == ["Asha", "Kiran", "Ravi"]
    tower.skip_messages()


def test_the_secretary_decides_when_nobody_on_the_committee_can_be_reached(tower_of):
    tower = tower_of(ASHA, MEENA, FARAH)
    tower.do(tower.stage.apply([Save(replace(tower.stage.person("Meena"), linked=()))]))
    tower.asha.says("No water in Tower A")
    assert who_got(tower, "is held up") == ["Farah"]
    tower.skip_messages()


@pytest.mark.parametrize("is_booked", [False, True])
def test_a_new_tenant_is_not_bound_by_the_old_ones_yes(tower, is_booked):
    tower.quoted()
    approval = tower.everyone_consents()
    if is_booked:
        approval.tap("yes")
    tower.do(tower.stage.admit([RosterRow(name="Noor", home="A-304", free=ASHA["free"])]))
    tower.do(tower.stage.apply([Remove(tower.asha.id)]))
    tower.latest("Noor", "come into your home")
    tower.skip_messages()
    approval.tap("yes").receives()
    assert not who_got(tower, "ork order")
