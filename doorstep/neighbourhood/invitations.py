"""The links that go with invitation codes."""

from collections.abc import Sequence

from doorstep.channels import telegram, twilio


async def links_for(codes: Sequence[str]) -> list[dict[str, str]]:
    """Each code's links, by channel. A platform may need the network, so each is asked once."""
    first: dict[str, str] = {}
    for platform in (telegram, twilio) if codes else ():
        first |= await platform.invite_links(codes[0])
    return [{name: link.replace(codes[0], code) for name, link in first.items()} for code in codes]
