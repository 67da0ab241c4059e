"""Commands about people and settings."""

import typer

from doorstep.commands import invite, person, roster, settings


def register(app: typer.Typer) -> None:
    for commands in (roster, invite, person, settings):
        commands.register(app)
