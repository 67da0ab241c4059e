import sqlite3

import pytest

from adapters.evidence.audit import check_files
from core.evidence.signals import Inline
from tests.program import doorstep
from tests.sensors import Device


@pytest.fixture
def street(street_of, home):
    """Asha's and Ravi's cameras have each taken the very same picture."""
    home.mkdir()
    street = street_of({"name": "Asha"}, {"name": "Ravi"}, database=f"sqlite:///{home}/doorstep.db")
    for name in ("Asha", "Ravi"):
        camera = Device(street, f"{name} camera", name, "porch")
        camera.senses("parcel", footage=Inline("image/jpeg", b"a box"))
        street[name].receives("arrive").tap("yes").receives()
    return street


def files(home):
    return sorted(home.glob("evidence/*/*"))


def audit(street):
    install, here = street.stage.install, street.stage.neighbourhood.id
    assert install.store.check_ledger(here)[1] == []
    return check_files(install.store, install.vault, here)


def test_verify_finds_a_changed_file_and_a_missing_one(street, home):
    assert "evidence is intact (2)" in doorstep("verify")
    changed, missing = files(home)
    changed.write_bytes(b"a fox")
    missing.unlink()
    with sqlite3.connect(home / "doorstep.db") as db:  # hiding its case hides nothing
        db.execute("DELETE FROM cases WHERE kind = 'exhibit'")
    complaints = doorstep("verify", succeeds=False).splitlines()
    assert {(changed.parent.name in each, each.split(", ")[-1]) for each in complaints} == {
        (True, "was changed."),
        (False, "is missing."),
    }


def test_files_go_when_their_time_is_up(street, home):
    street.at("2027-03-31T14:59")
    assert len(files(home)) == 2
    street.at("2027-03-31T15:00")
    assert (files(home), audit(street)) == ([], (0, []))


def test_forget_me_takes_my_files_and_nobody_elses(street, home):
    street.asha.says("forget me").receives().tap("yes")
    street.skip_messages()
    assert (len(files(home)), audit(street)) == (1, (1, []))
    assert b"Asha camera" not in (home / "doorstep.db").read_bytes()
