from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from doorstep.commands.options import Json, print_json

if TYPE_CHECKING:
    from doorstep.rehearsal.script import Step


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    script: Annotated[
        typer.FileBinaryRead, typer.Argument(help="One JSON step a line; - for standard input.")
    ],
    json: Json = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="The same as --json.")] = False,
) -> None:
    """Rehearse a neighbourhood, with a pretend clock and pretend phones."""
    import asyncio

    asyncio.run(_play(script, json or jsonl or script.name == "<stdin>"))


async def _play(lines: Iterable[bytes], as_json: bool) -> None:
    from contextlib import closing

    from doorstep.rehearsal.script import Player, read_step

    with closing(Player()) as player:
        for number, line in enumerate(lines, 1):
            if text := line.decode("utf-8-sig", "replace").strip():
                try:
                    step = read_step(text)
                    answer = await player.play(step)
                except InputError as error:
                    raise InputError(f"Line {number}: {error}") from None
                if as_json:
                    print_json(answer)
                else:
                    _narrate(step, answer)


def _narrate(step: "Step", answer: dict[str, Any]) -> None:
    if step.note:
        typer.secho(f"\n# {step.note}", dim=True)
    if step.say is not None:
        where = " (in the group)" if step.where == "group" else ""
        typer.secho(f"{step.who}{where}: {step.say}", bold=True)
    elif step.who:
        typer.secho(f"{step.who} presses {step.press or 'a button'}", bold=True)
    for message in answer["messages"]:
        if not message["edited"] or message["to"] == "group":
            when = message["at"][:16].replace("T", " ")
            buttons = " ".join(f"[{button['label']}]" for button in message["buttons"])
            text = f"{message['text']}\n{buttons}".strip().replace("\n", "\n    ")
            typer.echo(f"  {when} to {message['to']}:\n    {text}")
