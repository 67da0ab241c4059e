import typer

from doorstep.commands.impact import impact


def register(app: typer.Typer) -> None:
    app.command()(impact)
