"""What `doorstep doctor` needs to know about the bot."""

from collections.abc import Iterable

import msgspec
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bots.telegram.api import Api
from bots.telegram.updates import ADMINS, NAME, Me
from core.people import Group


async def identify(api: Api) -> Me:
    return msgspec.convert(await api.call("getMe"), Me)


async def deaf_groups(api: Api, me: Me, groups: Iterable[Group]) -> list[Group]:
    """Groups in which privacy mode hides ordinary messages from the bot."""
    deaf = []
    for group in groups:
        if group.address.channel == NAME and not me.can_read_all_group_messages:
            try:
                member = await api.call("getChatMember", chat_id=group.address.id, user_id=me.id)
            except (BadRequest, Forbidden, ChatMigrated):
                continue  # the bot is no longer in it
            if member["status"] not in (*ADMINS, "left", "kicked"):
                deaf.append(group)
    return deaf
