"""Fetches a feed, page by page. Only the feed's own host is ever contacted."""

import asyncio
from zoneinfo import ZoneInfo

import aiohttp
from msgspec.structs import replace
from yarl import URL

from adapters.feeds.fields import latest
from adapters.feeds.reading import MOST_BYTES, MOST_NOTICES, TOO_LARGE, Bulletin, read_feed
from core.deliveries.errands import Validators
from core.deliveries.prose import Prose
from core.downloads import at_most
from core.errors import InputError

MOST_REQUESTS = 200
SECONDS = 120
_REDIRECTS = (301, 302, 303, 307, 308)
_ASKING = {"Open511-Version": "v1"}
_CAUSES = {
    **dict.fromkeys((401, 403), " Check the key or access code in its address."),
    429: " It is asked too often: raise deliveries.poll_minutes.",
}


def feed_address(text: str) -> URL:
    try:
        url = URL(text.strip())
        if url.scheme in ("http", "https") and url.host and url.port:
            return url
    except ValueError:
        pass
    raise InputError("A feed's address starts with https:// or http://.")


async def fetch_feed(
    address: str, zone: ZoneInfo, prose: Prose, validators: Validators
) -> tuple[Bulletin | None, Validators]:
    """No bulletin if nothing has changed. Errors never quote the address, which may hold a key."""
    try:
        async with (
            asyncio.timeout(SECONDS),
            aiohttp.ClientSession(trust_env=True, headers=_ASKING) as session,
        ):
            return await _pages(session, feed_address(address), zone, prose, validators)
    except TimeoutError:
        raise InputError("It took too long to answer.") from None
    except (aiohttp.ClientError, ValueError) as error:
        raise InputError(f"It could not be reached ({type(error).__name__}).") from None


async def _pages(
    session: aiohttp.ClientSession, url: URL, zone: ZoneInfo, prose: Prose, validators: Validators
) -> tuple[Bulletin | None, Validators]:
    conditions = {"If-None-Match": validators.etag, "If-Modified-Since": validators.modified}
    headers = {name: value for name, value in conditions.items() if value}
    whole: Bulletin | None = None
    room, seen = MOST_BYTES, set[URL]()
    while url not in seen and len(seen) < MOST_REQUESTS:
        seen.add(url)
        async with session.get(url, headers=headers, allow_redirects=False) as reply:
            if reply.status == 304 and headers:
                return None, validators
            if reply.status in _REDIRECTS:
                url = _on_same_host(url, reply.headers.get("Location", ""))
                continue
            if reply.status != 200:
                raise InputError(
                    f"It answered with error {reply.status}.{_CAUSES.get(reply.status, '')}"
                )
            content = await at_most(room, reply.content.iter_any(), InputError(TOO_LARGE))
        room -= len(content)
        page = await asyncio.to_thread(read_feed, content, zone, prose)
        # An unchanged first page says nothing of the others.
        fresh = Validators(reply.headers.get("ETag", ""), reply.headers.get("Last-Modified", ""))
        validators, headers = Validators() if whole else fresh, {}
        whole = page if whole is None else _joined(whole, page)
        if not (page.next and page.count):
            return whole, validators
        url = _on_same_host(url, page.next)
    raise InputError(f"Its pages go round in a circle, or there are over {MOST_REQUESTS}.")


def _joined(first: Bulletin, second: Bulletin) -> Bulletin:
    if first.count + second.count > MOST_NOTICES:
        raise InputError(f"The feed has more than {MOST_NOTICES:,} notices.")
    return replace(
        first,
        count=first.count + second.count,
        notices=first.notices + second.notices,
        unreadable=first.unreadable + second.unreadable,
        updated=latest(first.updated, second.updated),
    )


def _on_same_host(url: URL, link: str) -> URL:
    target = url.join(URL(link))
    by_default_ports = url.is_default_port() and target.is_default_port()
    if target.host == url.host and by_default_ports and target.scheme in ("http", "https"):
        # Feeds behind a proxy often link to themselves without the s.
        return target.with_scheme("https").with_port(None) if url.scheme == "https" else target
    if target.origin() == url.origin():
        return target
    raise InputError(f"It points to another site, {target.raw_host!r:.80}, which is not followed.")
