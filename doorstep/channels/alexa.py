from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from bots.alexa import NAME, PATH
from core.errors import InputError
from doorstep.channels.connection import Connection, Wiring
from doorstep.channels.ways import ways_of
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.settings import FromEnvironment, Settings

if TYPE_CHECKING:
    from bots.alexa.amazon import Amazon


class AlexaSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="DOORSTEP_ALEXA_", str_strip_whitespace=True)

    skill_id: str | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None

    def credentials(self) -> tuple[str, str] | None:
        if self.client_id and self.client_secret:
            return self.client_id, self.client_secret.get_secret_value()
        return None


def reach_amazon() -> "Amazon":
    from bots.alexa.amazon import Amazon

    return Amazon.itself()


def endpoint(settings: Settings) -> str:
    """Where Amazon is told to send the skill's requests."""
    address = settings.public(PATH)
    scheme, _, rest = address.partition("://")
    if scheme != "https" or rest.partition("/")[0].partition(":")[2] not in ("", "443"):
        raise InputError("Alexa needs DOORSTEP_PUBLIC_URL to start with https:// and use port 443.")
    return address


@asynccontextmanager
async def connect(wiring: Wiring) -> AsyncIterator[Connection | None]:
    settings = AlexaSettings.load()
    if not settings.skill_id:
        yield None
        return

    from bots.alexa.reminders import SkillMessages
    from bots.alexa.skill import Skill

    amazon, install = reach_amazon(), wiring.install
    skill = Skill(settings.skill_id, amazon, install.store, wiring.submit, install.clock)
    yield Connection(routes=skill.routes, runners=[SkillMessages(amazon, settings.credentials())])


async def check(install: Install) -> list[Finding]:
    settings = AlexaSettings.load()
    if not settings.skill_id:
        return []
    findings = [await _check_credentials(settings), _check_people(install)]
    if not settings.skill_id.startswith("amzn1.ask.skill."):
        what = "DOORSTEP_ALEXA_SKILL_ID does not start with amzn1.ask.skill."
        findings.append(Finding("problem", what, "Copy the skill's id from the Alexa console."))
    try:
        findings.append(Finding("ok", f"Alexa's endpoint is to be {endpoint(Settings.load())}"))
    except InputError as error:
        findings.append(Finding("problem", "Amazon cannot reach the Alexa skill", str(error)))
    return findings


async def _check_credentials(settings: AlexaSettings) -> Finding:
    from bots.alexa.reminders import SkillMessages

    mend = (
        "Copy DOORSTEP_ALEXA_CLIENT_ID and DOORSTEP_ALEXA_CLIENT_SECRET "
        "from the skill's Permissions page."
    )
    if settings.credentials() is None:
        what = "An Echo may still ring for a promise that was closed on a phone"
        return Finding("warning", what, mend)
    if problem := await SkillMessages(reach_amazon(), settings.credentials()).login_problem():
        return Finding("problem", problem, mend)
    return Finding("ok", "Amazon accepts the Alexa skill's client id and secret")


def _check_people(install: Install) -> Finding:
    store = install.store
    people = [
        (person, ways_of(here))
        for here in store.neighbourhoods()
        for person in here.people.values()
        if any(address.channel == NAME for address in person.linked)
    ]
    if not people:
        return Finding("warning", "No Echo is linked yet", "Run `doorstep alexa code NAME`.")
    if echo_only := [person.name for person, ways in people if not ways.routes(person)]:
        what = f"Only an Echo is linked, so no message can reach: {', '.join(echo_only)}"
        return Finding(
            "warning", what, "Run `doorstep invite NAME`, or give them a number and set up Twilio."
        )
    return Finding("ok", f"People with an Echo: {len(people)}")
