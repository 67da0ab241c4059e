"""Backups, restoring one, and the move to PostgreSQL."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from doorstep.commands.choosing import Yes, confirm, say
from doorstep.commands.options import Json, add_group, print_json

if TYPE_CHECKING:
    from adapters.backups.archive import Archive
    from adapters.backups.manifest import Manifest

From = Annotated[
    Path | None, typer.Option("--from", help="A folder of backups, in place of the usual place.")
]


def register(app: typer.Typer) -> None:
    add_group(app, "backup", "Make a backup now, or list them.", make, list_)
    app.command()(restore)
    app.command()(move_to_postgres)


def make(nightly: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Make a backup now. Doorstep can go on running."""
    import os

    if nightly and hasattr(os, "nice"):
        os.nice(10)

    from doorstep.backups.making import back_up
    from doorstep.install import open_install

    with open_install() as install:
        made = back_up(install, "nightly" if nightly else "by-hand")
    say([f"Backup {made.name} is in {_archive(None)}: {_contents(made)}."])
    if made.left_out:
        say([f"Maps or evidence that could not be read: {made.left_out}. Run `doorstep verify`."])


def list_(folder: From = None, json: Json = False) -> None:
    """List the backups, oldest first. Their names are the time in UTC."""
    archive = _archive(folder)
    catalogue = archive.catalogue().items()
    if json:
        fields = ("made", "reason", "neighbourhoods", "cases", "size")
        print_json(
            [
                {"name": name, "problem": str(each)}
                if isinstance(each, InputError)
                else {"name": name} | {field: getattr(each, field) for field in fields}
                for name, each in catalogue
            ]
        )
    elif not catalogue:
        say([f"There are no backups in {archive}."])
    else:
        say(
            f"{name}  {each}"
            if isinstance(each, InputError)
            else f"{name}  {each.reason:14}  {_contents(each)}"
            for name, each in catalogue
        )


def restore(
    name: Annotated[
        str | None, typer.Argument(help="From `backup list`. Default: the newest.")
    ] = None,
    folder: From = None,
    without_damaged_files: Annotated[
        bool, typer.Option("--without-damaged-files", help="Skip files that cannot be read.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Go back to a backup. What is there now is backed up first."""
    from doorstep.backups import restoring
    from doorstep.settings.private_folder import make_private

    make_private()
    archive = _archive(folder)
    manifest = restoring.choose(archive, name)
    say([f"Backup of {manifest.made:%a %d %b %Y, %H:%M} UTC: {_contents(manifest)}."])
    confirm("Go back to it?", yes)
    done = restoring.restore(archive, manifest, without_damaged_files)
    earlier = done.earlier and done.earlier.name
    lines = (
        (earlier, f"What was there is now a backup. To undo this: doorstep restore {earlier}"),
        (done.set_aside, f"What was there could not be backed up. It is in {done.set_aside}."),
        (done.erased, f"People who were erased since, and are erased again: {done.erased}."),
        (done.held_back, f"Messages held back: {done.held_back}. See `doorstep outbox list`."),
        (done.lost_files, f"Files that could not be restored: {done.lost_files}."),
        (done.settings, f"Settings put back in .env: {', '.join(done.settings)}."),
        (True, "Restored. Run `doorstep verify`, and then `doorstep serve`."),
    )
    say(line for applies, line in lines if applies)


def move_to_postgres(
    url: Annotated[
        str | None,
        typer.Argument(help="Its postgresql:// address. Default: DOORSTEP_DATABASE_URL."),
    ] = None,
) -> None:
    """Copy everything from the SQLite file to an empty PostgreSQL database, and use that."""
    from doorstep.backups.moving import move
    from doorstep.settings import Settings, data_folder, save_setting

    counts = move(url or Settings.load().database())
    say([f"Moved {sum(counts.values()):,} rows. The counts agree, and the ledger verifies."])
    if url:
        save_setting("DOORSTEP_DATABASE_URL", url)
        say([f"DOORSTEP_DATABASE_URL is now set in {data_folder() / '.env'}."])
        if Settings.load().database() != url:
            say(["The environment sets it too, to another database, and wins. Unset it there."])
    file = data_folder() / "doorstep.db"
    say([f"{file} is unchanged. Erasures no longer reach it, so delete it once all is well."])


def _archive(folder: Path | None) -> "Archive":
    from adapters.backups.archive import Archive
    from adapters.backups.folder import FolderDepot
    from doorstep.settings.backups import BackupSettings

    return Archive(FolderDepot(folder.expanduser()) if folder else BackupSettings.load().depot())


def _contents(backup: "Manifest") -> str:
    names = sorted(backup.neighbourhoods.values())
    places = ", ".join(names) if len(names) <= 3 else f"{len(names):,} neighbourhoods"
    return f"{places}; cases: {backup.cases:,}; files of evidence: {len(backup.evidence):,}"
