"""The command line."""

import gc
import io
import os
import sys

import typer

from core.errors import InputError
from doorstep.commands import (
    alexa,
    aws,
    backups,
    checkins,
    deliveries,
    demo,
    desk,
    doctor,
    init,
    introductions,
    invite,
    outbox,
    person,
    play,
    read,
    records,
    roster,
    scan,
    sensors,
    serve,
    settings,
    twilio,
)
from doorstep.commands.contents import Contents
from doorstep.commands.options import Which
from doorstep.commands.tables import plain_lines

app = typer.Typer(
    cls=Contents,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def doorstep(neighbourhood: Which = None) -> None:
    """Doorstep notices when a neighbourhood's promises slip."""
    if neighbourhood:
        os.environ["DOORSTEP_NEIGHBOURHOOD"] = neighbourhood


for commands in (
    demo,
    init,
    roster,
    invite,
    person,
    settings,
    serve,
    desk,
    doctor,
    records,
    outbox,
    backups,
    read,
    scan,
    play,
    checkins,
    deliveries,
    introductions,
    sensors,
    twilio,
    alexa,
    aws,
):
    commands.register(app)


def main() -> None:
    gc.set_threshold(20_000, 20, 50)  # the default spends a fifth of start-up looking for cycles
    os.umask(0o077)  # whatever Doorstep writes is about people, and only its owner may read it
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may not be able to show every name
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(plain_lines(f"doorstep: {error}"))  # it may quote a file
