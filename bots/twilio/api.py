"""Twilio's own client, on a transport that has a time limit and fails in the outbox's terms."""

import logging
import re
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
import msgspec
from twilio.http import AsyncHttpClient
from twilio.http.response import Response
from twilio.rest import Client
from yarl import URL

from bots.bodies import LARGEST_FILE
from core.downloads import at_most
from core.ports.channels import Busy, Refused, Trouble
from core.turns import File

REQUEST_SECONDS = 10
DOWNLOAD_SECONDS = 120
_TWILIOS = re.compile(
    r"https://([a-z0-9.-]+\.(twilio|twiliocdn)\.com/.*"
    # Where media is kept for an account that asks no password for it.
    r"|s3-external-1\.amazonaws\.com/media\.twiliocdn\.com/\w+/\w+(\?.*)?)",
    re.ASCII,
)
MOST_REDIRECTS = 3

UNSUBSCRIBED = 21610
OUTSIDE_THE_WINDOW = 63016


class Rejected(Refused):
    """Twilio's own message may hold the number, so only its code is passed on."""

    def __init__(self, code: int | None) -> None:
        super().__init__(f"Twilio's error {code}: https://www.twilio.com/docs/errors/{code}")
        self.code = code


class MaybeSent(Trouble):
    """The request went out and no answer came back."""


class _Error(msgspec.Struct):
    code: int | None = None


class Transport(AsyncHttpClient):  # type: ignore[misc]
    """The client's own asynchronous transport ignores its time limit, and cannot send JSON."""

    def __init__(self, session: aiohttp.ClientSession, login: str, api_url: str | None) -> None:
        super().__init__(logging.getLogger(__name__), is_async=True)
        self._session = session
        self._login = {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
        self._api_url = URL(api_url) if api_url else None

    async def request(
        self,
        method: str,
        url: str,
        params: dict[str, Any] | None = None,
        data: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
        **ignored: object,
    ) -> Response:
        headers = (headers or {}) | self._login
        is_json = headers.get("Content-Type") == "application/json"
        body: dict[str, Any] = {"json" if is_json else "data": data or None}
        try:
            async with self._session.request(
                method, self._at(URL(url)), params=params, headers=headers, **body
            ) as response:
                text = await response.text()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise Trouble("Twilio cannot be reached") from None
        except (aiohttp.ClientError, TimeoutError):
            raise MaybeSent("Twilio did not answer") from None
        _raise_for(response, text)
        return Response(response.status, text, response.headers)

    async def fetch(self, file: File) -> bytes:
        try:
            url = self._at(URL(file.ref))
            for _ in range(MOST_REDIRECTS + 1):
                if not self._is_twilios(url):
                    raise Refused("the file is not at Twilio")
                # The signed link that a redirect gives needs no account, so it gets no token.
                at_api = url.origin() == self._at(URL("https://api.twilio.com")).origin()
                async with self._session.get(
                    url,
                    headers=self._login if at_api else None,
                    allow_redirects=False,
                    timeout=aiohttp.ClientTimeout(DOWNLOAD_SECONDS),
                ) as response:
                    if "Location" not in response.headers:
                        return await _content(response)
                    url = url.join(URL(response.headers["Location"], encoded=True))
        except (aiohttp.ClientError, TimeoutError, Busy):
            raise Trouble("the file could not be fetched from Twilio") from None
        except ValueError:
            raise Refused("the file is not at Twilio") from None
        raise Refused("Twilio redirected too often")

    def _at(self, url: URL) -> URL:
        if self._api_url and (url.host or "").endswith(".twilio.com"):
            return URL(str(self._api_url).rstrip("/") + url.raw_path_qs, encoded=True)
        return url

    def _is_twilios(self, url: URL) -> bool:
        if self._api_url and url.absolute and url.origin() == self._api_url.origin():
            return True
        return is_twilios(str(url))


def is_twilios(url: str) -> bool:
    return _TWILIOS.fullmatch(url) is not None


def _raise_for(response: aiohttp.ClientResponse, text: str = "") -> None:
    if response.status == 429:
        wait = response.headers.get("Retry-After", "")
        raise Busy(min(int(wait), 300) if wait.isdecimal() else 1)
    if response.status == 401:  # no fault of the address, so the message is kept
        raise Trouble("Twilio does not accept the account SID and auth token")
    if response.status >= 500:
        raise Trouble(f"Twilio answered {response.status}")
    if response.status >= 400:
        code = None
        with suppress(msgspec.DecodeError):
            code = msgspec.json.decode(text, type=_Error).code
        raise Rejected(code or 20000 + response.status)


async def _content(response: aiohttp.ClientResponse) -> bytes:
    if response.status == 404:  # the news of a file may come before the file
        raise Trouble("Twilio does not have the file yet")
    _raise_for(response)
    return await at_most(
        LARGEST_FILE, response.content.iter_any(), Refused("the file is too large")
    )


@asynccontextmanager
async def open_client(account_sid: str, token: str, api_url: str | None) -> AsyncIterator[Client]:
    limit = aiohttp.ClientTimeout(REQUEST_SECONDS, connect=5)
    async with aiohttp.ClientSession(timeout=limit) as session:
        transport = Transport(session, f"{account_sid}:{token}", api_url)
        yield Client(account_sid, token, http_client=transport)
