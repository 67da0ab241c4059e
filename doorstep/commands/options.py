"""Options and output that several commands share."""

import sys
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


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()
