"""What `doorstep doctor` looks at for WhatsApp, texts and calls."""

from collections import Counter
from collections.abc import AsyncIterator
from decimal import Decimal

import aiohttp
from twilio.rest import Client

from bots.twilio import account, templates, webhooks
from bots.twilio.catalogue import APPROVED, UNSUBMITTED, Catalogue
from core.errors import InputError
from core.neighbourhoods import General
from core.ports.channels import Busy, Refused, Trouble
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings import Settings
from doorstep.settings.phones import SnsSettings, TwilioSettings

LOW_CREDIT = Decimal(10)
TOP_UP = "Add credit in Twilio's console, and switch on auto-recharge. Without it, alarms fail too."


async def examine(install: Install, twilio: TwilioSettings, sns: SnsSettings) -> list[Finding]:
    public_url = Settings.load().public("")
    findings = [await check_public_url(public_url)]
    if sns.prefixes:
        try:
            findings.append(_sns_limit(await sns.open().monthly_limit()))
        except (Refused, Trouble, Busy) as error:
            mend = "Check the AWS credentials and DOORSTEP_SNS_REGION."
            findings.append(Finding("problem", str(error), mend))
    if twilio.is_on:
        try:
            async with twilio.open_client() as client:
                async for finding in _account(client, install, twilio, public_url):
                    findings.append(finding)
        except (Refused, Trouble, Busy, InputError) as error:
            mend = "Check the network and the DOORSTEP_TWILIO_ settings against Twilio's console."
            findings.append(Finding("problem", str(error).rstrip("."), mend))
    return findings


def _sns_limit(dollars: float) -> Finding:
    what = f"Amazon SNS accepts the AWS credentials, and stops texts at ${dollars:g} a month"
    if dollars >= LOW_CREDIT:
        return Finding("ok", what)
    mend = "Ask AWS to raise the SMS spending quota, then set the limit in the SNS console."
    return Finding("warning", f"{what}: that is low", mend)


async def check_public_url(public_url: str) -> Finding:
    """Doorstep, and hardly anything else, answers an unknown link with this page."""
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session,
            session.get(f"{public_url}/a/check") as response,
        ):
            if b"<title>Doorstep" in await response.content.read(4096):
                return Finding("ok", f"Doorstep answers at {public_url}")
    except (aiohttp.ClientError, TimeoutError):
        pass
    mend = "Start `doorstep serve` and the tunnel, and check DOORSTEP_PUBLIC_URL."
    return Finding("problem", f"Doorstep does not answer at {public_url}", mend)


def languages_in_use(install: Install) -> list[str]:
    places = install.store.neighbourhoods()
    chosen = {here.language_of(id) for here in places for id in here.people}
    return sorted(chosen | {here.policy(General).language for here in places})


async def _account(
    client: Client, install: Install, twilio: TwilioSettings, public_url: str
) -> AsyncIterator[Finding]:
    credit = await client.balance.fetch_async()
    left = Decimal(credit.balance)
    what = f"Twilio accepts the account, which has {left:.2f} {credit.currency} of credit"
    if left < LOW_CREDIT:
        yield Finding("warning" if left > 0 else "problem", f"{what}: that is low", TOP_UP)
    else:
        yield Finding("ok", what)

    if "whatsapp" in twilio.numbers():
        yield await _templates(Catalogue(client, install.clock), languages_in_use(install))
    if set(twilio.numbers()) - {"whatsapp"}:
        number = await account.find_number(client, twilio.number)
        pointed = (
            (getattr(number, name) or "").removesuffix(webhooks.RETRIES) + webhooks.RETRIES == url
            for name, url in account.wanted_webhooks(public_url).items()
        )
        if all(pointed):
            yield Finding("ok", f"Texts and calls to {twilio.number} come to this install")
        else:
            what = f"Texts and calls to {twilio.number} do not come to this install"
            yield Finding("problem", what, "Run `doorstep twilio connect`.")


async def _templates(catalogue: Catalogue, languages: list[str]) -> Finding:
    listed = await catalogue.list_afresh()
    states = Counter(
        listed[template.name].status if template.name in listed else UNSUBMITTED
        for language in languages
        for _, template in templates.needing_approval(language)
    )
    if set(states) <= {APPROVED}:
        return Finding("ok", "WhatsApp has approved every template")
    counts = ", ".join(f"{count} {state}" for state, count in states.items())
    mend = "Run `doorstep twilio templates`. Until then, WhatsApp can only reply within 24 hours."
    return Finding("warning", f"WhatsApp's templates: {counts}", mend)
