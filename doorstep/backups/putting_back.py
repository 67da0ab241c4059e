"""A backup's keys, settings and maps. Each is on the bench under its digest, unless it is lost."""

from pathlib import Path, PureWindowsPath

from dotenv import dotenv_values, set_key
from msgspec.structs import replace

from adapters.backups.archive import digest_of
from adapters.backups.manifest import Manifest, name_at
from adapters.evidence.vaults import write_whole
from core.deliveries.policy import DeliveryPolicy
from core.effects import Save
from doorstep.install import Install, utc_now
from doorstep.settings import data_folder, encoding_in

NEVER_PUT_BACK = "DOORSTEP_DATABASE_URL"
"""The data has just gone to the database that is named now."""


def put_back_secrets(manifest: Manifest, bench: Path, is_the_same: bool) -> list[str]:
    """The same install keeps its own, which may be newer. Returns the settings that came back."""
    settings = []
    for name, digest in manifest.files.items():
        file, kept = data_folder() / name, bench / digest
        if not kept.exists() or (file.exists() and (is_the_same or digest_of(file) == digest)):
            continue
        if name == ".env":
            settings = _add_settings(kept, file)
        else:
            if file.exists():
                file.rename(file.with_name(f"{name}.before-{name_at(utc_now())}"))
            _copy(kept, file)
    return settings


def put_back_maps(install: Install, manifest: Manifest, bench: Path) -> None:
    """One that is no longer where it was goes into the data folder."""
    for here in map(install.store.neighbourhood, manifest.neighbourhoods):
        policy = here.policy(DeliveryPolicy)
        path = policy.map or ""
        digest = manifest.maps.get(path)
        if digest and not Path(path).is_file() and (bench / digest).exists():
            # Windows's rules split a path of either kind.
            file = data_folder() / "maps" / f"{digest[:8]}-{PureWindowsPath(path).name}"
            file.parent.mkdir(mode=0o700, exist_ok=True)
            _copy(bench / digest, file)
            install.apply(here, [Save(replace(policy, map=str(file.resolve())))])


def _add_settings(kept: Path, file: Path) -> list[str]:
    present = dotenv_values(file, encoding=encoding_in(file))
    theirs = dotenv_values(kept, interpolate=False, encoding=encoding_in(kept))
    added = {k: v for k, v in theirs.items() if v and k not in (*present, NEVER_PUT_BACK)}
    for name, value in added.items():
        set_key(file, name, value, encoding=encoding_in(file))
    return list(added)


def _copy(source: Path, file: Path) -> None:
    with source.open("rb") as content:
        write_whole(file, content)
