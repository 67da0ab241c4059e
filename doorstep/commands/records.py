"""Commands that look at what is stored."""

import typer

from doorstep.commands.options import Json, Which, print_json


def register(app: typer.Typer) -> None:
    app.command()(cases)
    app.command()(verify)


def cases(json: Json = False, neighbourhood: Which = None) -> None:
    """List the cases, and whose turn it is on each."""
    from doorstep.case_list import case_list
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        listed = case_list(install.store.all_cases(here.id), here)
    if json:
        print_json(listed)
    elif not listed:
        typer.echo("There are no cases yet.")
    else:
        from doorstep.commands.tables import print_table

        print_table(
            ("Kind", "What", "Who", "Due", "State", "Waiting for"),
            (
                (
                    case["kind"],
                    case["title"],
                    ", ".join(case["people"]),
                    (case["due"] or "")[:16].replace("T", " "),
                    f"{case['state']} ({case['proof']})" if case["proof"] else case["state"],
                    ", ".join(case["waiting_for"]),
                )
                for case in listed
            ),
        )


def verify(neighbourhood: Which = None) -> None:
    """Check that the ledger and the evidence are whole and unchanged."""
    from adapters.evidence.audit import check_files
    from doorstep.install import open_install

    intact = True
    with open_install() as install:
        names = install.store.neighbourhood_names()
        if neighbourhood or not names:
            chosen = install.neighbourhood(neighbourhood)
            names = {chosen.id: chosen.name}
        for id, name in names.items():
            entries, damage = install.store.check_ledger(id)
            if not damage:
                typer.echo(f"{name}: the ledger's {entries} entries are intact.")
                files, damage = check_files(install.store, install.vault, id)
                if files and not damage:
                    typer.echo(f"{name}: every file of evidence is intact ({files}).")
            intact &= not damage
            for problem in damage[:20]:
                typer.echo(f"{name}: {problem}.", err=True)
    raise typer.Exit(0 if intact else 1)
