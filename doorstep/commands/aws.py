from typing import Annotated

import typer

from core.errors import InputError
from doorstep.commands.options import Port, Which, add_group


def register(app: typer.Typer) -> None:
    about = "Accept a restore in the ledger's copy, or serve AgentCore."
    add_group(app, "aws", about, accept_restore, agent)


def accept_restore(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    neighbourhood: Which = None,
) -> None:
    """Let the ledger's copy in DynamoDB go on from a restored backup."""
    from adapters.aws import ledger_copy
    from doorstep.health.verifying import difference, name_of
    from doorstep.install import open_install
    from doorstep.settings.aws import AwsSettings

    if (table := AwsSettings.load().open_table()) is None:
        raise InputError("There is no copy: DOORSTEP_AWS_LEDGER_TABLE is not set.")
    with open_install() as install:
        store, today = install.store, install.clock().date()
        names = store.neighbourhood_names()
        ids = [install.neighbourhood(neighbourhood).id] if neighbourhood else table.neighbourhoods()
        compared = {id: ledger_copy.compare(store, table, id) for id in ids}
        differing = {id: found for id, found in compared.items() if found.differs}
        for id, found in differing.items():
            if id in names and (damage := store.check_ledger(id)[1]):
                raise InputError(f"{names[id]}: {damage[0]}. That is damage, not a restore.")
            typer.echo(f"{name_of(id, names)}: {difference(found)}.")
    if not differing:
        return typer.echo("No ledger differs from its copy, so there is nothing to accept.")
    if not yes:
        typer.confirm("Is that because a backup was restored?", abort=True)
    for id, found in differing.items():
        if not ledger_copy.accept_restore(table, id, found, today):
            raise InputError("Another Doorstep is adding to the copy. Stop it, and run this again.")
    typer.echo("Accepted. The copy keeps what was taken back, and `verify` will always say so.")


def agent(
    port: Port = 8080,
    host: Annotated[str, typer.Option(help="AgentCore needs 0.0.0.0.")] = "127.0.0.1",
) -> None:
    """Answer Doorstep's questions to a model, inside Bedrock AgentCore Runtime."""
    from doorstep.settings.models import ModelSettings

    models = ModelSettings.load().for_the_agent()
    models.warm_up().result()

    from doorstep import (
        agent_runtime,
        http,  # needs the extra that was checked for above
    )

    app = agent_runtime.application(models)
    with http.listen_on(host, port) as listener:
        typer.echo(f"The agent is running on http://{host}:{listener.getsockname()[1]}")
        http.run(http.serve_http(app, listener))
