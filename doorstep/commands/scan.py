"""`doorstep scan`: what is slipping in this chat?"""

from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from doorstep.commands.options import Dates, Json, Zone, print_json


def register(app: typer.Typer) -> None:
    app.command()(scan)


def scan(
    export: Annotated[
        Path, typer.Argument(help="WhatsApp's .txt or .zip, or Telegram's result.json.")
    ],
    zone: Zone = None,
    dates: Dates = None,
    now: Annotated[
        str | None, typer.Option(help="Say what is overdue at this time. Default: now.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List everything, and not just the first of each kind.")
    ] = False,
    json: Json = False,
) -> None:
    """Show who promised what in an exported chat, and what is overdue."""
    from datetime import datetime

    from doorstep.commands import scan_output
    from doorstep.neighbourhood.zones import find_zone, read_time
    from doorstep.reading.scanning import scan_export

    here = find_zone(zone)
    moment = read_time(now, here) if now else datetime.now(here)
    if export.is_dir() and (export / "result.json").exists():
        export /= "result.json"
    if not export.is_file():
        what = "is not a file" if export.exists() else "does not exist"
        raise InputError(f"{str(export)!r} {what}.")
    with export.open("rb") as file, scan_output.progress_bar() as on_progress:
        summary = scan_export(file, here, dates, on_progress=on_progress)
    if json:
        print_json(scan_output.as_json(summary, moment))
    else:
        scan_output.show(summary, moment, everything)
