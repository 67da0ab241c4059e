"""The first neighbourhood, its secretary and its bot, from the desk's first-run page."""

import re

from pydantic import SecretStr

from adapters.roster.cells import read_name
from adapters.roster.choices import language_in
from adapters.sheets.table import tidy
from bots.phrases.book import languages
from bots.web.desk.ports import Mistake
from core import ids
from core.effects import Effect, Notice, Record, Save
from core.errors import InputError
from core.messages import Phrase
from core.people import Person, Role
from doorstep.channels.connection import Wiring
from doorstep.channels.telegram import TelegramSettings
from doorstep.channels.ways import ways_with
from doorstep.neighbourhood.founding import found
from doorstep.settings import save_setting

TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
LONGEST_NAME = 100


async def set_up(
    wiring: Wiring, place: str, zone: str, language: str, name: str, pasted: str
) -> tuple[str, str]:
    """The ids of the neighbourhood and its secretary. Nothing is kept unless all is well."""
    store, now = wiring.install.store, wiring.install.clock()
    here = found(tidy(place)[:LONGEST_NAME], zone, now, language_in(language, languages()))
    roles = (Role.RESIDENT, Role.SECRETARY)
    secretary = Person(id=ids.new_id(now), name=read_name(tidy(name)), roles=roles)
    token = await _accepted_token(pasted) if pasted else None

    def keep() -> None:
        if store.neighbourhood_names():
            raise Mistake(Phrase("desk.refused.first_run"))
        if token:
            save_setting("DOORSTEP_TELEGRAM_TOKEN", token)
        store.add_neighbourhood(here)

    await store.run(keep)
    founded = Record("neighbourhood.founded", {"name": here.name})
    ways = ways_with({one.name for each in wiring.connections for one in each.channels})
    effects: list[Effect] = [founded, Save(ways), Save(secretary)]
    await wiring.submit([Notice(f"founded:{here.id}", here.id, effects)])
    if token:
        wiring.restart()  # the request in hand is answered first
    return here.id, secretary.id


async def _accepted_token(pasted: str) -> str:
    """People paste the whole of BotFather's message, too."""
    from telegram.error import TelegramError

    from bots.telegram.checks import identify
    from bots.telegram.receiver import explain

    token = max(TOKEN.findall(pasted[:2000]), key=len, default="")
    if not token:
        raise Mistake(Phrase("desk.first_run.no_token"))
    settings = TelegramSettings.load().model_copy(update={"token": SecretStr(token)})
    try:
        async with settings.open_api() as api:
            await identify(api)
    except TelegramError as error:
        raise InputError(f"{explain(error)}. Nothing was saved, so you can try again.") from None
    return str(token)
