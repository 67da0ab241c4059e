"""Setting up WhatsApp, texts and calls, and what they may cost."""

from collections.abc import Coroutine
from typing import Annotated, Any, Literal, TypeVar

import typer

from core.errors import InputError
from doorstep.commands.options import Which, add_group

T = TypeVar("T")


def register(app: typer.Typer) -> None:
    add_group(app, "twilio", "Set up WhatsApp, texts and calls.", connect, templates, test)
    app.command()(spending)


def connect() -> None:
    """Point the Twilio number's texts and calls at this install."""
    from bots.twilio import account
    from doorstep.settings import Settings
    from doorstep.settings.phones import TwilioSettings

    twilio, public_url = TwilioSettings.load(), Settings.load().public("")

    async def point() -> None:
        async with twilio.open_client() as client:
            await account.point_number(client, twilio.number, public_url)

    _run(point())
    typer.echo(f"Texts and calls to {twilio.number} now come to {public_url}.")
    if "whatsapp" in twilio.numbers():
        typer.echo(
            "For WhatsApp, open the sender in Twilio's console, and paste this as its webhook"
            f" for incoming messages:\n{account.wanted_webhooks(public_url)['sms_url']}"
        )


def templates() -> None:
    """Create the WhatsApp templates and submit them for approval. Run it again to see how far."""
    from bots.twilio import account
    from bots.twilio.catalogue import Catalogue
    from doorstep.channels.twilio.checks import languages_in_use
    from doorstep.commands.tables import print_table
    from doorstep.install import open_install, utc_now
    from doorstep.settings.phones import TwilioSettings

    with open_install() as install:
        languages = languages_in_use(install)
    if not languages:
        raise InputError("There is no neighbourhood yet. Create one with `doorstep init`.")

    async def submit() -> list[tuple[str, ...]]:
        async with TwilioSettings.load().open_client() as client:
            states = await account.submit_templates(Catalogue(client, utc_now), languages)
        return [
            (language, " / ".join(labels) or "none", f"{held.status} {held.reason}".strip())
            for language, labels, held in states
        ]

    print_table(("Language", "Buttons", "Approval"), _run(submit()))


def test(
    number: Annotated[str, typer.Argument(help="Your own phone, such as +919876543210.")],
    only: Annotated[
        Literal["whatsapp", "sms", "call"] | None, typer.Option(help="Try only this channel.")
    ] = None,
    language: Annotated[str, typer.Option(help="The language of the test: en or hi.")] = "en",
) -> None:
    """Send a test message and make a test call. `doorstep serve` must be running."""
    from doorstep.channels.twilio.trial import try_channels
    from doorstep.settings.phones import international

    try:
        number = international(number)
    except ValueError as error:
        raise InputError(f"Please {error}.") from None
    raise typer.Exit(0 if _run(try_channels(number, only, language, typer.echo)) else 1)


def spending(
    cap: Annotated[str | None, typer.Option(help="A new daily cap, in US dollars.")] = None,
    price: Annotated[
        list[str] | None, typer.Option(help="What one costs you, such as call=0.05.")
    ] = None,
    neighbourhood: Which = None,
) -> None:
    """Show what paid messages have cost today, or change the daily cap."""
    import msgspec

    from adapters.store.notes import SqlNotes
    from bots.meter import spent_today
    from core.effects import Save
    from core.reach.spending import Spending
    from doorstep.install import open_install

    changes = {name: value for name, _, value in (each.partition("=") for each in price or ())}
    if cap is not None:
        changes["daily_cap"] = cap.lstrip("$")
    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        try:
            policy = msgspec.convert(msgspec.to_builtins(here.policy(Spending)) | changes, Spending)
        except msgspec.ValidationError as error:
            raise InputError(f"That cap or price cannot be used: {error}.") from None
        if changes:
            install.apply(here, [Save(policy)])
        spent = _run(spent_today(SqlNotes(install.store, install.clock), here, install.clock()))
    prices = msgspec.structs.asdict(policy)
    typer.echo(
        f"About ${spent:.2f} spent today, of a cap of ${prices.pop('daily_cap'):.2f}.\n"
        f"Prices: {', '.join(f'{name}={amount}' for name, amount in prices.items())}"
    )


def _run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    from core.ports.channels import Busy, Refused, Trouble

    try:
        return asyncio.run(work)
    except Busy:
        raise InputError("Twilio is busy. Try again in a minute.") from None
    except (Refused, Trouble) as error:
        raise InputError(str(error)) from None
