from typing import Annotated

import typer

from doorstep.commands.choosing import say
from doorstep.commands.options import Json, Which, print_json


def register(app: typer.Typer) -> None:
    settings = typer.Typer()
    settings.callback(invoke_without_command=True)(show)
    settings.command("set", context_settings={"ignore_unknown_options": True})(set_)
    app.add_typer(settings, name="settings")


def show(context: typer.Context, json: Json = False, neighbourhood: Which = None) -> None:
    """Show the neighbourhood's settings, or change one."""
    if context.invoked_subcommand:
        context.obj = neighbourhood
        return
    from doorstep.install import open_install
    from doorstep.neighbourhood.policies import Policies

    with open_install() as install:
        values = Policies(install.neighbourhood(neighbourhood), install.jobs).values()
    if json:
        print_json(values)
    else:
        say(_line(name, value) for name, value in values.items())


def set_(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Such as general.quiet.start.")],
    value: str,
    neighbourhood: Which = None,
) -> None:
    """Change a setting. A running `serve` uses it at once."""
    from core.effects import Save
    from doorstep.install import open_install
    from doorstep.neighbourhood.policies import Policies

    with open_install() as install:
        here = install.neighbourhood(neighbourhood or context.obj)
        install.apply(here, [Save(Policies(here, install.jobs).changed(name, value))])
        saved = Policies(install.store.neighbourhood(here.id), install.jobs).values()
    say([_line(name, saved[name])])


def _line(name: str, value: object) -> str:
    import json

    return f"{name} = {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
