"""Options, grouping and output that several commands share."""

import sys
from collections.abc import Callable
from typing import Annotated, Literal

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Zone = Annotated[
    str | None, typer.Option(help="A time zone such as Asia/Kolkata. Default: this computer's.")
]
Dates = Annotated[
    Literal["dmy", "mdy"] | None,
    typer.Option(case_sensitive=False, help="Day or month first, if the file does not show which."),
]
Port = Annotated[int, typer.Option(help="The port to listen on; 0 picks a free one.")]
Which = Annotated[
    str | None,
    typer.Option(
        "--neighbourhood", envvar="DOORSTEP_NEIGHBOURHOOD", help="Which one, if there are several."
    ),
]


def add_group(app: typer.Typer, name: str, help: str, *commands: Callable[..., None]) -> None:
    """`list_` becomes `list`, and `fetch_model` becomes `fetch-model`."""
    group = typer.Typer(no_args_is_help=True, help=help)
    for command in commands:
        group.command(command.__name__.rstrip("_").replace("_", "-"))(command)
    app.add_typer(group, name=name)


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()
