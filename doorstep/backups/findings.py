"""What `doorstep doctor` says about backups."""

import asyncio
from datetime import timedelta
from pathlib import Path

from adapters.backups.archive import Archive
from adapters.backups.manifest import Manifest
from adapters.store.notes import SqlNotes
from doorstep.backups.nightly import PROGRESS, Progress
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings import data_folder
from doorstep.settings.backups import BackupSettings

TOO_OLD = timedelta(days=2)
TRY_IT = "Run `doorstep backup make`, and mend what it says."


async def about_backups(install: Install) -> list[Finding]:
    settings, places = BackupSettings.load(), install.store.neighbourhood_names()
    if not places:
        return []
    if not settings.backups:
        return [Finding("warning", "Nightly backups are switched off", "Unset DOORSTEP_BACKUPS.")]
    archive = Archive(settings.depot())
    try:
        newest = await asyncio.to_thread(_newest, archive, set(places))
        is_whole = newest is None or newest.digests() <= await asyncio.to_thread(archive.digests)
    except OSError as error:
        return [Finding("problem", f"The backups in {archive} cannot be read: {error}", TRY_IT)]
    progress = await SqlNotes(install.store, install.clock).get(PROGRESS, Progress) or Progress()
    if progress.why and progress.tried and not (newest and newest.made > progress.tried):
        what = f"Backups have been failing since {progress.failing_since:%d %b %H:%M} UTC"
        return [Finding("problem", f"{what}: {progress.why}", TRY_IT)]
    if newest is None and progress.tried:
        return [Finding("problem", f"The backups are no longer in {archive}", TRY_IT)]
    if newest is None:
        return [Finding("ok", "The first backup will be made soon after `doorstep serve` starts")]
    what = f"The last backup is from {newest.made:%d %b %Y %H:%M} UTC, in {archive}"
    if not is_whole:
        return [Finding("problem", f"{what}, and some of its files are gone", TRY_IT)]
    if install.clock() - newest.made > TOO_OLD:
        return [Finding("problem", what, f"Keep `doorstep serve` running. {TRY_IT}")]
    findings = [Finding("ok", what)]
    if newest.left_out:
        what = f"Maps or files of evidence that it could not read: {newest.left_out}"
        findings.append(Finding("warning", what, "Run `doorstep verify`."))
    if Path(str(archive)).is_relative_to(data_folder()):
        mend = "Set DOORSTEP_BACKUP_FOLDER to a folder on another disk."
        findings.append(Finding("warning", "If this disk fails, the backups go with it", mend))
    return findings


def _newest(archive: Archive, places: set[str]) -> Manifest | None:
    readable = (each for each in archive.catalogue().values() if isinstance(each, Manifest))
    return next((m for m in reversed([*readable]) if places & m.neighbourhoods.keys()), None)
