import os
from tempfile import NamedTemporaryFile
from types import SimpleNamespace

import pytest

from adapters.backups import folder
from adapters.store import free_space
from core.errors import InputError
from doorstep.upkeep.backups import clear_fragments


def test_a_disk_that_shows_its_files_to_everyone_gets_no_backup(
    lived_in, run, tmp_path, monkeypatch
):
    lived_in()
    stick = tmp_path / "stick"

    def as_on_fat(dir, prefix):
        file = NamedTemporaryFile(dir=dir, prefix=prefix)  # noqa: SIM115
        if dir == stick:
            os.fchmod(file.fileno(), 0o755)
        return file

    monkeypatch.setenv("DOORSTEP_BACKUP_FOLDER", str(stick))
    monkeypatch.setattr(folder, "NamedTemporaryFile", as_on_fat)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="other accounts"):
        patch.setattr(folder, "stat", SimpleNamespace(S_IROTH=0o004, S_IXOTH=0o111))  # a way in
        run("backup", "make")
    assert not any(stick.iterdir())
    run("backup", "make")  # a private folder above it is enough


def test_a_large_file_is_rebuilt_in_the_night_once_no_alarm_is_open(lived_in, monkeypatch, home):
    street, rebuilt = lived_in(), []
    rebuild = free_space._rebuild
    monkeypatch.setattr(free_space, "REBUILT_AT_ONCE", 0)
    monkeypatch.setattr(free_space, "_rebuild", lambda db: rebuilt.append(rebuild(db)))

    def rebuilds_at(time):
        street.at(time)
        street.run(clear_fragments(street.stage.install))
        return len(rebuilt)

    street.zubeida.says("forget me").receives().tap("yes")
    assert rebuilds_at("23:00") == 0
    street.ravi.says("help me, I have fallen")
    assert rebuilds_at("04:00") == 0
    street.ravi.presses(
        next(
            b.data
            for m in street.unread
            for b in m.buttons
            if m.to == street.ravi.id and b.choice == "fine"
        )
    )
    assert (rebuilds_at("04:05"), rebuilds_at("04:10")) == (1, 1)
    assert not any(b"Zubeida" in file.read_bytes() for file in home.glob("doorstep.db*"))
    street.skip_messages()
