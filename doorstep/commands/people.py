"""Commands about people and settings."""

import typer

from doorstep.commands import invite, roster


def register(app: typer.Typer) -> None:
    for commands in (roster, invite):
        commands.register(app)
