import json
import re
import shutil
from datetime import timedelta

import pytest
from dotenv import dotenv_values
from filelock import FileLock

from adapters.backups.folder import FolderDepot
from adapters.store.notes import SqlNotes
from bots.web.desk.passes import Holder, Pass, Passes
from core.deliveries.policy import DeliveryPolicy
from core.effects import Notice, Save, Tell
from core.errors import InputError
from core.evidence.vault import shelf_of
from core.messages import Urgency, phrase
from doorstep.install import open_install


def titles(run):
    return [
        case["title"] for case in json.loads(run("cases", "--json")) if case["kind"] == "promise"
    ]


def manifest_in(home):
    file = max(home.glob("backups/backups/*.json"))
    return file, json.loads(file.read_text())


def test_a_restore_goes_back_and_can_be_undone(lived_in, database_url, run, rows, home):
    street = lived_in(database_url)
    assert "files of evidence: 2" in run("backup", "make")
    before = rows()
    street.ravi.says("I'll pay the rent in 5 days").receives("Noted")
    for person in street.stage.neighbourhood.people:
        street.stage.install.vault.clear(shelf_of(person))
    street.stage.close()

    said = run("restore")
    after = rows()
    assert titles(run) == ["buy insulin", "call Zubeida"]
    assert [name for name in before if not before[name] <= after[name]] == ["neighbourhoods"]
    assert "evidence is intact (2)" in run("verify")

    run(*re.search(r"doorstep (restore \S+)", said)[1].split())
    assert "pay the rent" in titles(run)


def test_a_new_machine_gets_everything_but_the_person_who_was_forgotten_since(
    lived_in, database_url, run, rows, home, new_machine, tmp_path
):
    street = lived_in(database_url)
    (home / "sensors.key").write_bytes(key := bytes(range(32)))
    (home / ".env").write_text(
        f"DOORSTEP_DATABASE_URL={database_url}\nDOORSTEP_TELEGRAM_TOKEN=1:a\nDOORSTEP_BACKUP_DAYS=9",
        "utf-16",  # as PowerShell saves it
    )
    (town := tmp_path / "town.osm.pbf").write_bytes(b"roads")
    street.do(street.stage.apply([Save(DeliveryPolicy(map=str(town)))]))
    run("backup", "make")
    street.zubeida.says("forget me").receives().tap("yes").receives("Goodbye")
    shutil.move(home / "backups", tmp_path / "stick")
    shutil.rmtree(home)
    town.unlink()
    (new := new_machine()).mkdir()
    (new / ".env").write_text("DOORSTEP_BACKUP_DAYS=60", "utf-8-sig")

    assert "erased again: 1" in run("restore", "--from", tmp_path / "stick")
    assert titles(run) == ["call …"]
    assert "evidence is intact (1)" in run("verify")
    on_disk = b"".join(file.read_bytes() for file in new.rglob("*") if file.is_file())
    assert not re.search(b"zubeida|insulin|9876543210", on_disk.lower())
    assert (new / "sensors.key").read_bytes() == key
    assert dotenv_values(new / ".env", encoding="utf-8-sig") == {
        "DOORSTEP_BACKUP_DAYS": "60",
        "DOORSTEP_TELEGRAM_TOKEN": "1:a",
    }
    (map,) = new.glob("maps/*town.osm.pbf")
    with open_install() as install:
        assert install.neighbourhood(None).policy(DeliveryPolicy).map == str(map)
    assert map.read_bytes() == b"roads"


def test_an_erasure_that_the_backups_missed_is_repeated_from_what_is_there(
    lived_in, run, monkeypatch, tmp_path
):
    lived_in()
    run("backup", "make")
    with monkeypatch.context() as unplugged:
        unplugged.setenv("DOORSTEP_BACKUP_FOLDER", f"{tmp_path}/disk/backups")
        run("person", "forget", "Zubeida", "--yes")
    assert "erased again: 1" in run("restore")
    assert titles(run) == ["call …"]


def test_a_nickname_is_erased_again_too(lived_in, run):
    lived_in().ravi.says("Remind me to thank Zubi in 9 days").receives("Zubi")
    run("backup", "make")
    run("person", "forget", "Zubeida", "--also", "Zubi", "--yes")
    run("restore")
    assert titles(run) == ["call …", "thank …"]


