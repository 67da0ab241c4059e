"""Makes one backup, while Doorstep runs or not."""

import gzip
import shutil
from datetime import timedelta
from pathlib import Path

import msgspec
import sqlalchemy as sa

from adapters.backups.archive import Archive, digest_of
from adapters.backups.folder import FolderDepot
from adapters.backups.manifest import Manifest, Reason, name_at
from adapters.store import copying, tables
from adapters.store.restored import evidence_in
from adapters.store.tombstones import tombstones
from core.deliveries.policy import DeliveryPolicy
from core.errors import InputError
from core.evidence.vault import sha256_of
from doorstep.backups.locks import check_room, workbench
from doorstep.install import Install
from doorstep.settings import data_folder
from doorstep.settings.backups import BackupSettings
from doorstep.settings.private_folder import secret_files


def back_up(install: Install, reason: Reason) -> Manifest:
    """Old ones age out only after a new one has been made."""
    settings = BackupSettings.load()
    archive = Archive(settings.depot())
    with workbench() as bench:
        manifest = make(install, archive, bench, reason)
        archive.age_out(manifest, timedelta(days=settings.backup_days))
    return manifest


def make(install: Install, archive: Archive, bench: Path, reason: Reason) -> Manifest:
    if not install.store.neighbourhood_names():
        raise InputError("There is nothing to back up yet. Run `doorstep init` first.")
    # Where the data itself cannot be closed, as on some shared disks, refusing would guard nothing.
    if (why := archive.exposure()) and not FolderDepot(data_folder()).exposure():
        raise InputError(f"No backup was put in {archive}, because {why}.")
    url, copy, made = copying.url_of(install.store), bench / "copy.db", install.clock()
    taken, kept = archive.names(), archive.digests()
    while name_at(made) in taken:
        made += timedelta(seconds=1)

    def keep(file: Path) -> str:
        if (digest := digest_of(file)) not in kept:
            check_room(bench, file.stat().st_size)
            archive.keep_file(digest, file)
        return digest

    check_room(bench, copying.size_of(url) * 3 // 2)
    copying.copy_to_file(url, copy)
    with copying.snapshot(copying.sqlite_url(copy)) as db:
        places = db.execute(sa.select(tables.neighbourhoods)).all()
        cases = db.execute(sa.select(sa.func.count()).select_from(tables.cases)).scalar_one()
        wanted, erased = evidence_in(db), tombstones(db)
    archive.add_tombstones(erased)

    evidence = []
    for shelf, digest in sorted(wanted):
        if digest not in kept:
            content = install.vault.get(shelf, digest)
            if content is None or sha256_of(content) != digest:
                continue
            check_room(bench, len(content))
            archive.keep_content(digest, content)
        evidence.append((shelf, digest))
    settings = (msgspec.json.decode(place.settings) for place in places)
    named = {each.get(DeliveryPolicy.section, {}).get("map") for each in settings} - {None}
    maps = {path: keep(Path(path)) for path in named if Path(path).is_file()}
    manifest = Manifest(
        revision=tables.REVISION,
        made=made,
        reason=reason,
        neighbourhoods={place.id: place.name for place in places},
        cases=cases,
        size=copy.stat().st_size,
        database=keep(_packed(copy)),
        files={file.name: keep(file) for file in secret_files()},
        maps=maps,
        evidence=evidence,
        left_out=len(wanted) - len(evidence) + len(named) - len(maps),
    )
    archive.publish(manifest)
    return manifest


def _packed(file: Path) -> Path:
    packed = file.with_suffix(".gz")
    with file.open("rb") as plain, gzip.open(packed, "wb", compresslevel=1) as packing:
        shutil.copyfileobj(plain, packing, 2**20)
    file.unlink()
    return packed
