"""Messages that gave up. Their words are not shown, since they may be private."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from doorstep.commands.options import Json, Which, add_group, print_json

if TYPE_CHECKING:
    from adapters.store.dead_letters import Judged
    from core.cases import CaseFile
    from core.messages import Message


def register(app: typer.Typer) -> None:
    add_group(app, "outbox", "List and retry the messages that gave up.", list_, retry)


def list_(json: Json = False, neighbourhood: Which = None) -> None:
    """List the messages that gave up, and whether each can be retried."""
    _show(_judge(neighbourhood, [], retry=False), json, "can be retried")


def retry(
    numbers: Annotated[list[int] | None, typer.Argument(help="From `outbox list`.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every one that is still true.")] = False,
    json: Json = False,
    neighbourhood: Which = None,
) -> None:
    """Put messages back in the outbox, if they are still true, for `doorstep serve` to send."""
    if bool(numbers) == every:
        raise InputError("Give either numbers from `doorstep outbox list`, or --all.")
    letters = _judge(neighbourhood, numbers or [], retry=True)
    _show(letters, json, "back in the outbox")
    raise typer.Exit(1 if numbers and not all(each["retry"] for each in letters) else 0)


def _judge(neighbourhood: str | None, numbers: list[int], retry: bool) -> list[dict[str, Any]]:
    from adapters.store import dead_letters
    from doorstep.install import open_install

    with open_install() as install:
        letters = dead_letters.failed(install.store)
        if neighbourhood:
            chosen = install.neighbourhood(neighbourhood).id
            letters = {id: here for id, here in letters.items() if here == chosen}
        if unknown := [id for id in numbers if id not in letters]:
            raise InputError(f"No message that gave up has the number {unknown[0]}.")
        letters = {id: letters[id] for id in numbers or letters}
        return list(map(_shape, dead_letters.judge(install.store, letters, install.clock(), retry)))


def _shape(judged: "Judged") -> dict[str, Any]:
    letter, hindrance = judged
    message, here, file = letter.message, letter.neighbourhood, letter.file
    group = here and here.groups.get(message.to or "")
    queued_at = letter.queued_at.astimezone(here.zone) if here else letter.queued_at
    return {
        "id": letter.id,
        "neighbourhood": here and here.name,
        "to": (group.title or "the group") if group else here and here.name_of(message.to),
        "queued_at": queued_at.isoformat(timespec="seconds"),
        "urgency": message.urgency.name.lower(),
        "phrase": message.text.key,
        "about": _about(message, file),
        "case": message.case_id,
        "title": file.case.standing().title if file and file.case.listed else None,
        "trace": message.trace,
        "retry": hindrance is None,
        "why_not": hindrance,
    }


def _about(message: "Message", file: "CaseFile | None") -> str:
    from bots.phrases.book import book

    what = "a question" if message.buttons else "a message"
    kind = file and book("en").get(f"desk.kind.{file.case.kind}")
    return f"{kind}: {what}" if kind else what.capitalize()


def _show(letters: list[dict[str, Any]], json: bool, if_true: str) -> None:
    if json:
        return print_json(letters)
    if not letters:
        return typer.echo("No message has given up.")

    from doorstep.commands.tables import print_table

    several = len({each["neighbourhood"] for each in letters} - {None}) > 1
    print_table(
        ("No.", "Written", "To", "About", "Now"),
        (
            (
                str(each["id"]),
                each["queued_at"][:16].replace("T", " "),
                f"{each['to']}, {each['neighbourhood']}"
                if several and each["to"]
                else each["to"] or "a stranger",
                ("ALARM: " if each["urgency"] == "alarm" else "")
                + (each["title"] or each["about"]),
                f"not sent: {each['why_not']}" if each["why_not"] else if_true,
            )
            for each in letters
        ),
    )