def test_old_messages_are_held_back_but_not_an_alarm_and_the_secretary_hears(lived_in, run):
    street = lived_in()
    unsent = [Tell(street.ravi.id, phrase("as_is", text=each.name), each) for each in Urgency]
    street.stage.install.engine.take([Notice("unsent", street.stage.neighbourhood.id, unsent)])
    run("backup", "make")
    street.stage.close()

    assert "held back: 3" in run("restore")
    street.restart()
    street.at(f"{street.stage.now + timedelta(days=3):%Y-%m-%d}T12:00")
    street.ravi.receives("ALARM")
    street.meena.receives("put back")


def test_a_damaged_database_is_set_aside(lived_in, run, home):
    lived_in().stage.close()
    run("backup", "make")
    (home / "doorstep.db").write_bytes(b"rubbish" * 1000)
    assert "could not be backed up" in run("restore")
    assert [file.read_bytes() for file in home.glob("before-restore-*/*.db")] == [b"rubbish" * 1000]
    run("verify")


def test_what_cannot_be_restored_changes_nothing(lived_in, run, rows, home):
    lived_in().stage.close()
    with pytest.raises(InputError, match="no backups"):
        run("restore")
    run("backup", "make")
    file, manifest = manifest_in(home)
    database, before = home / "backups/files" / manifest["database"], rows()
    for harmed, content, complaint in (
        (database, database.read_bytes()[:-1], "its database is missing or changed"),
        (file, file.read_bytes()[:50], "damaged: its list of contents"),
        (file, b"\xff\xfe", "damaged: its list of contents"),
        (file, json.dumps(manifest | {"files": {"../x": "0" * 64}}).encode(), "damaged"),
        (file, json.dumps(manifest | {"revision": "9999"}).encode(), "newer Doorstep"),
        (file, json.dumps({"format": 2, "revision": "0001"}).encode(), "newer Doorstep"),
    ):
        sound = harmed.read_bytes()
        harmed.write_bytes(content)
        with pytest.raises(InputError, match=complaint):
            run("restore")
        assert file.stem in run("backup", "list")
        harmed.write_bytes(sound)
    with pytest.raises(InputError, match="no backup 'yesterday'"):
        run("restore", "yesterday")
    with FileLock(home / "serve.lock"), pytest.raises(InputError, match="is running"):
        run("restore")
    assert rows() == before


def test_a_process_on_another_machine_stops_a_restore(lived_in, run, postgres_server):
    lived_in(postgres_server.new_database())
    run("backup", "make")
    with pytest.raises(InputError, match="on every machine"):
        run("restore")


def test_one_rotten_picture_need_not_cost_all_the_rest(lived_in, run, home, new_machine):
    lived_in().stage.close()
    run("backup", "make")
    (home / "backups/files" / manifest_in(home)[1]["evidence"][0][1]).write_bytes(b"a fox")
    run("restore")  # the picture itself is still here
    assert "evidence is intact (2)" in run("verify")

    new = new_machine()
    with pytest.raises(InputError, match="1 cannot be read"):
        run("restore", "--from", home / "backups")
    assert not (new / "evidence").exists()
    run("restore", "--from", home / "backups", "--without-damaged-files")
    assert run("verify", status=1).count("is missing") == 1


def test_unchanged_files_are_copied_once(lived_in, run, home, monkeypatch):
    lived_in()
    (home / "sensors.key").write_bytes(bytes(32))
    run("backup", "make")
    copied, put = [], FolderDepot.put
    monkeypatch.setattr(FolderDepot, "put", lambda *args: (copied.append(args[1]), put(*args)))
    run("backup", "make")
    file, manifest = manifest_in(home)
    assert set(copied) - {f"files/{manifest['database']}"} == {f"backups/{file.name}"}
    assert len(json.loads(run("backup", "list", "--json"))) == 2


def test_everyone_is_signed_out_of_the_desk(lived_in, run):
    street = lived_in()

    def passes():
        return Passes(
            SqlNotes(street.stage.install.store, lambda: street.stage.now),
            street.stage.install.clock,
        )

    secret = street.run(passes().issue(Pass.SESSION, Holder()))
    run("backup", "make")
    street.stage.close()
    run("restore")
    street.restart()
    assert street.run(passes().holder(Pass.SESSION, secret)) is None
